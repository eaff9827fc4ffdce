// Verifies a replay from an untrusted sender.

#include "persistence/comparison/differences.hpp"
#include "simulation/replay/limits.hpp"
#include "simulation/replay/replay_reader.hpp"
#include "simulation/replay/verify.hpp"
#include "simulation/simulation_state.hpp"
#include "tick/log.hpp"

#include <takt/model.hpp>
#include <takt/text.hpp>

namespace takt {
namespace detail {
namespace {

std::string spelled_seed(Seed seed) {
    return seed.high == 0 ? std::to_string(seed.low)
                          : "0x" + hexadecimal(seed.high) + hexadecimal(seed.low);
}

/// Returns why the replay is refused (it has a reload, or does not start at `start`), or "".
std::string objection_to_start(const ArchiveIndex& replay, const Simulation& start) {
    // A journal that is continued states its rules again, which changes nothing.
    const auto changes_rules = [&](std::uint64_t at) { return replay.sources_at(at).reloads != 0; };
    if (std::ranges::any_of(replay.reloads, changes_rules)) {
        return "it holds a reload of the rules";
    }
    const std::string elsewhere = "it does not start from the model's own start: ";
    if (replay.header.first_tick != start.world().tick()) {
        return elsewhere + "it starts after tick " + std::to_string(replay.header.first_tick);
    }
    const ReplayReader reader{replay, replay.keyframes.front(), nullptr};
    if (reader.hash() == start.hash()) {
        return "";
    }
    const LoadedWorld stored = reader.stored_world();
    if (stored.world.seed() != start.world().seed()) {
        return elsewhere + "its seed is " + spelled_seed(stored.world.seed()) + ", not " +
               spelled_seed(start.world().seed());
    }
    Divergence divergence;
    compare_worlds(stored, {start.world(), 0, readers_of(*state_of(start).plan)}, divergence);
    return elsewhere + (divergence.fields.empty()
                            ? "it differs in " + join(divergence.types)
                            : "it has " + to_string(divergence.fields.front()));
}

std::string objection_to_inputs(const TickInputs& inputs, const World& world,
                                const Simulation& start, const Model& model) {
    const auto after = [&] { return " after tick " + std::to_string(world.tick()); };
    if (!inputs.edits.empty()) {
        const HostEdit& edit = inputs.edits.front();
        return "it holds a host edit" + after() + ", and may hold only actions: " +
               (!edit.system.empty()   ? (edit.disables ? "disable " : "enable ") + edit.system
                : edit.updates.empty() ? "an empty one"
                                       : in_quotes(to_string(edit.updates.front())));
    }
    if (model.has_ended(world)) {
        return "it goes on, though the model had ended" + after();
    }
    const InputQueue& queued = state_of(start).queue;
    const auto is_same = [](const Input& a, const Input& b) {
        return a.actor == b.actor && a.action == b.action;
    };
    if (world.tick() == start.world().tick() &&
        std::ranges::mismatch(queued, inputs.actions, is_same).in1 != queued.end()) {
        return "its first tick lacks an action that the model's set-up submits";
    }
    return "";
}

Comparison judge_open(const Archive& replay, const Model& model, const JudgeOptions& settings,
                      unsigned threads) {
    require_replay(replay);
    const Options options{
        .seed = settings.seed ? *settings.seed : replay.world(replay.first_tick()).seed(),
        .threads = threads,
        .logger = silent_logger()};
    const Simulation start = model.start(options, settings.parameters);
    ReplayChecks checks{start.world(), [&](const TickInputs& inputs, const World& world) {
                            return objection_to_inputs(inputs, world, start, model);
                        }};
    Comparison result;
    try {
        require_same_model(replay, *state_of(start).plan);
        if (result.refusal = objection_to_start(index_of(replay), start); result.refusal.empty()) {
            result = verify_under(replay, state_of(start).plan, options, &checks);
        }
        if (result.ok()) {
            result.metrics = model.measure(checks.world);
            result.elapsed = checks.world.total_elapsed();
        }
    } catch (const Error& error) {
        result.refusal = error.what();
    }
    return result;
}

Comparison judge_within(const std::function<Archive()>& open, const Model& model,
                        const JudgeOptions& options) {
    return check_within(options.limits, options.threads, open,
                        [&](const Archive& replay, unsigned threads) {
                            return judge_open(replay, model, options, threads);
                        });
}

}  // namespace
}  // namespace detail

Comparison judge(const std::string& path, const Model& model, const JudgeOptions& options) {
    return detail::judge_within([&] { return Archive::open(path); }, model, options);
}

Comparison judge(const Archive& replay, const Model& model, const JudgeOptions& options) {
    return detail::judge_within([&] { return replay; }, model, options);
}

}  // namespace takt
