// Phase 2, propose: systems and agents run on the snapshot, in parallel. Each task writes only its
// own chunk and shadow pages, and the results are read in plan order, so timing cannot show.

#include "schedule/query_task.hpp"
#include "schedule/stage_runner.hpp"
#include "schedule/task_pool.hpp"
#include "transaction/exception_text.hpp"

#include <algorithm>

namespace takt::detail {

void StageRunner::propose() {
    for (const std::vector<std::uint32_t>& wave : moment_.stage->waves) {
        tasks_.clear();
        for (const std::uint32_t position : wave) {
            admit(position);
        }
        run_tasks();
        for (const std::uint32_t position : wave) {
            conclude(position);
        }
    }
    gather_proposals();
}

/// Decides whether a system runs, and if so adds its tasks.
void StageRunner::admit(std::uint32_t position) {
    const SystemPlan& system = moment_.stage->systems[position];
    const Rule& rule = *system.rule;
    const std::vector<std::string>& disabled = transaction_.staged().disabled;
    SystemWork& work = work_->systems[position];
    work.failed = nullptr;
    for (const std::uint32_t earlier : system.predecessors) {
        work.failed = work.failed != nullptr ? work.failed : work_->systems[earlier].failed;
    }
    work.ran =
        rule.callable && work.failed == nullptr && !std::ranges::binary_search(disabled, rule.name);

    const bool per_entity = !system.columns.empty();
    const std::uint32_t pages = bind_columns(system, work);
    work.chunks_in_use =
        per_entity || !work.ran ? (pages + pages_per_chunk - 1) / pages_per_chunk : 1;
    for (std::uint32_t chunk = 0; chunk != work.chunks_in_use; ++chunk) {
        if (chunk == work.chunks.size()) {
            work.chunks.push_back(std::make_unique<Chunk>());
        }
        tasks_.push_back({position, chunk, pages});
    }
    // Sweeping back and forth starts each pass on the rows that the last one left in the cache.
    if (rule.never_throws && work.chunks_in_use > 1 && std::exchange(backwards_, !backwards_)) {
        std::reverse(tasks_.end() - static_cast<std::ptrdiff_t>(work.chunks_in_use), tasks_.end());
    }
}

/// Finds a system's components and readies its shadows. Gives how many pages can hold a match.
std::uint32_t StageRunner::bind_columns(const SystemPlan& system, SystemWork& work) {
    std::uint32_t pages = work.ran && !system.columns.empty() ? UINT32_MAX : 0;
    work.columns.clear();
    for (const ColumnPlan& column : system.columns) {
        const Slot slot = transaction_.staged().slot_of(*column.type, tag_of(Role::component));
        BoundColumn& bound = work.columns.emplace_back();
        if (pages == 0 || slot == no_slot) {
            pages = 0;
            continue;
        }
        if (column.in_place && !has_inputs_) {
            bound.in_place = &transaction_.edit().write(slot).column;
        }
        bound.snapshot = &transaction_.staged().store(slot).column;
        pages = std::min(pages, bound.snapshot->page_count());
    }
    for (std::size_t i = 0; i != system.columns.size(); ++i) {
        if (system.columns[i].target != no_shadow) {
            Shadow& shadow = work_->shadows[system.columns[i].target];
            shadow.live = pages != 0 && work.columns[i].in_place == nullptr;
            if (shadow.live) {
                shadow.pages.resize(pages);
                work.columns[i].shadow = &shadow;
            }
        }
    }
    return pages;
}

void StageRunner::run_tasks() {
    const bool worth_threads =
        tasks_.size() > 1 && options_.threads != 1 &&
        transaction_.staged().store(living_slot).size() >= options_.parallel_from;
    if (const unsigned threads = worth_threads ? usable_threads(options_.threads) : 1;
        threads > 1) {
        const auto run_one = [](void* data, std::size_t index) {
            auto& runner = *static_cast<StageRunner*>(data);
            runner.run_task(runner.tasks_[index]);
        };
        run_in_parallel(threads, tasks_.size(), run_one, this);
    } else {
        for (const Task& task : tasks_) {
            run_task(task);
        }
    }
}

void StageRunner::run_task(const Task& task) {
    const SystemPlan& system = moment_.stage->systems[task.system];
    const Rule& rule = *system.rule;
    Chunk& chunk = *work_->systems[task.system].chunks[task.chunk];
    chunk.lane.reset(moment_.lane_signature(rule, task.chunk));
    chunk.rejected_rewrites.clear();
    chunk.thrown.reset();

    Context context{transaction_.storage(), {&moment_, &rule, &rule, {}, &chunk.lane}};
    if (!system.columns.empty()) {
        const std::uint32_t first = task.chunk * pages_per_chunk;
        QueryTask query{system,         work_->systems[task.system], *moment_.stage,
                        work_->shadows, transaction_.staged(),       chunk};
        query.run(first, std::min(first + pages_per_chunk, task.pages), context);
        return;
    }
    try {
        rule({.context = &context});
    } catch (...) {
        chunk.thrown = {{}, exception_text()};
    }
}

/// Takes away all that a system proposed if any of its chunks threw.
void StageRunner::conclude(std::uint32_t position) {
    const SystemPlan& system = moment_.stage->systems[position];
    SystemWork& work = work_->systems[position];
    if (std::ranges::none_of(work.results(),
                             [](const auto& chunk) { return chunk->thrown.has_value(); })) {
        return;
    }
    work.ran = false;
    work.failed = system.rule;
    for (const ColumnPlan& column : system.columns) {
        if (column.target != no_shadow) {
            work_->shadows[column.target].live = false;
        }
    }
}

/// Reports on each system, and lines up the sets: those of systems, then those of agents.
void StageRunner::gather_proposals() {
    const std::vector<SystemPlan>& systems = moment_.stage->systems;
    for (std::size_t position = 0; position != systems.size(); ++position) {
        const Rule& rule = *systems[position].rule;
        const SystemWork& work = work_->systems[position];
        if (work.failed == &rule) {
            // The first chunk to have thrown holds the lowest entity.
            const auto first = std::ranges::find_if(
                work.chunks, [](const auto& chunk) { return chunk->thrown.has_value(); });
            reporter_.threw(rule, (*first)->thrown->entity, (*first)->thrown->detail);
        } else if (!work.ran && rule.callable) {
            work.failed != nullptr ? reporter_.skipped_after(rule, *work.failed)
                                   : reporter_.skipped_as_disabled(rule);
        }
        for (const auto& chunk : work.results()) {
            for (const RejectedRewrite& rewrite : chunk->rejected_rewrites) {
                reporter_.rejected(rewrite.outcome, {rule.id, rewrite.entity});
            }
            if (rule.kind == RuleKind::system) {
                order_.add(chunk->lane);
            }
        }
    }
    for (std::size_t position = 0; position != systems.size(); ++position) {
        if (systems[position].rule->kind == RuleKind::agent) {
            for (const auto& chunk : work_->systems[position].results()) {
                order_.add(chunk->lane);
            }
        }
    }
}

}  // namespace takt::detail
