#pragma once

// Visits any tick of a replay, and explains what happened in it.

#include <takt/comparison.hpp>

namespace takt {

class Playback;

namespace detail {
class Cursor;
Cursor& cursor_of(const Playback& playback);
}  // namespace detail

/// What an update set was made for.
struct Cause {
    enum class Kind : std::uint8_t {
        none,
        action,     ///< The set was translated from an action, submitted or an agent's.
        event,      ///< A handler proposed the set for an event.
        operation,  ///< Neither, but the set applied this operation, which made the write.
    };

    Kind kind = Kind::none;
    Value value{};
};

/// One committed change to a row or a field.
struct Write : Author {
    std::uint64_t tick;  ///< A host edit or a reload counts towards the tick that follows it.
    Address address;
    Value before;  ///< Empty if the write created the row.
    Value after;   ///< Empty if the write removed the row.
    Cause cause;
};

/// All that happened in one tick.
struct TickTrace {
    /// The end of one run of a stage. All the host edits before a tick are one stage, "host".
    struct StageEnd {
        std::string stage;
        std::uint64_t step = 0;  ///< The fixed step, or 0 outside the fixed loop.
        std::size_t writes = 0;  ///< How many of `writes` have been made by now.
        World world;
    };

    /// A submitted action with the rule that translated it, or an event with the rule that sent
    /// it. The rule is empty for an event that a constraint raised.
    struct Occurrence : Author {
        Value value;
    };

    TickReport report;
    std::vector<Occurrence> actions;  ///< One for each of `report.receipts`.
    std::vector<Occurrence> events;   ///< One for each of `report.events`.
    std::vector<Cause> rejections;    ///< The cause of each of `report.rejections`.
    std::vector<Write> writes;        ///< Oldest first. A write that changes no bit is left out.
    std::vector<StageEnd> stages;     ///< Leaves out the stages that have nothing to run.
};

/// Reruns a replay, forwards one tick at a time or from any tick to any other. A playback and its
/// copies must stay on one thread at a time.
///
///     takt::Playback playback{takt::Archive::open("run.takt"), model.rules()};
///     while (const takt::TickReport* report = playback.next()) { plot(playback.sim().world()); }
class Playback {
public:
    /// Starts at the replay's first tick. Throws `Error` if the file is not a replay, or cannot be
    /// read with these rules.
    Playback(const Archive& replay, const Schedule& rules, const Options& options = {});

    /// A copy is cheap, and moves independently.
    Playback(const Playback& other);
    Playback& operator=(const Playback& other);
    Playback(Playback&& other) noexcept;
    Playback& operator=(Playback&& other) noexcept;
    ~Playback();

    /// Applies the edits and reloads that precede the next tick, runs the tick, and returns its
    /// report. Returns null at the end, and from the first tick that differs from the recording.
    /// `on_reload` is called after each reload that changes the rules.
    const TickReport* next(const std::function<void()>& on_reload = {});

    enum class Detail : std::uint8_t { causes, writes };

    /// Like `next`, but slower, and explains the tick even if it differs from the recording. With
    /// `Detail::causes`, it lists no writes, events or stages.
    std::optional<TickTrace> trace_next(Detail detail = Detail::writes);

    /// Goes to the end of `tick`. It runs only the ticks since the last keyframe, which it trusts,
    /// or since a world that it has kept near the ticks that it last went to. Returns false if one
    /// of those ticks differs from the recording. Throws `Error` if the replay lacks the tick.
    bool seek(std::uint64_t tick);

    /// Goes back to the latest earlier tick that `seek` reaches without running any, and returns
    /// the writes to `address` since then, newest first. Throws as `why` does, except
    /// that a tick at which `has_diverged` is explained as it ran here.
    std::vector<Write> rewind(const Address& address);

    [[nodiscard]] const Archive& replay() const;
    [[nodiscard]] const Simulation& sim() const;
    [[nodiscard]] std::uint64_t tick() const { return sim().world().tick(); }

    /// Returns whether a tick differed from the recording. If so, `sim` is just after that tick.
    [[nodiscard]] bool has_diverged() const;

    /// Says how that tick differed, as `verify` does.
    [[nodiscard]] std::optional<Divergence> divergence() const;

private:
    friend detail::Cursor& detail::cursor_of(const Playback& playback);

    std::unique_ptr<detail::Cursor> cursor_;
};

/// Which writes `why` lists.
struct WhyOptions {
    std::optional<std::uint64_t> tick{};  ///< Those up to this tick. By default, up to the end.
    std::size_t limit = SIZE_MAX;
};

/// Returns the writes that changed a row or a field, newest first. Types and fields are matched by
/// name. Throws `Diverged` if a tick on the way differs from the recording.
///
///     const auto coins = takt::Address::component(takt::type_of<Purse>(), ann).field("coins");
///     for (const takt::Write& write : takt::why(playback, coins)) { std::cout << write.rule; }
std::vector<Write> why(Playback playback, const Address& address, const WhyOptions& options = {});

/// Like `diff` on the two replays, but runs the first differing tick again to find its author, so
/// they need not have full detail. If only one of them can be run again, there are only suspects.
Comparison diff(const Playback& first, const Playback& second);

/// A simulation that records itself in memory, so that a `Playback` can visit its past while it
/// goes on.
///
///     playback.seek(40);
///     takt::Recording branch{playback};
///     branch.sim().submit(ann, Pay{bob, 7});
///     branch.sim().tick();
///     std::ofstream{"branch.takt", std::ios::binary} << branch.finish();
class Recording {
public:
    /// Starts a replay at the simulation's present world. Error messages refer to it as `name`.
    explicit Recording(Simulation sim, std::string name = "the recording");

    /// Goes on from the playback's tick, with a copy of its replay up to there.
    explicit Recording(Playback from, std::string name = "the recording");

    [[nodiscard]] Simulation& sim() { return sim_; }

    /// Returns the replay, which grows with each tick. Read it only between ticks.
    [[nodiscard]] const Archive& replay() const { return replay_; }

    /// Stops recording, and returns the bytes of the whole replay.
    [[nodiscard]] std::string finish();

private:
    Simulation sim_;
    Archive replay_;
};

}  // namespace takt
