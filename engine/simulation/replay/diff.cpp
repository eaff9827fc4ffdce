#include "persistence/comparison/differences.hpp"
#include "simulation/replay/replay_reader.hpp"
#include "simulation/simulation_state.hpp"
#include "tick/log.hpp"

#include <takt/json.hpp>

namespace takt {
namespace detail {
namespace {

std::string describe(const Input& input) {
    return info_of(input.action).name + ' ' + to_json(input.action) +
           (input.actor ? " by " + takt::to_string(input.actor) : "");
}

std::string describe(const HostEdit& edit) {
    std::string text =
        edit.system.empty() ? "" : (edit.disables ? "disable " : "enable ") + edit.system;
    for (const OwnedUpdate& update : edit.updates) {
        text += (text.empty() ? "" : ", ") + to_string(update);
    }
    return text;
}

template <class List, class Same>
std::string compare_lists(const char* noun, const List& a, const List& b, Same same) {
    const auto [first, second] = std::mismatch(a.begin(), a.end(), b.begin(), b.end(), same);
    if (first == a.end() && second == b.end()) {
        return {};
    }
    return noun + (' ' + std::to_string(first - a.begin() + 1)) +
           " differs: " + (first == a.end() ? "none" : describe(*first)) + " against " +
           (second == b.end() ? "none" : describe(*second));
}

std::string compare_actions(const char* noun, const InputQueue& a, const InputQueue& b) {
    return compare_lists(noun, a, b, [](const Input& x, const Input& y) {
        return x.actor == y.actor && info_of(x.action).name == info_of(y.action).name &&
               same_value(x.action, y.action);
    });
}

std::string compare_edits(const std::vector<HostEdit>& a, const std::vector<HostEdit>& b) {
    return compare_lists("host edit", a, b, [](const HostEdit& x, const HostEdit& y) {
        return describe(x) == describe(y);
    });
}

std::string compare_inputs(const TickInputs& a, const TickInputs& b) {
    if (a.elapsed != b.elapsed) {
        return "elapsed time differs: " + std::to_string(a.elapsed.count()) + " ns against " +
               std::to_string(b.elapsed.count());
    }
    return compare_actions("action", a.actions, b.actions);
}

/// Advances to the next tick, skipping other sections. Returns false if there is none.
bool next_tick(ReplayReader& reader) {
    Section section = reader.next();
    while (section != Section::tick && section != Section::end) {
        section = reader.next();
    }
    return section == Section::tick;
}

class Differ {
public:
    Differ(const Archive& a, const Archive& b, const SimulationState* rules, Comparison& result)
        : a_{a}, b_{b}, rules_{rules}, result_{result} {}

    void compare_states(const LoadedWorld& first, const LoadedWorld& second) {
        Divergence divergence;
        divergence.tick = std::min(first.world.tick(), second.world.tick());
        divergence.knows_inputs = false;
        if (!a_.is_replay() && !b_.is_replay()) {
            divergence.inputs = compare_actions("queued action", first.queue, second.queue);
        }
        compare_worlds(first, second, divergence);
        divergence.fields_tick = divergence.tick;
        if (!divergence.types.empty() || !divergence.inputs.empty()) {
            result_.divergence = std::move(divergence);
        } else {
            result_.hash = first.hash;
        }
    }

    void compare_replays() {
        const std::uint64_t start = std::max(a_.first_tick(), b_.first_tick());
        if (start > std::min(a_.last_tick(), b_.last_tick())) {
            throw Error{a_.name() + " and " + b_.name() + " have no tick in common"};
        }
        ReplayReader a{index_of(a_), index_of(a_).keyframe_for(start), nullptr};
        ReplayReader b{index_of(b_), index_of(b_).keyframe_for(start), nullptr};
        for (ReplayReader* reader : {&a, &b}) {
            while (reader->tick() != start && next_tick(*reader)) {
            }
        }
        if (a.hash() != b.hash() && a_.first_tick() == b_.first_tick()) {
            return compare_states(a.world(), b.world());
        }
        for (bool starts_apart = a.hash() != b.hash(); !result_.divergence; starts_apart = false) {
            result_.hash = a.hash();
            const bool more_a = next_tick(a);
            const bool more_b = next_tick(b);
            // The replay that starts later may have begun between two host edits. In that case the
            // next tick decides whether the replays differ.
            const bool has_edits =
                more_a && more_b && !(a_.first_tick() == start ? b : a).inputs().edits.empty();
            if (starts_apart && !has_edits && (more_a || more_b)) {
                return report_apart(start);
            }
            if (!more_a || !more_b) {
                return compare_ends(more_a, more_b, a.hash() == b.hash());
            }
            compare_ticks(a, b, starts_apart);
        }
    }

private:
    void report_apart(std::uint64_t tick) {
        Divergence& divergence = result_.divergence.emplace();
        divergence.tick = tick;
        divergence.knows_inputs = false;
        find_fields(divergence);
    }

