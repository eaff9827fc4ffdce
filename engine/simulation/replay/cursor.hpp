#pragma once

#include "simulation/replay/replay_reader.hpp"
#include "simulation/simulation_state.hpp"

namespace takt::detail {

/// A simulation at some tick of a replay, with the reader at the same place. Behind `Playback`.
class Cursor {
public:
    Cursor(const Archive& replay, const Schedule& rules, const Options& options);
    Cursor(const Cursor& other);
    Cursor& operator=(const Cursor&) = delete;
    ~Cursor() = default;

    /// Is called before a section is applied, and after it.
    using Observer = std::function<void(Section section, bool is_after)>;

    /// Applies the sections up to the next tick, and runs it. Returns false if there is none, or
    /// if an earlier tick differed from the recording.
    bool advance(const Observer& observe = {});

    /// As in `Playback`.
    bool seek(std::uint64_t tick);

    /// Returns the latest tick, up to `tick`, that has a keyframe or a stop.
    [[nodiscard]] std::uint64_t start_for(std::uint64_t tick) const;

    /// Traces every tick and edit from now on, until the result is destroyed.
    [[nodiscard]] std::shared_ptr<Trace> trace();

    /// Throws the error for a tick that differed from the recording, if one did.
    void require_agreement() const;

    [[nodiscard]] const Archive& replay() const { return shared_->replay; }
    [[nodiscard]] ReplayReader& reader() { return *reader_; }
    [[nodiscard]] Simulation& sim() { return sim_; }
    [[nodiscard]] bool has_diverged() const { return position_ == Position::diverged; }

private:
    struct Common {
        Archive replay;
        Catalog catalog;
    };

    /// A place that can be returned to without running a tick.
    struct Stop {
        ReplayReader reader;
        World world;
    };

    enum class Position : std::uint8_t {
        after_tick,
        between_ticks,  ///< Other sections have been read since, or a tick has thrown.
        diverged,
    };

    void go_to_start(std::uint64_t tick);
    void keep_stop();
    void thin_stops(std::uint64_t around);

    std::shared_ptr<Common> shared_;
    std::optional<ReplayReader> reader_;
    Simulation sim_;
    Position position_ = Position::after_tick;
    std::map<std::uint64_t, std::shared_ptr<const Stop>> stops_;
};

}  // namespace takt::detail
