// What an action tells those who cannot see its secrets.

#pragma once

#include "rules/plan.hpp"

#include <takt/match.hpp>

namespace takt::detail {

/// One thing that a viewer is told, as text to compare.
struct Told {
    Type event;  ///< No type for a receipt.
    std::string text;

    friend bool operator==(const Told&, const Told&) = default;
};

/// The receipt if it is the viewer's, and the events that they are shown.
std::vector<Told> told_to(const Match& after, Entity viewer, const Played& played);

/// Whom the rules say that they meant to tell a secret.
struct Audience {
    void add(const Plan& plan, const std::vector<Event>& events);

    [[nodiscard]] bool is_any() const { return is_all || is_unsaid || is_chosen; }

    bool is_all = false;
    bool is_unsaid = false;  ///< There was a `Revealed`.
    bool is_chosen = false;  ///< There was a `RevealedTo`.
    std::vector<Entity> viewers;
};

}  // namespace takt::detail
