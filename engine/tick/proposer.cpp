#include "tick/proposer.hpp"

#include "platform/task_pool.hpp"
#include "tick/query_task.hpp"

namespace takt::detail {

void Proposer::run(StageWork& work, bool keeps_old_rows, SetOrder& order) {
    stage_ = &work;
    keeps_old_rows_ = keeps_old_rows;
    any_failed_ = false;
    const std::vector<SystemPlan>& systems = stage_context_.stage->systems;
    const std::size_t entities = transaction_.staged().store(living_slot).column.size();
    // If no other thread will be used, a system with one chunk can run without being queued.
    const bool at_once = !stage_context_.stage->asks_for_threads &&
                         entities < options_.parallel_from && !reporter_.timed();
    for (const std::vector<std::uint32_t>& wave : stage_context_.stage->waves) {
        for (const std::uint32_t position : wave) {
            start(systems[position], work.systems[position], at_once);
        }
        while (!jobs_.empty()) {
            run_jobs();
            for (const std::uint32_t position : wave) {
                end_phase(systems[position], work.systems[position]);
            }
        }
    }
    report(order);
}

[[gnu::always_inline]] inline void Proposer::start(const SystemPlan& system, SystemWork& work,
                                                   bool at_once) {
    work.phase = work.first_chunk = work.end_chunk = 0;
    work.verdict = Code::none;
    if (const Code verdict = admit(system, work); verdict != Code::none) {
        withdraw(system, work, verdict);
    } else if (at_once && work.end_chunk == 1) {
        run_chunk(system, work, 0, QueryTask::no_page);
        end_phase(system, work);
    } else {
        enqueue(system, work);
    }
}

/// Queues jobs for the chunks of the system's current phase.
void Proposer::enqueue(const SystemPlan& system, SystemWork& work) {
    const Rule& rule = *system.rule;
    const std::size_t count = work.end_chunk - work.first_chunk;
    const bool is_large = !system.filtered &&
                          transaction_.staged().store(living_slot).size() >= options_.parallel_from;
    if (count == 1 || rule.parallel == false) {
        worth_threads_ = worth_threads_ || is_large || rule.parallel == true;
        jobs_.push_back({&system, &work, work.first_chunk, work.end_chunk});
        return;
    }
    worth_threads_ = worth_threads_ || is_large || rule.parallel || system.filtered ||
                     rule.shape == SystemKind::chunked || work.phase != 0;
    // Alternating the direction starts each pass on the rows that the previous pass left in cache.
    const bool backwards = rule.never_throws && std::exchange(backwards_, !backwards_);
    for (std::size_t i = 0; i != count; ++i) {
        const std::size_t chunk = work.first_chunk + (backwards ? count - 1 - i : i);
        jobs_.push_back({&system, &work, chunk, chunk + 1});
    }
}

void Proposer::run_jobs() {
    const bool wakes = std::exchange(worth_threads_, false) && jobs_.size() > 1;
    const unsigned threads =
        wakes && options_.threads != 1 ? platform::usable_threads(options_.threads) : 1;
    timings_.resize(reporter_.timed() ? jobs_.size() : 0);
    in_parallel_ = threads > 1;
    if (in_parallel_) {
        const auto run_one = [](void* data, std::size_t job) {
            static_cast<Proposer*>(data)->run_timed(job, platform::thread_number());
        };
        platform::run_in_parallel(threads, jobs_.size(), run_one, this);
    } else {
        for (std::size_t job = 0; job != jobs_.size(); ++job) {
            run_timed(job, 0);
        }
    }
    for (const Timing& timing : timings_) {
        reporter_.timing(timing);
    }
    jobs_.clear();
}

void Proposer::run_timed(std::size_t job, unsigned thread) {
    if (timings_.empty()) {
        run_job(jobs_[job]);
        return;
    }
    const auto start = std::chrono::steady_clock::now();
    run_job(jobs_[job]);
    timings_[job] = {
        stage_context_.stage->stage.name(),      jobs_[job].system->rule->name, true, thread, start,
        std::chrono::steady_clock::now() - start};
}

std::uint32_t Proposer::page_after(const Job& job) const {
    const Job* next = &job + 1;
    return in_parallel_ || &job == &jobs_.back() || next->work != job.work
               ? QueryTask::no_page
               : static_cast<std::uint32_t>(job.work->chunks[next->first_chunk]->first);
}

void Proposer::run_job(const Job& job) {
    const std::uint32_t following = page_after(job);
    for (std::size_t number = job.first_chunk; number != job.end_chunk; ++number) {
        run_chunk(*job.system, *job.work, number, following);
    }
}

[[gnu::always_inline]] inline void Proposer::run_chunk(const SystemPlan& system, SystemWork& work,
                                                       std::size_t number,
                                                       std::uint32_t following) {
    const Rule& rule = *system.rule;
    Chunk& chunk = *work.chunks[number];
    chunk.buffer.reset(stage_context_.buffer_signature(rule, number));
    chunk.rejected_rewrites.clear();
    chunk.thrown.reset();
    chunk.matched = false;
    if (rule.make_items != nullptr && work.phase == 0) {
        chunk.items = chunk.items ? std::move(chunk.items) : rule.make_items();
        chunk.items->clear();
        chunk.entities.clear();
    }
    if (work.phase != 0) {
        run_post_step(rule, work, number - work.first_chunk, chunk);
    } else if (rule.run_batch == nullptr) {
        run_task(rule, work, number, chunk);
    } else {
        QueryTask::run_chunk(stage_context_, transaction_.storage(), system, work, stage_->shadows,
                             number, following);
    }
}

/// Checks the results of the system's finished phase, and queues its next phase, if any.
[[gnu::always_inline]] inline void Proposer::end_phase(const SystemPlan& system, SystemWork& work) {
    if (!work.ran() || work.first_chunk == work.end_chunk) {
        return;
    }
    const Rule& rule = *system.rule;
    const Thrown* lowest = nullptr;
    bool matched = rule.run_batch == nullptr || work.phase != 0;
    for (std::size_t number = work.first_chunk; number != work.end_chunk; ++number) {
        const Chunk& chunk = *work.chunks[number];
        matched = matched || chunk.matched;
        if (chunk.thrown && (lowest == nullptr || chunk.thrown->entity < lowest->entity)) {
            lowest = &*chunk.thrown;
        }
    }
    if (lowest != nullptr) {
        work.thrown = *lowest;
        withdraw(system, work, Code::threw);
    } else if (!matched) {
        withdraw(system, work, Code::no_match);
    } else if (work.phase != rule.post_steps.size()) {
        open_post_step(rule, work);
        enqueue(system, work);
    } else {
        work.first_chunk = work.end_chunk;
        if (!system.slices.empty()) {
            guard_slices(system, work);
        }
    }
}

/// Discards a system's sets and rewrites, and records `verdict` as the reason.
void Proposer::withdraw(const SystemPlan& system, SystemWork& work, Code verdict) {
    work.verdict = verdict;
    if (verdict == Code::threw) {
        work.failed = system.rule;
        any_failed_ = true;
    }
    drop_shadows(system);
}

void Proposer::drop_shadows(const SystemPlan& system) {
    for (ShadowId id = system.first_shadow; id != system.end_shadow; ++id) {
        stage_->shadows[id].live = false;
    }
}

void Proposer::explain_absence(const Rule& system, const SystemWork& work) {
    if (work.verdict == Code::threw) {
        reporter_.threw(system, work.thrown.entity, work.thrown.detail);
    } else if (work.verdict == Code::dependency_failed) {
        reporter_.skipped_after(system, *work.failed);
    } else {
        reporter_.skipped(system, work.verdict);
    }
}

/// Reports on each system, and adds the sets to `order`: systems' sets first, then agents'.
[[gnu::always_inline]] inline void Proposer::report(SetOrder& order) {
    const std::vector<SystemPlan>& systems = stage_context_.stage->systems;
    bool has_agents = false;
    const SystemWork* next = stage_->systems.data();
    for (const SystemPlan& system : systems) {
        const Rule& rule = *system.rule;
        const SystemWork& work = *next++;
        if (!rule.callable) {
            continue;
        }
        reporter_.turn(rule, work.verdict);
        if (!work.ran()) [[unlikely]] {
            explain_absence(rule, work);
            continue;
        }
        has_agents = has_agents || rule.kind == RuleKind::agent;
        for (const auto& chunk : work.results()) {
            for (const RejectedRewrite& rewrite : chunk->rejected_rewrites) {
                reporter_.rejected(rewrite.outcome, {rule.id, rewrite.entity});
            }
            if (rule.kind == RuleKind::system) {
                order.add(chunk->buffer);
            }
        }
    }
    for (std::size_t position = 0; has_agents && position != systems.size(); ++position) {
        if (systems[position].rule->kind == RuleKind::agent) {
            for (const auto& chunk : stage_->systems[position].results()) {
                order.add(chunk->buffer);
            }
        }
    }
}

}  // namespace takt::detail
