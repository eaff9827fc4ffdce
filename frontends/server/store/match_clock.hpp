#pragma once

#include "server/store/backend.hpp"

#include <atomic>
#include <chrono>

namespace takt::frontend {

/// Returns the milliseconds since 1970.
std::int64_t wall_clock();

/// The time by which matches are played: the wall clock, less all pauses so far. If it pauses, each
/// server keeps noting in the database that it is alive, and a gap in those notes is a pause.
/// Thread-safe, except that the store's writer calls `beat`.
class MatchClock {
public:
    static constexpr std::chrono::milliseconds between_beats{250};

    MatchClock(Backend& backend, bool pauses);

    [[nodiscard]] bool pauses() const { return pauses_; }
    [[nodiscard]] std::int64_t now() const;
    [[nodiscard]] std::int64_t paused() const { return paused_; }

    /// Returns when a time of this clock comes by the wall clock, if there is no further pause.
    [[nodiscard]] std::int64_t on_the_wall(std::int64_t time) const;

    /// Notes that this server is alive. Throws what the database throws.
    void beat();

private:
    Backend& backend_;
    bool pauses_;
    std::atomic<std::int64_t> paused_ = 0;

    /// The clock stops here until the next beat, so no deadline passes in a pause not yet noted.
    std::atomic<std::int64_t> limit_ = INT64_MAX;
};

}  // namespace takt::frontend
