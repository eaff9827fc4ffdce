// What the lobby does unasked. An alarm is named by a match's id, or else is one of the three
// below.

#include "server/lobby.hpp"
#include "server/memory.hpp"

namespace takt::frontend {
namespace {

const std::string sweep_alarm = "/sweep";
const std::string overdue_alarm = "/overdue";
const std::string expiry_alarm = "/expiry";

}  // namespace

void Lobby::start_chores() {
    wake_unfinished();
    if (services_.store.backend->is_shared()) {
        services_.alarms.set(overdue_alarm, wall_clock());
    }
    if (services_.options.keep) {
        services_.alarms.set(expiry_alarm, wall_clock());
    }
    const auto on_change = [this](const std::string& id) {
        const std::lock_guard lock{mutex_};
        rooms_.contains(id) ? rooms_.at(id)->note_change() : void();
    };
    services_.store.backend->watch({on_change, [this] { note_changes_everywhere(); },
                                    [this](const std::string& text) { services_.warn(text); }});
}

void Lobby::note_changes_everywhere() {
    const std::lock_guard lock{mutex_};
    for (const auto& [id, room] : rooms_) {
        room->note_change();
    }
}

// A match stored under other rules is loaded now, so that a failure to load is logged at once.
void Lobby::wake_unfinished() {
    const std::shared_ptr<ServedModels> served = services_.served();
    for (const MatchStore::Unfinished& match : services_.store.unfinished()) {
        const std::shared_ptr<const RulesVersion> version = served->find(match.model);
        if (!version || stored_digest(*version) != match.rules) {
            services_.alarms.set(match.id, wall_clock());
        } else if (match.due) {
            services_.wake_at(match.id, *match.due);
        }
    }
}

void Lobby::on_alarm(const std::string& name) {
    retry_until_allocated([&] {
        name == sweep_alarm     ? sweep()
        : name == overdue_alarm ? repeat_chore(overdue_alarm, &Lobby::wake_overdue)
        : name == expiry_alarm  ? repeat_chore(expiry_alarm, &Lobby::remove_expired)
                                : room(name)->advance();
    });
}

// Sweeps run every half idle period, because a room is evicted by the second after its last use.
void Lobby::plan_sweep() {
    services_.alarms.set(
        sweep_alarm, wall_clock() + std::chrono::milliseconds{services_.options.idle}.count() / 2);
}

void Lobby::sweep() {
    const std::lock_guard lock{mutex_};
    erase_if(rooms_, [](const auto& entry) {
        return entry.second->evict_if_idle() && entry.second.use_count() == 1;
    });
    rooms_.empty() ? void() : plan_sweep();
}

/// A chore reads the database, so it runs on a worker. It returns the milliseconds until its next
/// run.
void Lobby::repeat_chore(const std::string& name, std::int64_t (Lobby::*chore)()) {
    services_.workers.post([this, &name, chore] {
        std::int64_t pause = 1000;
        try {
            pause = (this->*chore)();
        } catch (const DatabaseAway&) {
            // The log has been told.
        } catch (const std::exception&) {
            pause = milliseconds_to_retry;
            retry_until_allocated(
                [&] { services_.warn("the database cannot be searched: " + failure_text()); });
        }
        services_.alarms.set(name, wall_clock() + pause);
    });
}

// The server that stores a move sets the alarm for what follows. If that server has gone, the
// others find the match overdue. Should several of them act, only the first commit is stored.
std::int64_t Lobby::wake_overdue() {
    constexpr std::int64_t milliseconds_of_grace = 2000;
    constexpr std::int64_t milliseconds_between_tries = 30'000;
    const std::int64_t now = services_.store.clock.now();
    // A pause has moved every deadline, and the streams must be told.
    if (const std::int64_t paused = services_.store.clock.paused();
        std::exchange(known_pauses_, paused) != paused) {
        note_changes_everywhere();
    }
    std::erase_if(woken_overdue_,
                  [&](const auto& each) { return now - each.second > milliseconds_between_tries; });
    for (const MatchStore::Unfinished& match :
         services_.store.due_before(now - milliseconds_of_grace)) {
        const auto [woken, is_new] = woken_overdue_.try_emplace(match.id, now);
        if (is_new || match.due > woken->second) {
            woken->second = now;
            room(match.id)->advance();
        }
    }
    return 1000;
}

std::int64_t Lobby::remove_expired() {
    constexpr std::int64_t batch = 200;
    const std::int64_t keep = std::chrono::milliseconds{services_.options.keep.value()}.count();
    const std::vector<std::string> ids = services_.store.ended_before(wall_clock() - keep, batch);
    for (const std::string& id : ids) {
        const auto remove = [](Room::Contents& contents) {
            return Room::Step{.commit = Commit{Commit::Kind::removes, contents.stored().record()}};
        };
        if (const std::shared_ptr<Room> expired = room(id); !expired->is_busy()) {
            expired->post({remove, Room::Job::Needs::log});
        }
    }
    return std::ssize(ids) == batch ? 100 : std::clamp<std::int64_t>(keep / 10, 1000, 60'000);
}

}  // namespace takt::frontend
