#pragma once

// Finds where two runs diverge.

#include <takt/simulation.hpp>

namespace takt {

/// A field whose value differs between two runs. For `verify`, `first` is the recorded value.
struct Difference {
    std::string type;   ///< A component, resource or table, or a part of the engine's own state.
    Entity entity;      ///< Null unless the row is a component.
    std::string row;    ///< `#3`, `#3 "ann"` or a table's key. Empty for a resource.
    std::string field;  ///< A path such as `items[2].price`. Empty if the whole row is meant.
    std::optional<std::string> first;  ///< The value as JSON, or nullopt if it is absent.
    std::optional<std::string> second;
};

/// Identifies who made a write.
struct Author {
    std::string stage;
    std::uint64_t step = 0;  ///< The fixed step, or 0 outside the fixed loop.
    std::string system;      ///< The proposer: a system, agent or handler, "submitted" or "host".
    std::string rule;        ///< The writer: the proposer, or a translator, resolver or acceptor.
    std::string file;        ///< Where that rule was registered.
    std::uint32_t line = 0;
    Entity actor;
};

/// The first tick after which two runs differ.
struct Divergence {
    std::uint64_t tick = 0;
    bool knows_inputs = true;  ///< False for saves and initial worlds, which have no history.
    std::string inputs;        ///< How the tick's inputs differ. Empty if only the state differs.
    std::vector<std::string> types;  ///< The types whose rows differ after the tick.

    /// The author of the first write that differs. Known only from a recording with full detail.
    std::optional<Author> author;

    /// The differing fields of that write. Without an `author`, the fields that differ after
    /// `fields_tick`, the first tick from `tick` on with both worlds known. Lists at most 1,000.
    std::vector<Difference> fields;
    std::uint64_t fields_tick = 0;
    std::uint64_t unlisted_fields = 0;

    /// Without an `author`, a `Playback` lists each rule that wrote to a row that differs.
    std::vector<Author> suspects{};
};

/// The result of `verify`, `judge` or `diff`.
struct Comparison {
    std::uint64_t ticks = 0;  ///< The number of ticks that agree.
    std::uint64_t hash = 0;   ///< The hash after the last tick that agrees.
    std::optional<Divergence> divergence;

    /// Says where a replay is truncated or damaged. Only the part before the defect was compared.
    std::string defect;

    /// Rules and settings that were added, removed or declared differently. Rule bodies cannot be
    /// compared, so a changed body shows only as a difference in `builds`.
    std::vector<std::string> rule_differences;
    std::array<std::string, 2> builds;

    /// For `verify` and `judge`: true if the only defect is that the replay is truncated.
    bool is_cut_off = false;

    /// Why a replay was refused unjudged: it is not a legitimate run of its model, or hit a limit.
    std::string refusal{};

    /// Set if the replay passed as a legitimate run of a model: the final world's metrics, in the
    /// order of `Model::metric_names`, and the elapsed time that the replay's ticks claim.
    std::vector<Value> metrics{};
    Duration elapsed{};

    /// Returns whether the two runs agree from start to end.
    [[nodiscard]] bool ok() const { return !divergence && defect.empty() && refusal.empty(); }
};

/// Reruns a replay from its start, and stops at the first tick that differs. Every keyframe is
/// recomputed rather than trusted. Throws `Error` if the replay cannot be read with these rules.
///
///     const takt::Comparison result = takt::verify(takt::Archive::open("match.takt"), schedule);
///     if (!result.ok()) { std::cout << to_string(result); }
Comparison verify(const Archive& replay, const Schedule& rules, const Options& options = {});

/// Limits for checking one replay; 0 is no limit. With a time or memory limit, the check runs on
/// one thread of a forked process, where any lock that another thread held at the fork stays held.
struct ReplayLimits {
    std::uint64_t ticks = 0;
    Duration time{};           ///< Wall-clock time.
    std::uint64_t memory = 0;  ///< In bytes, beyond what the program already uses.
};

/// Opens a replay and verifies it within `limits`, under the rules that `rules_for` returns for it.
Comparison verify(const std::string& path, const std::function<Schedule(const Archive&)>& rules_for,
                  const ReplayLimits& limits, unsigned threads = 0);

/// What `judge` expects of a replay.
struct JudgeOptions {
    Value parameters{};                 ///< The expected parameters. By default, the model's.
    std::optional<Seed> seed = Seed{};  ///< With nullopt, the replay may use any seed.
    ReplayLimits limits{};
    unsigned threads = 0;
};

/// Verifies an untrusted replay, running only the model's rules from the model's own initial world.
/// Refuses a replay that starts elsewhere, holds a host edit or a reload, or goes on after the
/// model has ended. Throws `Error` if the file is not a replay, or the parameters are bad.
///
///     const takt::Comparison result = takt::judge("sent.takt", game, {.limits = {.time = 5s}});
///     if (result.ok()) { post_score(result.metrics[0]); }
Comparison judge(const std::string& path, const Model& model, const JudgeOptions& options = {});

/// Judges a replay that is already open, so the limits do not cover opening it.
Comparison judge(const Archive& replay, const Model& model, const JudgeOptions& options = {});

/// Compares two saves, two replays, or a save and a replay at the save's tick. No model is needed,
/// but with `rules`, worlds for which a replay has no keyframe can be recomputed. If one replay
/// continues after the other has ended, the two differ.
Comparison diff(const Archive& first, const Archive& second, const Schedule* rules = nullptr);

/// Returns a human-readable report of several lines.
std::string to_string(const Comparison& comparison);

}  // namespace takt
