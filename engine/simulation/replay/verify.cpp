#include "simulation/replay/verify.hpp"

#include "persistence/catalog.hpp"
#include "persistence/comparison/differences.hpp"
#include "simulation/replay/replay_reader.hpp"
#include "simulation/simulation_state.hpp"

namespace takt {
namespace detail {
namespace {

class Verifier {
public:
    Verifier(const Archive& replay, const std::shared_ptr<const Plan>& plan, const Options& options,
             ReplayChecks* checks)
        : archive_{index_of(replay)},
          checks_{checks},
          catalog_{plan, *storage_of(World{})},
          reader_{archive_, archive_.keyframes.front(), &catalog_},
          sim_{SimulationState::make_quiet(
              reader_.plan(), checks != nullptr ? checks->world : reader_.world().world, options)} {
        if (reader_.has_writes()) {
            state_of(sim_).trace = std::make_unique<Trace>(false);
            state_of(sim_).keeps_trace = true;
        }
    }

    void run(Comparison& result) {
        for (Section section = Section::world; section != Section::end; section = reader_.next()) {
            if (section != Section::world && section != Section::reload && checks_ != nullptr) {
                if (result.refusal = checks_->objection(reader_.inputs(), sim_.world());
                    !result.refusal.empty()) {
                    return;
                }
            }
            if (section != Section::world) {
                reader_.play(sim_);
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
            result.ticks = reader_.tick() - archive_.header.first_tick;
            result.hash = reader_.hash();
        }
    }

    [[nodiscard]] const World& world() const { return sim_.world(); }

private:
    [[nodiscard]] MailboxReaders readers() const { return readers_of(*state_of(sim_).plan); }

    std::optional<Divergence> check_tick() {
        const std::unique_ptr<Trace>& trace = state_of(sim_).trace;
        if (sim_.hash() == reader_.hash()) {
            if (trace) {
                trace->clear();
            }
            return std::nullopt;
        }
        return divergence_after(reader_, sim_);
    }

    // Decoding a keyframe checks its rows against its hash. That is skipped if its bytes equal
    // those of the simulated world, and for the first keyframe, which was decoded at the start.
    std::optional<Divergence> check_keyframe() {
        if (sim_.hash() == reader_.hash()) {
            if (!std::exchange(at_start_, false) && !has_same_bytes()) {
                static_cast<void>(reader_.stored_world());
            }
            return std::nullopt;
        }
        Divergence divergence;
        divergence.tick = reader_.tick();
        compare_worlds(reader_.stored_world(), {sim_.world(), 0, readers()}, divergence);
        return divergence;
    }

    [[nodiscard]] bool has_same_bytes() const {
        Encoder out;
        write_world(out, sim_.world(), readers());
        return out.bytes() == reader_.bytes();
    }

    const ArchiveIndex& archive_;
    ReplayChecks* checks_;
    Catalog catalog_;
    ReplayReader reader_;
    Simulation sim_;
    bool at_start_ = true;
};

}  // namespace

Divergence divergence_after(ReplayReader& reader, const Simulation& sim) {
    const SimulationState& state = state_of(sim);
    const MailboxReaders readers = readers_of(*state.plan);
    Divergence divergence;
    divergence.tick = reader.tick();
    divergence.types = differing_types(reader.part_hashes(), part_hashes_of(sim.world(), readers));
    if (reader.has_writes()) {
        const std::vector<TracedWrite> recorded = reader.writes();
        blame(find_mismatch(recorded, state.trace->writes), sim.world(), divergence);
    }
    if (!divergence.author && reader.next() == Section::world) {
        compare_worlds(reader.stored_world(), {sim.world(), 0, readers}, divergence);
    }
    return divergence;
}

void require_replay(const Archive& archive) {
    if (!archive.is_replay()) {
        throw Error{archive.name() + " is a save, which has no ticks to verify: record a replay"};
    }
}

Comparison verify_under(const Archive& replay, const std::shared_ptr<const Plan>& plan,
                        const Options& options, ReplayChecks* checks) {
    require_same_model(replay, *plan);
    const FileHeader& recorded = index_of(replay).header;
    const FileHeader now = FileHeader::of(*plan, recorded.content, 0);
    Comparison result;
    result.defect = replay.defect();
    result.is_cut_off = replay.is_cut_off();
    result.rule_differences = rule_differences(recorded, now);
    result.builds = {recorded.build, now.build};
    Verifier verifier{replay, plan, options, checks};
    verifier.run(result);
    if (checks != nullptr) {
        checks->world = verifier.world();
    }
    return result;
}

}  // namespace detail

Comparison verify(const Archive& replay, const Schedule& rules, const Options& options) {
    detail::require_replay(replay);
    return detail::verify_under(replay, detail::plan_of(rules), options, nullptr);
}

}  // namespace takt
