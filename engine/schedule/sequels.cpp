// What follows a body that returns values: a reducer, or a pipeline's steps and scatter.

#include "schedule/proposer.hpp"
#include "transaction/exception_text.hpp"

namespace takt::detail {
namespace {

/// Lines up what the chunks of the body returned, in their order.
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

void Proposer::open_sequel(const Rule& system, SystemWork& work) {
    if (work.phase == 0) {
        collect_items(system, work);
    }
    const Rule& sequel = system.sequels[work.phase++];
    if (sequel.kind == RuleKind::reducer) {
        work.first_chunk = work.end_chunk;  // The tasks keep their sets.
        work.add_chunk(0, work.items->size());
        return;
    }
    if (sequel.copy_items != nullptr) {
        work.earlier_items =
            work.earlier_items ? std::move(work.earlier_items) : system.make_items();
        sequel.copy_items(work.items.get(), work.earlier_items.get());
    }
    work.first_chunk = work.end_chunk = 0;
    work.add_chunks(work.items->size(), system.batch_size.value_or(default_batch_size));
}

void Proposer::run_sequel(const Rule& system, SystemWork& work, std::size_t number,
                          Chunk& chunk) const {
    const Rule& sequel = system.sequels[work.phase - 1];
    Invocation call{&moment_, &sequel, &sequel, {}, &chunk.lane};
    if (sequel.kind == RuleKind::step) {
        call.lane = nullptr;
        call.task = static_cast<std::uint32_t>(number);
    }
    Context context{transaction_.storage(), call};
    Portion portion{{number, work.end_chunk - work.first_chunk},
                    work.items.get(),
                    work.earlier_items.get(),
                    chunk.first,
                    chunk.last - chunk.first};
    try {
        if (sequel.kind != RuleKind::scatter) {
            sequel({.context = &context, .tool = &portion});
            return;
        }
        for (; portion.first != chunk.last; ++portion.first) {
            ContextAccess::enter(context, work.entities[portion.first]);
            sequel({.context = &context, .tool = &portion});
        }
    } catch (...) {
        chunk.thrown = {context.entity(), exception_text()};
    }
}

}  // namespace takt::detail
