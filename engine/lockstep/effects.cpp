#include "lockstep/effects.hpp"

#include "base/types/canonical.hpp"
#include "transaction/handles.hpp"

namespace takt::detail {
namespace {

std::uint64_t digest_of_event(const Event& event) {
    return hash_value(info_of(event.value), event.value.data()) + bits_of(event.actor);
}

}  // namespace

void Effects::note_run(const TickReport& report, bool is_confirmed) {
    if (tell_ && (!report.events.empty() || predicted_.contains(report.tick))) {
        runs_.push_back({report.tick, is_confirmed, report.events});
    }
}

void Effects::tell(const HandleMap& renamed) {
    std::vector<Effect> news;
    for (Run& run : std::exchange(runs_, {})) {
        compare(run, renamed, news);
    }
    for (const Effect& effect : news) {
        tell_(effect);
    }
}

void Effects::compare(Run& run, const HandleMap& renamed, std::vector<Effect>& news) {
    const std::vector<Effect> earlier = std::move(predicted_[run.tick]);
    predicted_.erase(run.tick);
    std::multimap<std::uint64_t, std::pair<const Effect*, Event>> unmatched;
    for (const Effect& effect : earlier) {
        Event now{with_handles(effect.event.value, std::cref(renamed)),
                  renamed(effect.event.actor)};
        const std::uint64_t key = digest_of_event(now);
        unmatched.emplace(key, std::pair{&effect, std::move(now)});
    }
    std::vector<Effect> fresh;
    const auto state = run.is_confirmed ? Effect::State::confirmed : Effect::State::predicted;
    for (Event& event : run.events) {
        const auto [first, end] = unmatched.equal_range(digest_of_event(event));
        const auto same = std::find_if(first, end, [&](const auto& entry) {
            return entry.second.second.value == event.value &&
                   entry.second.second.actor == event.actor;
        });
        const Effect effect{same == end ? ++last_id_ : same->second.first->id, run.tick, state,
                            same == end, std::move(event)};
        same == end ? void() : void(unmatched.erase(same));
        run.is_confirmed ? void() : predicted_[run.tick].push_back(effect);
        effect.is_new || run.is_confirmed ? fresh.push_back(effect) : void();
    }
    // A sound that was wrong is stopped before the right one starts.
    const auto withdrawn = static_cast<std::ptrdiff_t>(news.size());
    for (const auto& [key, entry] : unmatched) {
        news.push_back(
            {entry.first->id, run.tick, Effect::State::withdrawn, false, entry.first->event});
    }
    std::ranges::sort(news.begin() + withdrawn, news.end(), {}, &Effect::id);
    std::ranges::move(fresh, std::back_inserter(news));
}

}  // namespace takt::detail
