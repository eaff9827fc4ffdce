#include "game/observation.hpp"

namespace takt::detail {

std::vector<Observation> observations_of(const Match& after, Entity viewer,
                                         const PlayResult& played) {
    std::vector<Observation> told;
    if (viewer && played.actor == viewer) {
        told.push_back({{},
                        played.accepted
                            ? after.event_json(viewer, {played.result, viewer}).value_or("null")
                            : '"' + played.reason + "\" (" + to_string(played.code) + ')'});
    }
    for (const Event& event : played.events) {
        if (std::optional<std::string> json = after.event_json(viewer, event)) {
            told.push_back({event.value.type(), std::move(*json)});
        }
    }
    return told;
}

void Audience::add(const Plan& plan, const std::vector<Event>& events) {
    for (const Event& event : events) {
        is_all =
            is_all || std::ranges::count(plan.settings.game.announcements, event.value.type()) != 0;
        has_revealed = has_revealed || event.value.try_as<Revealed>() != nullptr;
        if (const auto* reveal = event.value.try_as<RevealedTo>()) {
            has_revealed_to = true;
            viewers.insert(viewers.end(), reveal->viewers.begin(), reveal->viewers.end());
        }
    }
}

}  // namespace takt::detail
