#include <takt/playback.hpp>

#include "simulation/replay/replay_reader.hpp"
#include "simulation/replay/verify.hpp"
#include "simulation/simulation_state.hpp"

namespace takt {

struct Playback::State {
    State(Archive opened, const Schedule& rules, const Options& options)
        : replay{std::move(opened)},
          catalog{detail::plan_of(rules), *detail::storage_of(World{})},
          reader{detail::index_of(replay), detail::index_of(replay).keyframes.front(), &catalog},
          sim{detail::SimulationState::make_quiet(reader.plan(), reader.world().world, options)} {}

    Archive replay;
    detail::Catalog catalog;
    detail::ReplayReader reader;
    Simulation sim;

    bool has_diverged = false;
};

Playback::Playback(const Archive& replay, const Schedule& rules, const Options& options) {
    detail::require_replay(replay);
    state_ = std::make_unique<State>(replay, rules, options);
}

Playback::Playback(Playback&& other) noexcept = default;
Playback& Playback::operator=(Playback&& other) noexcept = default;
Playback::~Playback() = default;

const TickReport* Playback::next(const std::function<void()>& on_reload) {
    using detail::Section;
    detail::ReplayReader& reader = state_->reader;

    Section section = state_->has_diverged ? Section::end : Section::world;
    while (section != Section::tick && section != Section::end) {
        const std::uint64_t reload = reader.last_reload();
        section = reader.next();
        if (section != Section::world && section != Section::end) {
            reader.play(state_->sim);
        }
        if (on_reload && reader.last_reload() != reload) {
            on_reload();
        }
    }

    if (section == Section::end) {
        return nullptr;
    }
    state_->has_diverged = state_->sim.hash() != reader.hash();
    return state_->has_diverged ? nullptr : &detail::state_of(state_->sim).work().tick_report;
}

const Simulation& Playback::sim() const {
    return state_->sim;
}

bool Playback::has_diverged() const {
    return state_->has_diverged;
}

}  // namespace takt
