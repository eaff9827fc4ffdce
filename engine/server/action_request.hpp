#pragma once

#include "input/datum.hpp"

#include <takt/world.hpp>

namespace takt::detail {

/// An action as a client sends it. Both steps throw `Refusal`.
class ActionRequest {
public:
    explicit ActionRequest(std::string_view body);

    /// Empty if it has none.
    [[nodiscard]] const std::string& id() const { return id_; }

    /// One of `actions`. If there are none, it must be the wait, and gives nothing.
    [[nodiscard]] Value read(const std::vector<Type>& actions, const World& world) const;

private:
    std::string id_;
    std::string action_;
    Datum fields_;
};

}  // namespace takt::detail
