// Writes saves and replays: Simulation's functions, and `Recording`.

#include "persistence/replay_writer.hpp"
#include "simulation/replay/cursor.hpp"

#include <takt/history.hpp>
#include <takt/platform.hpp>

#include <ostream>

#include <boost/numeric/conversion/cast.hpp>

namespace takt {
namespace detail {
namespace {

class Recorder final : public TickObserver {
public:
    /// `start` is a world, a file size or both, as for a `ReplayWriter`.
    template <class... Start>
    Recorder(BlockWriter::Sink sink, const Plan& plan, RecordOptions options, const Start&... start)
        : journal_{std::move(sink), plan, start..., options.detail},
          every_{options.keyframe_every} {}

    void edited(SimulationState& /*unused*/, const HostEdit& edit) override { journal_.edit(edit); }

    void ticked(SimulationState& state, Duration elapsed, const TickReport& report) override {
        journal_.tick(elapsed, state.queue, state.world,
                      state.trace ? std::span{state.trace->writes} : std::span<TracedWrite>{});
        if (is_keyframe_due(*storage_of(state.world), report)) {
            journal_.keyframe(state.world);
            ticks_ = work_ = 0;
        }
    }

    void finish(const World& world) override { journal_.finish(world); }

private:
    // Work is counted, not timed, so that keyframes are the same on every machine. A set is one
    // unit, as is a system's pass over 256 entities. Writing a row costs about half a unit.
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

