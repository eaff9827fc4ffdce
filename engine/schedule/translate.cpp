// Phase 3, translate: turns each action into one set. An agent's actions are translated in its own
// task as it returns them; submitted ones follow, in order.

#include "schedule/stage_runner.hpp"
#include "schedule/stopwatch.hpp"
#include "transaction/exception_text.hpp"

namespace takt::detail {
namespace {

/// Runs the translators of one origin's actions.
class Translation {
public:
    Translation(const Shared<WorldData>& snapshot, const Invocation& call, Lane& lane)
        : snapshot_{snapshot}, call_{call}, lane_{lane} {}

    /// Runs every translator of `action` on `set`, until one rejects it.
    [[gnu::always_inline]] void run(SetRecord& set, ValueView action) {
        const RuleList& translators = call_.moment->plan->of(info_of(action)).translators;
        if (translators.empty()) [[unlikely]] {
            throw_untranslated(info_of(action));
        }
        const void* const data = action.data();
        for (const Rule* translator : translators) {
            // An action's acceptor declares what it does with the action, not the handing over.
            UpdateSet updates{lane_, set, translator->id,
                              translator->is_action ? nullptr : translator->access.get()};
            try {
                if (translator->is_action) {
                    updates.apply(action);
                } else {
                    Context& context = context_for(*translator, set.actor);
                    (*translator)({.context = &context, .tool = &updates, .rows = &data});
                }
            } catch (...) {
                reject(set, lane_.arena, Code::threw, translator->id, threw_reason(*translator),
                       exception_text());
            }
            if (set.rejected()) {
                return;
            }
        }
    }

private:
    [[noreturn]] static void throw_untranslated(const TypeInfo& action) {
        throw Error{"no rule translates " + action.name +
                    ": register one with translate or action"};
    }

    // Actions of one type tend to come in runs, which then share a context.
    Context& context_for(const Rule& translator, Entity actor) {
        if (call_.rule != &translator) {
            call_.rule = &translator;
            context_.emplace(snapshot_, call_);
        }
        ContextAccess::enter(*context_, actor, call_.counts);
        return *context_;
    }

    const Shared<WorldData>& snapshot_;
    Invocation call_;
    Lane& lane_;
    std::optional<Context> context_;
};

}  // namespace

void ContextAccess::act(Context& context, ValueView action) {
    const Rule& agent = rule(context);
    Lane& lane = *context.call_.lane;
    SetRecord& set = lane.open(agent.id, context.entity(), agent.priority);
    set.wants_receipt = agent.reads_receipts;
    const Invocation call{context.call_.moment, nullptr, &agent, {}, nullptr, nullptr,
                          context.actions_++};
    Translation{context.source(), call, lane}.run(set, action);
}

void StageRunner::translate(std::span<const Input> inputs) {
    if (inputs.empty()) {
        return;
    }
    const Stopwatch stopwatch{reporter_, "translate"};
    const Rule& origin = plan_.rules[submitted_id];
    outside_lane_.reset(moment_.lane_signature(origin));
    const WorldData& snapshot = transaction_.staged();
    Translation translation{
        transaction_.storage(), {&moment_, nullptr, &origin, {}, nullptr, &draws_}, outside_lane_};
    for (const Input& input : inputs) {
        SetRecord& set = outside_lane_.open(submitted_id, input.actor, 0);
        set.wants_receipt = true;
        if (input.actor && !snapshot.alive(input.actor)) [[unlikely]] {
            reject(set, outside_lane_.arena, Code::gone, submitted_id,
                   "the actor, entity " + to_string(input.actor) + ", is gone");
            continue;
        }
        translation.run(set, input.action);
    }
    order_.add(outside_lane_);
}

}  // namespace takt::detail
