#pragma once

#include <takt/stage.hpp>

#include <bitset>
#include <deque>
#include <optional>

namespace takt::detail {

/// What the messages of one peer show of the link to it, and of how far apart the two are. None of
/// it can affect a result. Times are counted from the start of the session that measures them.
class PeerTiming {
public:
    /// The unit of the times in a message.
    using Stamp = std::chrono::duration<std::int64_t, std::ratio<1, 10'000>>;

    struct Heard {
        std::uint64_t sequence = 0;  ///< Counts the sender's distinct messages, from 1.
        std::uint64_t stamp = 0;
        std::uint64_t tick = 0;
    };

    /// `echo` is what the peer's own `echo` gave for this one. Returns false for an old message.
    bool hear(const Heard& message, std::uint64_t echo, Duration now);

    /// Returns the peer's last stamp plus the time since it came, or 0 if none has.
    [[nodiscard]] std::uint64_t echo(Duration now) const;

    /// Call this after each `advance`.
    void note_tick(std::uint64_t tick);

    [[nodiscard]] Duration round_trip() const { return round_trip_; }
    [[nodiscard]] Duration heard_at() const { return heard_at_; }
    [[nodiscard]] double loss() const;

    /// Returns how far ahead of the peer this one would be, if it ran the tick after `tick` now.
    [[nodiscard]] double ticks_ahead(std::uint64_t tick, Duration step) const;

    static std::uint64_t stamp_of(Duration now) {
        return static_cast<std::uint64_t>(std::chrono::duration_cast<Stamp>(now).count()) + 1;
    }

private:
    Heard newest_;
    std::uint64_t first_sequence_ = 0;
    std::bitset<256> arrived_;  ///< Bit n is for the message n before the newest.
    Duration heard_at_{};
    Duration round_trip_{};

    // The latest samples. Jitter and loss only ever add to them, so the least are the true ones.
    std::deque<Duration> round_trips_;
    std::deque<std::int64_t> leads_;
};

}  // namespace takt::detail
