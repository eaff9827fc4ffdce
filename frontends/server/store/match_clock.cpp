#include "server/store/match_clock.hpp"

namespace takt::frontend {
namespace {

constexpr std::int64_t milliseconds_that_are_a_pause = 1000;

}  // namespace

std::int64_t wall_clock() {
    return std::chrono::floor<std::chrono::milliseconds>(
               std::chrono::system_clock::now().time_since_epoch())
        .count();
}

MatchClock::MatchClock(Backend& backend, bool pauses) : backend_{backend}, pauses_{pauses} {
    if (pauses) {
        beat();
        return;
    }
    bool has_beaten = false;
    backend.read([&](Database& database) {
        paused_ = database.number("SELECT paused FROM clock");
        has_beaten = database.number("SELECT count(alive) FROM clock") != 0;
    });
    // A later server that pauses must not take this one's run for a pause.
    if (has_beaten) {
        backend.transaction(
            [](Database& database) { database.run("UPDATE clock SET alive = NULL"); });
    }
}

std::int64_t MatchClock::now() const {
    const std::int64_t limit = limit_;  // `beat` writes the two in the opposite order.
    return std::min(wall_clock() - paused_, limit);
}

std::int64_t MatchClock::on_the_wall(std::int64_t time) const {
    const std::int64_t limit = limit_;
    return time + std::max(paused_.load(), wall_clock() - limit);
}

void MatchClock::beat() {
    const std::int64_t wall = wall_clock();
    backend_.transaction([&](Database& database) {
        database.run(
            "UPDATE clock SET paused = paused + CASE WHEN ?1 - alive > ?2 THEN ?1 - alive ELSE 0 "
            "END, "
            "alive = CASE WHEN alive > ?1 THEN alive ELSE ?1 END",
            wall, milliseconds_that_are_a_pause);
    });
    backend_.read(
        [&](Database& database) { paused_ = database.number("SELECT paused FROM clock"); });
    limit_ = wall - paused_ + milliseconds_that_are_a_pause;
}

}  // namespace takt::frontend
