// Entities that are spawned in predicted ticks. Their ids may shift at a rollback, so an action
// names them by their births.

#include "lockstep/session.hpp"
#include "transaction/handles.hpp"

#include <boost/unordered/unordered_flat_set.hpp>

namespace takt {

using detail::Foreseen;

/// The unconfirmed births that an action names, with those that it takes to recognise them.
std::vector<Foreseen> Lockstep::Session::foreseen_in(const detail::Input& input) {
    const auto predicted = births_.upper_bound(confirmed_tick());
    std::vector<Foreseen> found;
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
            auto& [tick, cohort] = *entry;
            if (const detail::Sighting* seen = cohort.sighting_of(entity)) {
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

/// Queues an action for a tick, with the handles that its entities have by then.
void Lockstep::Session::add_as_meant(detail::SentAction& sent, std::uint64_t tick,
                                     detail::InputQueue& queue) {
    detail::Renaming renaming;
    for (auto& [born, seen] : sent.births) {
        const auto cohort = born < tick ? births_.find(born) : births_.end();
        renaming.follow(seen, cohort == births_.end() ? nullptr : &cohort->second);
    }
    renaming.add_to(queue, {sent.actor, sent.action});
}

Lockstep::Session::Cohorts Lockstep::Session::take_foreseen() {
    Cohorts foreseen;
    while (!births_.empty() && births_.rbegin()->first > confirmed_tick()) {
        foreseen.insert(births_.extract(std::prev(births_.end())));
    }
    return foreseen;
}

/// After a rollback, given the births that had been predicted.
void Lockstep::Session::follow_tracked(Cohorts& foreseen) {
    if (foreseen.empty() || tracked_.empty()) {
        return;
    }
    detail::Renaming renaming;
    for (auto& [tick, cohort] : foreseen) {
        renaming.follow(cohort, births_[tick]);
    }
    tracked_.rename(std::cref(renaming));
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
