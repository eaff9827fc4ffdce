// Handles entities spawned in predicted ticks. A rollback may change their ids, so an action
// identifies such an entity by its birth.

#include "lockstep/session.hpp"
#include "transaction/handles.hpp"

#include <boost/unordered/unordered_flat_set.hpp>

namespace takt {

using detail::PredictedBirth;

/// Returns the unconfirmed births that an action refers to, and the births needed to match those.
std::vector<PredictedBirth> Lockstep::Session::predicted_births_in(const detail::Input& input) {
    const auto predicted = births_.upper_bound(confirmed_tick());
    std::vector<PredictedBirth> found;
    if (predicted == births_.end()) {
        return found;
    }
    boost::unordered_flat_set<std::uint64_t> met;
    const std::function<bool(Entity)> add = [&](Entity entity) {
        if (!entity || confirmed_.world().alive(entity) ||
            !met.insert(detail::bits_of(entity)).second) {
            return true;
        }
        for (auto entry = predicted; entry != births_.end(); ++entry) {
            auto& [tick, birth_index] = *entry;
            if (const detail::RankedBirth* seen = birth_index.ranked_birth_of(entity)) {
                add(seen->birth.actor);
                std::ranges::for_each(seen->birth.links, std::cref(add));
                found.push_back({tick, *seen});
                break;
            }
        }
        return true;
    };
    add(input.actor);
    edit_handles(detail::info_of(input.action), Value{input.action}.edit().data(), add);
    return found;
}

/// Maps the sender's predicted handles in an action for `tick` to this peer's handles.
void Lockstep::Session::remap(detail::SentAction& sent, std::uint64_t tick) {
    detail::HandleMap handle_map;
    for (auto& [born, seen] : sent.births) {
        const auto birth_index = born < tick ? births_.find(born) : births_.end();
        handle_map.follow(seen, birth_index == births_.end() ? nullptr : &birth_index->second);
    }
    if (!sent.births.empty()) {
        sent.actor = handle_map(sent.actor);
        sent.action = detail::with_handles(sent.action, std::cref(handle_map));
    }
}

Lockstep::Session::BirthsByTick Lockstep::Session::take_predicted_births() {
    BirthsByTick predicted_births;
    while (!births_.empty() && births_.rbegin()->first > confirmed_tick()) {
        predicted_births.insert(births_.extract(std::prev(births_.end())));
    }
    return predicted_births;
}

/// Updates the tracked handles and tells of the effects, given the births that had been predicted.
void Lockstep::Session::follow_rollback(BirthsByTick& predicted_births) {
    detail::HandleMap handle_map;
    if (!predicted_births.empty() && (!tracked_.empty() || effects_.has_predictions())) {
        for (auto& [tick, birth_index] : predicted_births) {
            handle_map.follow(birth_index, births_[tick]);
        }
        tracked_.rename(std::cref(handle_map));
    }
    effects_.tell(handle_map);
}

void Lockstep::Session::forget_births() {
    std::uint64_t unnamed = confirmed_tick();
    for (const auto& [number, player] : players_) {
        if (player.seat && player.seat->last > confirmed_tick()) {
            unnamed = std::min(unnamed, std::max(player.names_after, player.seat->since));
        }
    }
    births_.erase(births_.begin(), births_.upper_bound(unnamed));
}

}  // namespace takt