    void compare_ticks(ReplayReader& a, ReplayReader& b, bool skips_edits) {
        Divergence divergence;
        divergence.tick = a.tick();
        divergence.inputs = skips_edits ? "" : compare_edits(a.inputs().edits, b.inputs().edits);
        if (divergence.inputs.empty()) {
            divergence.inputs = compare_inputs(a.inputs(), b.inputs());
        }
        if (divergence.inputs.empty() && a.hash() != b.hash() &&
            a.last_reload() != b.last_reload()) {
            divergence.inputs = "the rules were reloaded differently";
        }
        if (divergence.inputs.empty() && a.hash() == b.hash()) {
            ++result_.ticks;
            return;
        }
        divergence.types = differing_types(a.part_hashes(), b.part_hashes());
        if (a.hash() != b.hash() && a.has_writes() && b.has_writes() && !skips_edits) {
            const std::vector<TracedWrite> first = a.writes();
            const std::vector<TracedWrite> second = b.writes();
            blame(find_mismatch(first, second), a_.world(index_of(a_).keyframe_for(a.tick()).tick),
                  divergence);
        }
        if (a.hash() != b.hash() && !divergence.author) {
            find_fields(divergence);
        }
        result_.divergence = std::move(divergence);
    }

    void compare_ends(bool more_a, bool more_b, bool same_hash) {
        if (more_a == more_b) {
            if (!same_hash && result_.defect.empty()) {
                compare_states(state_at(a_, {}, nullptr), state_at(b_, {}, nullptr));
            }
        } else if (const Archive& shorter = more_a ? b_ : a_; shorter.defect().empty()) {
            result_.divergence.emplace().tick = shorter.last_tick() + 1;
            result_.divergence->inputs = shorter.name() + " has ended, and the other goes on";
        }
    }

    /// Compares the worlds at the divergent tick or, failing that, at a later keyframe of either.
    void find_fields(Divergence& divergence) const {
        std::vector<std::uint64_t> ticks{divergence.tick};
        for (const Archive* archive : {&a_, &b_}) {
            for (const ArchiveIndex::Keyframe& keyframe : index_of(*archive).keyframes) {
                if (keyframe.tick > divergence.tick &&
                    keyframe.tick <= std::min(a_.last_tick(), b_.last_tick())) {
                    ticks.push_back(keyframe.tick);
                }
            }
        }
        std::ranges::sort(ticks);
        std::array<bool, 2> reproducible{rules_ != nullptr, rules_ != nullptr};
        for (const std::uint64_t tick : ticks) {
            if (!(reproducible[0] || index_of(a_).has_world_at(tick)) ||
                !(reproducible[1] || index_of(b_).has_world_at(tick))) {
                continue;
            }
            const std::optional<LoadedWorld> first = try_state(a_, tick, reproducible[0]);
            const std::optional<LoadedWorld> second = try_state(b_, tick, reproducible[1]);
            if (first && second) {
                return compare_worlds(*first, *second, divergence);
            }
        }
    }

    std::optional<LoadedWorld> try_state(const Archive& archive, std::uint64_t tick,
                                         bool& reproducible) const {
        if (index_of(archive).has_world_at(tick)) {
            return state_at(archive, tick, nullptr);
        }
        try {
            return state_at(archive, tick, rules_);
        } catch (const Error&) {
            reproducible = false;  // Expected for one side of a desync.
            return std::nullopt;
        }
    }

    const Archive& a_;
    const Archive& b_;
    const SimulationState* rules_;
    Comparison& result_;
};

}  // namespace
}  // namespace detail

Comparison diff(const Archive& first, const Archive& second, const Schedule* rules) {
    std::optional<Simulation> sim;
    if (rules != nullptr) {
        sim.emplace(*rules, Options{.logger = takt::silent_logger()});
    }
    const detail::SimulationState* state = sim ? &detail::state_of(*sim) : nullptr;
    Comparison result;
    result.defect = first.defect() +
                    (first.defect().empty() || second.defect().empty() ? "" : "; ") +
                    second.defect();
    result.rule_differences =
        rule_differences(detail::index_of(first).header, detail::index_of(second).header);
    result.builds = {detail::index_of(first).header.build, detail::index_of(second).header.build};
    detail::Differ differ{first, second, state, result};
    if (first.is_replay() && second.is_replay()) {
        differ.compare_replays();
        return result;
    }
    const std::uint64_t tick = (first.is_replay() ? second : first).last_tick();
    const auto side = [&](const Archive& archive) {
        const auto at = archive.last_tick() == tick || !archive.is_replay() ? std::nullopt
                                                                            : std::optional{tick};
        return detail::state_at(archive, at,
                                detail::index_of(archive).has_world_at(at) ? nullptr : state);
    };
    differ.compare_states(side(first), side(second));
    return result;
}

}  // namespace takt
