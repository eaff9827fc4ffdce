// Phase 3, translate: turns each action into one set. An agent's actions are translated in its own
// task as it returns them; submitted ones follow, in order.

#include "schedule/stage_runner.hpp"
#include "schedule/stopwatch.hpp"
#include "transaction/exception_text.hpp"

namespace takt::detail {
namespace {

/// Runs every translator of `action` on `set`, until one rejects it.
void translate_action(const Shared<WorldData>& snapshot, Invocation& call, Lane& lane,
                      SetRecord& set, ValueView action) {
    const RuleList& translators = call.moment->plan->of(action.info()).translators;
    if (translators.empty()) {
        throw Error{"no rule translates " + action.info().name +
                    ": register one with translate or action"};
    }
    const void* const data = action.data();
    for (const Rule* translator : translators) {
        // An action's acceptor declares what it does with the action, not the handing over.
        UpdateSet updates{lane, set, translator->id,
                          translator->is_action ? nullptr : translator->access.get()};
        call.rule = translator;
        try {
            if (translator->is_action) {
                updates.apply(action);
            } else {
                Context context{snapshot, call};
                (*translator)({.context = &context, .tool = &updates, .rows = &data});
            }
        } catch (...) {
            reject(set, lane.arena, Code::threw, translator->id, threw_reason(*translator),
                   exception_text());
        }
        if (set.rejected()) {
            return;
        }
    }
}

}  // namespace

void ContextAccess::act(Context& context, ValueView action) {
    const Rule& agent = rule(context);
    Lane& lane = *context.call_.lane;
    SetRecord& set = lane.open(agent.id, context.entity(), agent.priority);
    set.wants_receipt = agent.reads_receipts;
    Invocation call{context.call_.moment, nullptr, &agent, context.entity(), nullptr, nullptr,
                    context.actions_++};
    translate_action(context.source(), call, lane, set, action);
}

void StageRunner::translate(std::span<const Input> inputs) {
    if (inputs.empty()) {
        return;
    }
    const Stopwatch stopwatch{reporter_, "translate"};
    const Rule& origin = plan_.rules[submitted_id];
    outside_lane_.reset(moment_.lane_signature(origin));
    Invocation call{&moment_, nullptr, &origin, {}, nullptr, &draws_};
    for (const Input& input : inputs) {
        SetRecord& set = outside_lane_.open(submitted_id, input.actor, 0);
        set.wants_receipt = true;
        if (input.actor && !transaction_.staged().alive(input.actor)) {
            reject(set, outside_lane_.arena, Code::gone, submitted_id,
                   "the actor, entity " + to_string(input.actor) + ", is gone");
            continue;
        }
        call.entity = input.actor;
        translate_action(transaction_.storage(), call, outside_lane_, set, input.action);
    }
    order_.add(outside_lane_);
}

}  // namespace takt::detail
