#pragma once

// Finding where two runs part.

#include <takt/simulation.hpp>

namespace takt {

/// One field that has two values. For `verify`, the first is the recorded one.
struct Difference {
    std::string type;   ///< A component, resource or table, or a part of the engine's own state.
    Entity entity;      ///< Null unless the row is an entity's.
    std::string row;    ///< `#3`, `#3 "ann"` or a table's key. Empty for a resource.
    std::string field;  ///< A path such as `items[2].price`. Empty if the whole row is meant.
    std::optional<std::string> first;  ///< As JSON. Nothing if it is absent.
    std::optional<std::string> second;
};

/// Who made a write.
struct Author {
    std::string stage;
    std::uint64_t step = 0;  ///< In the fixed loop. Else 0.
    std::string system;  ///< Who proposed it: a system, agent or handler, "submitted" or "host".
    std::string rule;    ///< Who wrote it: the same, or a translator, resolver or acceptor.
    std::string file;    ///< Where that rule was registered.
    std::uint32_t line = 0;
    Entity actor;
};

/// The first tick after which two runs differ.
struct Divergence {
    std::uint64_t tick = 0;
    bool knows_inputs = true;        ///< False for saves and first worlds, which hold no past.
    std::string inputs;              ///< How its inputs differ. Empty if only the state does.
    std::vector<std::string> types;  ///< Those whose rows differ after it.

    /// Of the first write that differs. Known only from a recording with full detail.
    std::optional<Author> author;

    /// The fields of that write or, without an author, of the worlds after `fields_tick`, which is
    /// the first tick from here on at which both are known. At most 1,000 are listed.
    std::vector<Difference> fields;
    std::uint64_t fields_tick = 0;
    std::uint64_t unlisted_fields = 0;
};

/// What `verify` and `diff` find.
struct Comparison {
    std::uint64_t ticks = 0;  ///< How many were found to agree.
    std::uint64_t hash = 0;   ///< After the last of them.
    std::optional<Divergence> divergence;

    /// That a replay was cut off or is damaged. Only what comes before that was compared.
    std::string defect;

    /// Rules and settings that were added, removed or declared differently. A rule's body cannot be
    /// seen, so a change to one shows only as another build.
    std::vector<std::string> rule_differences;
    std::array<std::string, 2> builds;

    /// For `verify` and `judge`: the defect is only that the replay was cut off.
    bool is_cut_off = false;

    /// Why a replay was turned down unjudged: it is no fair play of its model, or passed a limit.
    std::string refusal{};

    /// Of a replay that has passed as a fair play of a model: the last world's metrics, in the
    /// order of `Model::metric_names`, and the time that its ticks say has elapsed.
    std::vector<Value> metrics{};
    Duration elapsed{};

    /// Whether the two agree from start to end.
    [[nodiscard]] bool ok() const { return !divergence && defect.empty() && refusal.empty(); }
};

/// Runs a replay again from its start, and stops at the first tick that differs. It reproduces
/// every keyframe instead of trusting it. Throws `Error` if the replay cannot be read with these
/// rules.
///
///     const takt::Comparison result = takt::verify(takt::Archive::open("match.takt"), schedule);
///     if (!result.ok()) { std::cout << to_string(result); }
Comparison verify(const Archive& replay, const Schedule& rules, const Options& options = {});

/// What one replay may cost. 0 is no limit. With a limit on time or memory, the work is done on one
/// thread of a forked process, so a lock that another thread holds at that moment stays held there.
struct ReplayLimits {
    std::uint64_t ticks = 0;
    Duration time{};           ///< By the wall clock.
    std::uint64_t memory = 0;  ///< In bytes, on top of what the program holds.
};

/// What `judge` expects of a replay.
struct JudgeOptions {
    Value parameters{};                 ///< By default, the model's.
    std::optional<Seed> seed = Seed{};  ///< With nothing, the replay may choose it.
    ReplayLimits limits{};
    unsigned threads = 0;
};

/// Verifies a replay that a stranger has sent. It runs only the model's rules, from the model's own
/// start, and refuses a replay that starts elsewhere, holds a host edit or a reload, or goes on
/// after the model has ended. Throws `Error` if the file is no replay, or the parameters are bad.
///
///     const takt::Comparison result = takt::judge("sent.takt", game, {.limits = {.time = 5s}});
///     if (result.ok()) { post_score(result.metrics[0]); }
Comparison judge(const std::string& path, const Model& model, const JudgeOptions& options = {});

/// The same for one that is open. The limits then do not cover its opening.
Comparison judge(const Archive& replay, const Model& model, const JudgeOptions& options = {});

/// Compares two saves, two replays, or a save and a replay at the save's tick. It needs no model,
/// but with `rules` it can work out worlds that a replay has no keyframe for. A replay that goes on
/// after the other has ended differs from it.
Comparison diff(const Archive& first, const Archive& second, const Schedule* rules = nullptr);

/// Lines for a person to read.
std::string to_string(const Comparison& comparison);

}  // namespace takt
