// The translate phase: turns each action into one set. An agent's actions are translated in its own
// task as it returns them; submitted ones follow, in order.

#include "tick/stage_runner.hpp"
#include "tick/stopwatch.hpp"
#include "transaction/trace.hpp"

#include <takt/text.hpp>

#include <boost/optional/optional.hpp>

namespace takt::detail {
namespace {

/// Runs the translators for one origin's actions. If `ActionsOutliveStage` is true, the actions
/// need not be copied.
template <bool ActionsOutliveStage>
class Translation {
public:
    Translation(const Shared<WorldData>& snapshot, const Invocation& call, ProposalBuffer& buffer)
        : snapshot_{snapshot}, call_{call}, buffer_{buffer} {}

    /// Runs every translator of `action` on `set`, until one rejects it.
    [[gnu::always_inline]] void run(SetRecord& set, ValueView action) {
        const TypeInfo& type = info_of(action);
        // Consecutive actions often have the same type, and then share a lookup and a context.
        if (&type != type_) [[unlikely]] {
            look_up(type);
        }
        if (ActionsOutliveStage && pass_through_id_ != no_rule) {
            return pass_through(set, pass_through_id_, type, action.data());
        }
        for (const Rule* const* next = translators_.data();;) {
            const Rule& translator = **next;
            try {
                translator.passes_through ? pass_through(set, translator.id, type, action.data())
                                          : call(set, translator, action.data());
            } catch (...) {
                reject(set, buffer_.arena, Code::threw, translator.id, threw_reason(translator),
                       exception_text());
            }
            if (++next == std::to_address(translators_.end()) || set.rejected()) {
                return;
            }
        }
    }

private:
    void look_up(const TypeInfo& type) {
        const RuleList& list = call_.stage_context->plan->of(type).translators;
        if (list.empty()) [[unlikely]] {
            throw_untranslated(type);
        }
        type_ = &type;
        translators_ = {list.data(), list.size()};
        pass_through_id_ =
            list.size() == 1 && list.front()->passes_through ? list.front()->id : no_rule;
    }

    [[gnu::always_inline]] void pass_through(SetRecord& set, RuleId author, const TypeInfo& type,
                                             const void* action) {
        void* const value =
            ActionsOutliveStage ? const_cast<void*>(action) : buffer_.arena.copy(type, action);
        void* const place = buffer_.arena.allocate(sizeof(UpdateRecord), alignof(UpdateRecord));
        set.append(*::new (place) UpdateRecord{
            nullptr, &type, {0}, {value}, whole_row, author, Verb::apply, {}});
        buffer_.needs_snapshot = true;
    }

    [[gnu::always_inline]] void call(SetRecord& set, const Rule& translator, const void* action) {
        if (call_.rule != &translator) {
            call_.rule = &translator;
            context_.emplace(snapshot_, call_);
        }
        ContextAccess::enter(*context_, set.actor, call_.counts);
        auto updates = construct<UpdateSet>(buffer_, set, translator.id, translator.access.get());
        translator({.context = &*context_, .special_argument = &updates, .rows = &action});
    }

    [[noreturn]] static void throw_untranslated(const TypeInfo& action) {
        throw Error{"no rule translates " + action.name +
                    ": register one with translate or action"};
    }

    const Shared<WorldData>& snapshot_;
    Invocation call_;
    ProposalBuffer& buffer_;
    const TypeInfo* type_ = nullptr;
    std::span<const Rule* const> translators_;  ///< The translators of `type_`.
    RuleId pass_through_id_ = no_rule;          ///< Set if the only translator is a pass-through.
    boost::optional<RuleContext> context_;  // Unlike std::optional, it does not zero its storage.
};

}  // namespace

void ContextAccess::act(Context& context, ValueView action) {
    const Rule& agent = rule(context);
    ProposalBuffer& buffer = *context.call_.buffer;
    SetRecord& set = buffer.open(agent.id, context.entity(), agent.priority);
    set.wants_receipt = agent.reads_receipts;
    if (Trace* const trace = context.call_.stage_context->trace) [[unlikely]] {
        const TypeInfo& type = info_of(action);
        trace->made(set, Cause::Kind::action,
                    view_of(type, buffer.arena.copy(type, action.data())));
    }
    const Invocation call{context.call_.stage_context, nullptr, &agent, {}, nullptr, nullptr,
                          context.actions_++};
    Translation<false>{context.source(), call, buffer}.run(set, action);
}

void StageRunner::translate(std::span<const Input> inputs) {
    const Stopwatch stopwatch{reporter_, "translate"};
    const Rule& origin = plan_.rules[submitted_id];
    outside_buffer_.reset(stage_context_.buffer_signature(origin));
    const WorldData& snapshot = transaction_.staged();
    Translation<true> translation{transaction_.storage(),
                                  {&stage_context_, nullptr, &origin, {}, nullptr, &draws_},
                                  outside_buffer_};
    for (const Input& input : inputs) {
        SetRecord& set = outside_buffer_.open(submitted_id, input.actor, 0);
        set.wants_receipt = true;
        if (input.actor && !snapshot.alive(input.actor)) [[unlikely]] {
            reject(set, outside_buffer_.arena, Code::gone, submitted_id,
                   "the actor, entity " + to_string(input.actor) + ", is gone");
            continue;
        }
        translation.run(set, input.action);
    }
    for (std::size_t i = 0; stage_context_.trace != nullptr && i != inputs.size(); ++i) {
        stage_context_.trace->made(*outside_buffer_.sets[i], Cause::Kind::action, inputs[i].action);
    }
    order_.add(outside_buffer_);
}

}  // namespace takt::detail
