#include "replay/verify.hpp"

#include "comparison/differences.hpp"
#include "format/catalog.hpp"
#include "replay/player.hpp"
#include "simulation/simulation_state.hpp"

namespace takt {
namespace detail {
namespace {

class Verifier {
public:
    Verifier(const Archive& replay, const std::shared_ptr<const Plan>& plan, const Options& options,
             Oversight* oversight)
        : archive_{index_of(replay)},
          oversight_{oversight},
          catalog_{plan, *storage_of(World{})},
          player_{archive_, archive_.keyframes.front(), &catalog_},
          sim_{SimulationState::make(
              player_.plan(), oversight != nullptr ? oversight->world : player_.world().world,
              SimulationState::for_rerun(options))} {
        if (player_.has_writes()) {
            state_of(sim_).trace = std::make_unique<Trace>(false);
            state_of(sim_).keeps_trace = true;
        }
    }

    void run(Comparison& result) {
        for (Section section = Section::world; section != Section::end; section = player_.next()) {
            if (section != Section::world && oversight_ != nullptr) {
                if (result.refusal = oversight_->objection(player_.inputs(), sim_.world());
                    !result.refusal.empty()) {
                    return;
                }
            }
            if (section != Section::world) {
                player_.play(sim_);
            }
            if (section == Section::edits || section == Section::reload) {
                continue;
            }
            if (result.divergence = section == Section::tick ? check_tick() : check_keyframe();
                result.divergence) {
                for (const std::string& migrated : catalog_.migrated()) {
                    result.rule_differences.push_back(migrated +
                                                      " was migrated, which changes every hash");
                }
                return;
            }
            result.ticks = player_.tick() - archive_.about.first_tick;
            result.hash = player_.hash();
        }
    }

    [[nodiscard]] const World& world() const { return sim_.world(); }

private:
    [[nodiscard]] Readers readers() const { return readers_of(*state_of(sim_).plan); }

    std::optional<Divergence> check_tick() {
        const std::unique_ptr<Trace>& trace = state_of(sim_).trace;
        if (sim_.hash() == player_.hash()) {
            if (trace) {
                trace->clear();
            }
            return std::nullopt;
        }
        Divergence divergence;
        divergence.tick = player_.tick();
        divergence.types =
            differing_types(player_.part_hashes(), part_hashes_of(sim_.world(), readers()));
        if (trace) {
            const std::vector<TracedWrite> recorded = player_.writes();
            blame(find_parting(recorded, trace->writes), sim_.world(), divergence);
        }
        if (!divergence.author && player_.next() == Section::world) {
            compare_with_keyframe(divergence);
        }
        return divergence;
    }

    // Reading a keyframe checks that its rows have its hash, and equal bytes need no reading. The
    // first was read to begin with.
    std::optional<Divergence> check_keyframe() {
        if (sim_.hash() == player_.hash()) {
            if (!std::exchange(at_start_, false) && !has_same_bytes()) {
                static_cast<void>(player_.stored_world());
            }
            return std::nullopt;
        }
        Divergence divergence;
        divergence.tick = player_.tick();
        compare_with_keyframe(divergence);
        return divergence;
    }

    [[nodiscard]] bool has_same_bytes() const {
        Encoder out;
        write_world(out, sim_.world(), readers());
        return out.bytes() == player_.bytes();
    }

    void compare_with_keyframe(Divergence& divergence) const {
        compare_worlds(player_.stored_world(), {sim_.world(), 0, readers()}, divergence);
    }

    const ArchiveIndex& archive_;
    Oversight* oversight_;
    Catalog catalog_;
    Player player_;
    Simulation sim_;
    bool at_start_ = true;
};

}  // namespace

void require_replay(const Archive& archive) {
    if (!archive.is_replay()) {
        throw Error{archive.name() + " is a save, which has no ticks to verify: record a replay"};
    }
}

Comparison verify_under(const Archive& replay, const std::shared_ptr<const Plan>& plan,
                        const Options& options, Oversight* oversight) {
    require_same_model(replay, *plan);
    const About& recorded = index_of(replay).about;
    const About now = About::of(*plan, recorded.content, 0);
    Comparison result;
    result.defect = replay.defect();
    result.is_cut_off = replay.is_cut_off();
    result.rule_differences = rule_differences(recorded, now);
    result.builds = {recorded.build, now.build};
    Verifier verifier{replay, plan, options, oversight};
    verifier.run(result);
    if (oversight != nullptr) {
        oversight->world = verifier.world();
    }
    return result;
}

}  // namespace detail

Comparison verify(const Archive& replay, const Schedule& rules, const Options& options) {
    detail::require_replay(replay);
    return detail::verify_under(replay, detail::plan_of(rules), options, nullptr);
}

}  // namespace takt
