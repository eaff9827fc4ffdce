#pragma once

#include "input/json_parser.hpp"

#include <takt/world.hpp>

#include <functional>

namespace takt::frontend {

/// A client's request to act. The constructor and `read` throw `HttpError` on bad input.
class ActionRequest {
public:
    explicit ActionRequest(std::string_view body);

    /// The id that the client gave the action. Empty if it gave none.
    [[nodiscard]] const std::string& id() const { return id_; }

    /// Decodes the request as one of `actions`. If `actions` is empty, the request must be
    /// `wait_action`, and the result is empty. Fields that cannot be decoded, such as a destroyed
    /// entity, are still accepted if they match one of the actions that `legal` returns.
    [[nodiscard]] Value read(const std::vector<Type>& actions, const World& world,
                             const std::function<std::vector<Value>()>& legal) const;

private:
    std::string id_;
    std::string action_;
    UntypedValue fields_;
};

}  // namespace takt::frontend
