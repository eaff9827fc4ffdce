// Systems without entities. A callback is a chunked system with one task and no slices.

#include "base/types/canonical.hpp"
#include "tick/proposer.hpp"
#include "transaction/handles.hpp"

#include <takt/text.hpp>

namespace takt::detail {

Code Proposer::open_tasks(const SystemPlan& system, SystemWork& work) {
    const Rule& rule = *system.rule;
    std::int64_t count = 1;
    if (!rule.task_count.empty()) {
        call_with_resources(rule.task_count.front(), &count);
        check_task_count(rule, count);
    }
    if (count == 0) {
        return Code::no_tasks;
    }
    drop_shadows(system);
    work.resources.clear();
    for (const ColumnPlan& slice : system.slices) {
        work.resources.push_back(copy_resource(slice));
    }
    work.add_chunks(static_cast<std::size_t>(count), 1);
    return Code::none;
}

/// Returns the resource's page as the stage's earlier rewriters left it, or null.
const Page* Proposer::resource_page(const ColumnPlan& slice) const {
    const Store* store = transaction_.staged().find(*slice.type, tag_of(Role::resource));
    const Page* page = source_page(slice, *stage_context_.stage, stage_->shadows,
                                   store == nullptr ? nullptr : &store->column, 0);
    return page != nullptr && page->has(0) ? page : nullptr;
}

void* Proposer::copy_resource(const ColumnPlan& slice) {
    Shadow& shadow = stage_->shadows[slice.target];
    if (!shadow.live) {
        const Page* source = resource_page(slice);
        if (source == nullptr) {
            throw Error{"there is no resource " + slice.type->name +
                        " to slice: give the world one with Simulation::set_resource"};
        }
        shadow.pages.resize(1);
        shadow.copy(0, *source);
        shadow.live = true;
    }
    return shadow.pages[0]->rows();
}

void Proposer::run_task(const Rule& system, SystemWork& work, std::size_t task,
                        Chunk& chunk) const {
    Invocation call{&stage_context_, &system, &system, {}, &chunk.buffer};
    if (system.shape == SystemKind::chunked) {
        call.task = static_cast<std::uint32_t>(task);
    }
    RuleContext context{transaction_.storage(), call};
    TaskRange task_range{.task = {task, work.end_chunk},
                         .items = chunk.items.get(),
                         .resources = work.resources.data()};
    try {
        system({.context = &context, .special_argument = &task_range});
    } catch (...) {
        chunk.thrown = {{}, exception_text()};
    }
}

/// Discards a system's output if it changed another owner's slice or stored a provisional handle.
void Proposer::guard_slices(const SystemPlan& system, SystemWork& work) {
    const auto take_back = [&](Code code, const Rule& rule, std::string_view reason) {
        Chunk& chunk = *work.chunks.front();
        chunk.rejected_rewrites.push_back({{}, {code, rule.id, chunk.buffer.arena.copy(reason)}});
        withdraw(system, work, Code::none);
    };
    for (const ColumnPlan& slice : system.slices) {
        void* filled = stage_->shadows[slice.target].pages[0]->rows();
        if (slice.foreign_owner != nullptr &&
            !equal(*slice.type, filled, resource_page(slice)->rows())) {
            return take_back(Code::not_owner, *slice.foreign_owner,
                             not_owner_reason(*system.rule, slice));
        }
        if (!ProvisionalHandles{}.resolve(*slice.type, filled)) {
            return take_back(Code::foreign_handle, *system.rule, foreign_handle_reason);
        }
    }
}

}  // namespace takt::detail
