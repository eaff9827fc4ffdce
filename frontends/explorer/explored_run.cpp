#include "explorer/explored_run.hpp"

namespace takt::frontend {

ExploredRun::ExploredRun(const Archive& replay, const Schedule& rules, unsigned threads)
    : view_{replay, rules, {.threads = threads, .timed = true}}, survey_{view_} {}

ExploredRun::ExploredRun(Recording recording, unsigned threads)
    : ExploredRun{recording.replay(), recording.sim().rules(), threads} {
    live.emplace(std::move(recording));
}

std::uint64_t ExploredRun::last_tick() const {
    return divergence_ ? divergence_->tick : replay().last_tick();
}

std::string ExploredRun::fault() const {
    if (divergence_) {
        return "Tick " + std::to_string(divergence_->tick) + " of " + replay().name() +
               " comes out differently when this program runs it, in " +
               (divergence_->types.empty() ? "the clock or the seed" : join(divergence_->types)) +
               ". The run ends here, and that tick's writes are this program's.";
    }
    return failure_.empty() ? replay().defect() : failure_;
}

void ExploredRun::note_fault(const Playback& playback) {
    if (playback.has_diverged() && (!divergence_ || playback.tick() < divergence_->tick)) {
        divergence_ = playback.divergence();
    }
}

void ExploredRun::seek(Playback& playback, std::uint64_t tick) {
    playback.seek(tick);
    note_fault(playback);
    if (playback.tick() != tick) {
        throw Diverged{fault()};
    }
}

const Playback& ExploredRun::at(std::uint64_t tick) {
    seek(view_, tick);
    return view_;
}

const TickTrace& ExploredRun::trace_of(std::uint64_t tick) {
    if (!trace_ || trace_->report.tick != tick) {
        trace_.reset();
        if (tick == replay().first_tick()) {
            trace_.emplace().report.tick = tick;
            return *trace_;
        }
        static_cast<void>(at(tick));
        Playback before = view_;
        seek(before, tick - 1);
        trace_ = before.trace_next();
        note_fault(before);
    }
    return trace_ ? *trace_ : throw Diverged{fault()};
}

World ExploredRun::world_at(std::uint64_t tick, std::optional<std::size_t> stage) {
    if (!stage) {
        return at(tick).sim().world();
    }
    const std::vector<TickTrace::StageEnd>& stages = trace_of(tick).stages;
    return *stage < stages.size()
               ? stages[*stage].world
               : throw Error{"tick " + std::to_string(tick) + " has no such stage"};
}

bool ExploredRun::advance_survey() {
    try {
        for (const TimeSlice slice; failure_.empty() && survey_.advance();) {
            if (slice.is_over()) {
                return false;
            }
        }
    } catch (const Error& error) {
        failure_ = error.what();
    }
    note_fault(survey_.playback());
    return true;
}

ExploredRun::Search& ExploredRun::search(const std::string& kind, const std::string& subject) {
    const auto found = searches_.find(kind);
    return found != searches_.end() && found->second.subject == subject
               ? found->second
               : searches_.insert_or_assign(kind, Search{subject, view_}).first->second;
}

}  // namespace takt::frontend
