// What a viewer observes of an action, for the checks that no secret leaks.

#pragma once

#include "rules/plan.hpp"

#include <takt/match.hpp>

namespace takt::detail {

/// A receipt or an event as one viewer sees it, in text form for comparison.
struct Observation {
    Type event;  ///< Empty for a receipt.
    std::string text;

    friend bool operator==(const Observation&, const Observation&) = default;
};

/// Returns the receipt, if the viewer is the actor, and the events that the viewer may see.
std::vector<Observation> observations_of(const Match& after, Entity viewer,
                                         const PlayResult& played);

/// The viewers to whom the rules deliberately revealed a secret.
struct Audience {
    void add(const Plan& plan, const std::vector<Event>& events);

    [[nodiscard]] bool is_any() const { return is_all || has_revealed || has_revealed_to; }

    bool is_all = false;
    bool has_revealed = false;     ///< A `Revealed` event was emitted.
    bool has_revealed_to = false;  ///< A `RevealedTo` event was emitted.
    std::vector<Entity> viewers;
};

}  // namespace takt::detail
