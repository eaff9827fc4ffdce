// Simulation's functions for writing saves and replays.

#include "files/replacement.hpp"
#include "replay/journal.hpp"
#include "schedule/simulation_state.hpp"

#include <fcntl.h>

#include <ostream>

namespace takt {
namespace detail {
namespace {

class Recorder final : public Witness {
public:
    Recorder(BlockWriter::Sink sink, const Simulation::State& state, Recording recording)
        : journal_{std::move(sink), *state.plan, state.world, recording.detail},
          every_{recording.keyframe_every} {}

    void edited(const HostEdit& edit) override { journal_.edit(edit); }

    void ticked(const Simulation::State& state, Duration elapsed,
                const TickReport& report) override {
        journal_.tick(elapsed, state.queue, state.world,
                      state.trace ? std::span{state.trace->writes} : std::span<TracedWrite>{});
        if (is_keyframe_due(*state.world.storage(), report)) {
            journal_.keyframe(state.world);
            ticks_ = work_ = 0;
        }
    }

    void finish(const World& world) override { journal_.finish(world); }

private:
    // Counted, not timed, so that a run gives the same keyframes anywhere. A set is one unit of
    // work, as is a pass of a system over 256 entities. Writing a row takes about half of one.
    bool is_keyframe_due(const WorldData& world, const TickReport& report) {
        ++ticks_;
        work_ += 1 + report.accepted_sets + report.rejections.size() +
                 report.turns.size() * world.store(living_slot).size() / 256;
        if (every_ != 0 || ticks_ < 1000) {
            return ticks_ == every_;
        }
        std::uint64_t rows = 0;
        for (const Shared<Store>& store : world.stores()) {
            rows += store->size();
        }
        return work_ >= 10 * rows;
    }

    Journal journal_;
    std::uint64_t every_;
    std::uint64_t ticks_ = 0;  ///< Since the last keyframe.
    std::uint64_t work_ = 0;
};

void start(Simulation::State& state, BlockWriter::Sink sink, Recording recording) {
    auto trace =
        recording.detail == Recording::Detail::full ? std::make_unique<Trace>(false) : nullptr;
    state.recorder = std::make_unique<Recorder>(std::move(sink), state, recording);
    state.trace = std::move(trace);
}

}  // namespace
}  // namespace detail

std::string Simulation::save() const {
    const State& self = state();
    return save_of(*self.plan, self.world, self.queue);
}

void Simulation::save(const std::string& path) const {
    const std::string bytes = save();
    detail::Replacement replacement{path};
    replacement.file().write(bytes);
    replacement.file().finish();
    replacement.put_in_place();
}

void Simulation::record(const std::string& path, Recording recording) {
    state().require_not_recording("start a recording");
    const auto file = std::make_shared<detail::Descriptor>(
        detail::Descriptor::open(path, O_WRONLY | O_CREAT | O_TRUNC, path));
    detail::start(
        state(), [file](std::string_view bytes) { file->write(bytes); }, recording);
}

void Simulation::record(std::ostream& out, Recording recording) {
    state().require_not_recording("start a recording");
    const auto write = [&out](std::string_view bytes) {
        if (!out.write(bytes.data(), static_cast<std::streamsize>(bytes.size())).flush()) {
            throw Error{"the replay cannot be written to its stream, so recording has stopped"};
        }
    };
    detail::start(state(), write, recording);
}

void Simulation::stop_recording() {
    State& self = state();
    self.trace.reset();
    if (const std::unique_ptr<detail::Witness> recorder = std::move(self.recorder)) {
        recorder->finish(self.world);
    }
}

}  // namespace takt
