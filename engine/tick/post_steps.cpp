// Runs the post steps that consume a body's results: a reducer, or a pipeline's steps and scatter.

#include "tick/proposer.hpp"

#include <takt/text.hpp>

namespace takt::detail {
namespace {

/// Concatenates the values that the body's chunks returned, in chunk order.
void collect_items(const Rule& system, SystemWork& work) {
    work.items = work.items ? std::move(work.items) : system.make_items();
    work.items->clear();
    work.entities.clear();
    for (const auto& chunk : work.results()) {
        work.items->append(*chunk->items);
        work.entities.insert(work.entities.end(), chunk->entities.begin(), chunk->entities.end());
    }
}

}  // namespace

void Proposer::open_post_step(const Rule& system, SystemWork& work) {
    if (work.phase == 0) {
        collect_items(system, work);
    }
    const Rule& post_step = system.post_steps[work.phase++];
    if (post_step.kind == RuleKind::reducer) {
        work.first_chunk = work.end_chunk;  // Keep the body's chunks, which hold its sets.
        work.add_chunk(0, work.items->size());
        return;
    }
    if (post_step.copy_items != nullptr) {
        work.earlier_items =
            work.earlier_items ? std::move(work.earlier_items) : system.make_items();
        post_step.copy_items(work.items.get(), work.earlier_items.get());
    }
    work.first_chunk = work.end_chunk = 0;
    work.add_chunks(work.items->size(), system.batch_size.value_or(default_batch_size));
}

void Proposer::run_post_step(const Rule& system, SystemWork& work, std::size_t number,
                             Chunk& chunk) const {
    const Rule& post_step = system.post_steps[work.phase - 1];
    Invocation call{&stage_context_, &post_step, &post_step, {}, &chunk.buffer};
    if (post_step.kind == RuleKind::step) {
        call.buffer = nullptr;
        call.task = static_cast<std::uint32_t>(number);
    }
    RuleContext context{transaction_.storage(), call};
    TaskRange task_range{{number, work.end_chunk - work.first_chunk},
                         work.items.get(),
                         work.earlier_items.get(),
                         chunk.first,
                         chunk.last - chunk.first};
    try {
        if (post_step.kind != RuleKind::scatter) {
            post_step({.context = &context, .special_argument = &task_range});
            return;
        }
        for (; task_range.first != chunk.last; ++task_range.first) {
            ContextAccess::enter(context, work.entities[task_range.first]);
            post_step({.context = &context, .special_argument = &task_range});
        }
    } catch (...) {
        chunk.thrown = {context.entity(), exception_text()};
    }
}

}  // namespace takt::detail
