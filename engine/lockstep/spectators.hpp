#pragma once

#include "lockstep/messages.hpp"

#include <takt/lockstep.hpp>

namespace takt::detail {

/// The spectators whom one player sends the confirmed ticks. Nothing here holds the session up: a
/// spectator who falls too far behind is sent a whole world, and a silent one is forgotten.
class Spectators {
public:
    [[nodiscard]] bool empty() const { return watchers_.empty(); }

    void hear(const SpectatorRequest& request, const Simulation& confirmed, Duration now);
    void add_tick(std::uint64_t tick, WatchedTick watched);

    /// Forgets silent spectators, and moves on to the next piece of each world that is being sent.
    void next_frame(Duration now);

    /// Each has all but its sender filled in.
    [[nodiscard]] std::vector<SpectatorFeed> feeds(std::uint64_t confirmed_tick) const;

private:
    struct Watcher {
        SpectatorRequest request;
        Duration heard_at{};
        std::uint64_t save_tick = 0;
        std::shared_ptr<const std::string> save{};  ///< Only while it is being sent.

        /// Returns the next tick that must be kept for it.
        [[nodiscard]] std::uint64_t needed() const {
            return save ? save_tick + 1 : request.next_tick;
        }
    };

    std::map<std::uint32_t, Watcher> watchers_;
    std::map<std::uint64_t, WatchedTick> ticks_;
    std::uint64_t frames_ = 0;
};

}  // namespace takt::detail
