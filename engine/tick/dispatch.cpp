// The dispatch phase: hands a round's events to their handlers, whose sets make the next round.

#include "tick/stage_runner.hpp"
#include "tick/stopwatch.hpp"
#include "transaction/trace.hpp"

#include <takt/text.hpp>

#include <algorithm>

namespace takt::detail {
namespace {

constexpr std::uint32_t max_rounds = 64;

}  // namespace

/// Returns whether the handlers proposed any sets, which then form another round.
bool StageRunner::dispatch() {
    if (!validator_.has_events()) {
        return false;
    }
    const Stopwatch stopwatch{reporter_, "dispatch"};
    validator_.take_events(events_);
    order_.clear();
    draws_.next_round();
    ++stage_context_.round;
    for (std::size_t i = 0; i != handlers_.size(); ++i) {
        HandlerWork& work = handlers_[i];
        // The sets of earlier rounds stay in the arena, since the undo log points into them.
        if (stage_context_.round == 1) {
            work.buffer.reset(stage_context_.buffer_signature(*plan_.handlers[i].rule));
        }
        work.buffer.sets.clear();
        work.has_events = false;
        work.failed = nullptr;
    }
    reporter_.events(events_);
    const TypeInfo* unhandled_type = nullptr;
    for (const PendingEvent& event : events_) {
        if (&info_of(event.value) == unhandled_type) {
            continue;
        }
        const TypeRules& rules = plan_.of(info_of(event.value));
        unhandled_type = rules.readers.empty() && rules.handlers.empty() ? &info_of(event.value)
                                                                         : unhandled_type;
        if (!rules.readers.empty()) {
            events_for_readers_.push_back(event);
        }
        for (const std::uint32_t position : rules.handlers) {
            call_handler(position, event, transaction_.snapshot());
        }
    }
    collect_handler_sets();
    return !order_.empty();
}

void StageRunner::call_handler(std::uint32_t position, const PendingEvent& event,
                               const World& snapshot) {
    const Rule& handler = *plan_.handlers[position].rule;
    HandlerWork& work = handlers_[position];
    work.has_events = true;
    // The handler is over the cascade limit. More sets would be rejected, and could exhaust memory.
    if (work.buffer.sets.size() > sets_left()) {
        return;
    }
    // After a throw, the handler is called only to find the lowest entity that it throws for.
    if (work.failed != nullptr && event.actor >= work.thrown.entity) {
        return;
    }
    RuleContext context{storage_of(snapshot),
                        {&stage_context_, &handler, &plan_.rules[event.origin], event.actor,
                         &work.buffer, &draws_}};
    const void* const value = event.value.data();
    std::size_t next_set = work.buffer.sets.size();
    try {
        handler({.context = &context, .rows = &value});
    } catch (...) {
        work.thrown = {event.actor, exception_text()};
        work.failed = &handler;
    }
    for (; stage_context_.trace != nullptr && next_set != work.buffer.sets.size(); ++next_set) {
        stage_context_.trace->made(*work.buffer.sets[next_set], Cause::Kind::event, event.value);
    }
}

void StageRunner::collect_handler_sets() {
    for (std::size_t position = 0; position != handlers_.size(); ++position) {
        const Ordered& planned = plan_.handlers[position];
        HandlerWork& work = handlers_[position];
        const auto blocker = std::ranges::find_if(planned.predecessors, [&](std::uint32_t earlier) {
            return handlers_[earlier].failed != nullptr;
        });
        if (blocker != planned.predecessors.end()) {
            work.failed = handlers_[*blocker].failed;
            if (work.has_events) {
                reporter_.skipped_after(*planned.rule, *work.failed);
            }
        } else if (work.failed != nullptr) {
            reporter_.threw(*planned.rule, work.thrown.entity, work.thrown.detail);
        } else {
            enforce_cascade_limits(*planned.rule, work.buffer);
            order_.add(work.buffer);
        }
    }
}

std::size_t StageRunner::sets_left() const {
    return stage_context_.round > max_rounds ? 0 : plan_.settings.cascade_budget - cascade_sets_;
}

void StageRunner::enforce_cascade_limits(const Rule& handler, ProposalBuffer& buffer) {
    const std::size_t budget = plan_.settings.cascade_budget;
    const bool too_late = stage_context_.round > max_rounds;
    const std::size_t allowed = std::min(buffer.sets.size(), sets_left());
    cascade_sets_ += allowed;
    if (allowed == buffer.sets.size()) {
        return;
    }
    const std::string reason =
        label_of(handler) +
        (too_late ? " was still proposing after " + std::to_string(max_rounds) + " rounds"
                  : " went past the stage's budget of " + std::to_string(budget) + " sets");
    const Outcome* outcome =
        buffer.arena.keep(Outcome{Code::cascade_limit, handler.id, buffer.arena.copy(reason)});
    for (SetRecord* set : std::span{buffer.sets}.subspan(allowed)) {
        set->outcome = outcome;
    }
    reporter_.failed(*outcome);
}

}  // namespace takt::detail
