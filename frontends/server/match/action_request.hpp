#pragma once

#include "input/json_parser.hpp"

#include <takt/world.hpp>

#include <functional>

namespace takt::frontend {

inline constexpr std::string_view resign_action = "Resign";

/// A client's request to act. The constructor and `read` throw `HttpError` on bad input.
class ActionRequest {
public:
    explicit ActionRequest(std::string_view body);

    /// The id that the client gave the action. Empty if it gave none.
    [[nodiscard]] const std::string& id() const { return id_; }

    /// Returns a request to resign. `body` may be empty, or give an "id" and a "tick".
    static ActionRequest resignation(std::string_view body);

    /// Whether it asks for the action "Resign".
    [[nodiscard]] bool is_resignation() const { return action_ == resign_action; }

    /// Returns the tick at which the client chose the action, if it says. A member "tick" beside
    /// the fields is one of them if the action has a field of that name.
    [[nodiscard]] std::optional<std::uint64_t> chosen_at(const std::vector<Type>& actions) const;

    /// Decodes the request as one of `actions`. If `actions` is empty, the request must be
    /// `wait_action`, and the result is empty. Fields that cannot be decoded, such as a destroyed
    /// entity, are still accepted if they match one of the actions that `legal` returns. "Resign"
    /// is `turns::Resign`, unless the game has its own action of that name.
    [[nodiscard]] Value read(const std::vector<Type>& actions, const World& world,
                             const std::function<std::vector<Value>()>& legal) const;

private:
    /// Returns null for `wait_action`.
    [[nodiscard]] Type type_among(const std::vector<Type>& actions) const;
    [[nodiscard]] bool is_tick_a_field(const Type& action) const;

    std::string id_;
    std::string action_;
    UntypedValue fields_;
    std::optional<UntypedValue> tick_;
    bool has_nested_fields_ = false;
};

}  // namespace takt::frontend