    ReplayWriter journal_;
    std::uint64_t every_;
    std::uint64_t ticks_ = 0;  ///< Since the last keyframe.
    std::uint64_t work_ = 0;
};

/// `size` is given to go on with a replay that ends in the simulation's last tick.
template <class... Size>
void start(SimulationState& state, BlockWriter::Sink sink, RecordOptions options, Size... size) {
    auto trace =
        options.detail == RecordOptions::Detail::full ? std::make_unique<Trace>(false) : nullptr;
    state.recorder =
        std::make_unique<Recorder>(std::move(sink), *state.plan, options, size..., state.world);
    state.trace = std::move(trace);
}

std::shared_ptr<platform::File> open_to_record(const std::string& path, platform::File::Mode mode) {
    return std::make_shared<platform::File>(platform::File::open(path, mode));
}

BlockWriter::Sink sink_to(const std::shared_ptr<platform::File>& file) {
    return [file](std::string_view bytes) { file->write(bytes); };
}

void lock_recording(const platform::File& file) {
    if (!file.try_lock()) {
        throw Error{file.name() + ": another run is recording to it: give each a file of its own"};
    }
}

RecordOptions::Detail detail_of(const ReplayReader& reader) {
    return reader.has_writes() ? RecordOptions::Detail::full : RecordOptions::Detail::inputs;
}

/// `source` holds the replay so far, if there is any. Returns the archive that the ticks go to.
template <class... Size>
Archive record_in_memory(Simulation& sim, Source source, RecordOptions options, Size... size) {
    struct Target {
        Source start;
        std::shared_ptr<ArchiveIndex> index{};
    };
    const auto target = std::make_shared<Target>(Target{std::move(source)});
    const auto sink = [target](std::string_view bytes) {
        target->index ? target->index->append(bytes) : void(target->start.bytes += bytes);
    };
    state_of(sim).require_not_recording("start a recording");
    start(state_of(sim), sink, options, size...);
    target->start.size = target->start.bytes.size();
    target->index = std::make_shared<ArchiveIndex>(std::move(target->start));
    target->index->append({});
    return construct<Archive>(std::shared_ptr<const ArchiveIndex>{target->index});
}

Simulation fork_after_tick(Cursor& cursor) {
    cursor.require_agreement();
    cursor.seek(cursor.reader().tick());
    cursor.require_agreement();
    return cursor.sim().fork();
}

// The recorder writes a keyframe first, which takes the place of one that the reader is at.
Archive branch_in_memory(Simulation& sim, Cursor& cursor, std::string name) {
    const ReplayReader& reader = cursor.reader();
    const Source& whole = index_of(cursor.replay()).source;
    const auto size = boost::numeric_cast<std::size_t>(reader.is_at_tick() ? reader.next_offset()
                                                                           : reader.offset());
    std::string bytes = whole.file ? std::string(size, '\0') : whole.bytes.substr(0, size);
    if (whole.file && whole.file->read_at(0, bytes.data(), bytes.size()) != size) {
        throw Error{whole.name + " has been cut short since it was opened"};
    }
    return record_in_memory(sim, {std::move(name), {}, std::move(bytes)}, {detail_of(reader)},
                            size);
}

void rewind_recording(Simulation& sim, History& history, std::uint64_t tick,
                      const std::string& path) {
    SimulationState& state = state_of(sim);
    const Archive replay = Archive::open(path);
    ReplayReader reader{index_of(replay), index_of(replay).keyframe_for(tick), nullptr};
    while (reader.tick() != tick && reader.next() != Section::end) {
    }
    const std::shared_ptr<platform::File> file = open_to_record(path, platform::File::Mode::append);
    std::unique_ptr<TickObserver> recorder = std::move(state.recorder);
    try {
        history.rewind(tick);
    } catch (...) {
        state.recorder = std::move(recorder);
        throw;
    }
    recorder.reset();
    lock_recording(*file);
    std::filesystem::resize_file(platform::path_of(path), reader.next_offset());
    state.recorder = std::make_unique<Recorder>(
        sink_to(file), *state.plan, RecordOptions{detail_of(reader)}, reader.next_offset());
    if (state.trace) {
        state.trace->clear();
    }
}

}  // namespace
}  // namespace detail

Recording::Recording(Simulation sim, std::string name)
    : sim_{std::move(sim)},
      replay_{detail::record_in_memory(sim_, {std::move(name), {}, {}}, {})} {}

// NOLINTNEXTLINE(performance-unnecessary-value-param): the copy is moved along.
Recording::Recording(Playback from, std::string name)
    : sim_{detail::fork_after_tick(detail::cursor_of(from))},
      replay_{detail::branch_in_memory(sim_, detail::cursor_of(from), std::move(name))} {}

std::string Recording::finish() {
    sim_.stop_recording();
    return detail::index_of(replay_).source.bytes;
}

std::string Simulation::save() const {
    const State& self = state();
    return save_of(*self.plan, self.world, self.queue);
}

void Simulation::save(const std::string& path) const {
    const std::string bytes = save();
    platform::FileReplacement replacement{path};
    replacement.file().write(bytes);
    replacement.file().sync();
    replacement.put_in_place();
}

void Simulation::record(const std::string& path, RecordOptions options) {
    state().require_not_recording("start a recording");
    const std::shared_ptr<platform::File> file =
        detail::open_to_record(path, platform::File::Mode::write_or_create);
    if (file->is_regular()) {
        detail::lock_recording(*file);
        std::filesystem::resize_file(platform::path_of(path), 0);
    }
    detail::start(state(), detail::sink_to(file), options);
}

void Simulation::record(std::ostream& out, RecordOptions options) {
    state().require_not_recording("start a recording");
    const auto write = [&out](std::string_view bytes) {
        if (!out.write(bytes.data(), static_cast<std::streamsize>(bytes.size())).flush()) {
            throw Error{"the replay cannot be written to its stream, so recording has stopped"};
        }
    };
    detail::start(state(), write, options);
}

void History::rewind_recording(std::uint64_t tick, const std::string& path) {
    detail::rewind_recording(*sim_, *this, tick, path);
}

void Simulation::stop_recording() {
    State& self = state();
    self.trace.reset();
    if (const std::unique_ptr<detail::TickObserver> recorder = std::move(self.recorder)) {
        recorder->finish(self.world);
    }
}

}  // namespace takt
