#pragma once

#include <takt/detail/input.hpp>
#include "transaction/owned_update.hpp"

#include <takt/stage.hpp>

namespace takt::detail {

/// Something that the host did between two ticks. It is a reload if `rules` is set, disables or
/// enables `system` if that is not empty, and is otherwise an accepted edit.
struct HostEdit {
    std::vector<OwnedUpdate> updates{};
    std::string system{};
    bool disables = false;
    std::shared_ptr<const Plan> rules{};
};

/// All external input to one tick.
struct TickInputs {
    std::vector<HostEdit> edits;
    Duration elapsed{};
    InputQueue actions;
};

}  // namespace takt::detail
