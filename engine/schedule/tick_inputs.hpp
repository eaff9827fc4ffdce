#pragma once

#include <takt/detail/input.hpp>
#include "transaction/deed.hpp"

#include <takt/stage.hpp>

namespace takt::detail {

/// Something that the host did between two ticks: an accepted edit; if `system` is not empty,
/// disabling or enabling that; or if `rules` is set, a reload.
struct HostEdit {
    std::vector<Deed> deeds{};
    std::string system{};
    bool disables = false;
    std::shared_ptr<const Plan> rules{};
};

/// All that goes into a tick from outside.
struct TickInputs {
    std::vector<HostEdit> edits;
    Duration elapsed{};
    InputQueue actions;
};

}  // namespace takt::detail
