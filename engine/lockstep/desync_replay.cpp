#include "lockstep/session.hpp"
#include "persistence/replay_writer.hpp"
#include "simulation/simulation_state.hpp"

namespace takt {

// The replay holds the worlds that this peer had. The tick's writes come from running it again, so
// they are included only if that run reproduces the hash.
std::string Lockstep::Session::desync_replay() const {
    if (!desync_) {
        throw Error{"there has been no desync, so there is no tick to replay"};
    }
    const detail::SimulationState& rules = detail::state_of(confirmed_);
    const ConfirmedTick& parted = past_.at(desync_->tick);
    std::string bytes;
    const auto sink = [&](std::string_view part) { bytes += part; };
    if (desync_->tick == start_) {
        detail::ReplayWriter{sink, *rules.plan, parted.after, RecordOptions::Detail::inputs}.finish(
            parted.after);
        return bytes;
    }
    const World& before = past_.at(desync_->tick - 1).after;
    Simulation again = detail::SimulationState::make_quiet(rules.plan, before, rules.options);
    detail::state_of(again).trace = std::make_unique<detail::Trace>(false);
    detail::state_of(again).keeps_trace = true;
    detail::state_of(again).queue = parted.actions;
    again.tick();
    const bool repeats = again.hash() == parted.hash;

    detail::ReplayWriter journal{
        sink, *rules.plan, before,
        repeats ? RecordOptions::Detail::full : RecordOptions::Detail::inputs};
    journal.tick(rules.plan->settings.step, parted.actions, parted.after,
                 detail::state_of(again).trace->writes);
    journal.finish(parted.after);
    return bytes;
}

}  // namespace takt
