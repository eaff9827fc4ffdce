#pragma once

#include "input/datum.hpp"

#include <takt/world.hpp>

#include <functional>

namespace takt::detail {

/// An action as a client sends it. Both steps throw `Refusal`.
class ActionRequest {
public:
    explicit ActionRequest(std::string_view body);

    /// Empty if it has none.
    [[nodiscard]] const std::string& id() const { return id_; }

    /// One of `actions`. If there are none, it must be the wait, and gives nothing. Fields that
    /// cannot be read, such as an entity that is gone, are still good if they are those of one of
    /// the actions that `legal` gives.
    [[nodiscard]] Value read(const std::vector<Type>& actions, const World& world,
                             const std::function<std::vector<Value>()>& legal) const;

private:
    std::string id_;
    std::string action_;
    Datum fields_;
};

}  // namespace takt::detail
