// Phase 3, translate: turns each action into one set. An agent's actions are translated in its own
// task as it returns them; submitted ones follow, in order.

#include "schedule/stage_runner.hpp"
#include "schedule/stopwatch.hpp"
#include "transaction/exception_text.hpp"

#include <boost/optional/optional.hpp>

namespace takt::detail {
namespace {

/// Runs the translators of one origin's actions. With `Lasting`, they outlive the stage, and so
/// need not be copied.
template <bool Lasting>
class Translation {
public:
    Translation(const Shared<WorldData>& snapshot, const Invocation& call, Lane& lane)
        : snapshot_{snapshot}, call_{call}, lane_{lane} {}

    /// Runs every translator of `action` on `set`, until one rejects it.
    [[gnu::always_inline]] void run(SetRecord& set, ValueView action) {
        const TypeInfo& type = info_of(action);
        // Actions of one type tend to come in runs, which then share a lookup and a context.
        if (&type != type_) [[unlikely]] {
            look_up(type);
        }
        if (Lasting && handing_over_ != no_rule) {
            return hand_over(set, handing_over_, type, action.data());
        }
        for (const Rule* const* next = translators_.data();;) {
            const Rule& translator = **next;
            try {
                translator.hands_over ? hand_over(set, translator.id, type, action.data())
                                      : call(set, translator, action.data());
            } catch (...) {
                reject(set, lane_.arena, Code::threw, translator.id, threw_reason(translator),
                       exception_text());
            }
            if (++next == std::to_address(translators_.end()) || set.rejected()) {
                return;
            }
        }
    }

private:
    void look_up(const TypeInfo& type) {
        const RuleList& list = call_.moment->plan->of(type).translators;
        if (list.empty()) [[unlikely]] {
            throw_untranslated(type);
        }
        type_ = &type;
        translators_ = {list.data(), list.size()};
        handing_over_ = list.size() == 1 && list.front()->hands_over ? list.front()->id : no_rule;
    }

    [[gnu::always_inline]] void hand_over(SetRecord& set, RuleId author, const TypeInfo& type,
                                          const void* action) {
        void* const value = Lasting ? const_cast<void*>(action) : lane_.arena.copy(type, action);
        void* const place = lane_.arena.allocate(sizeof(UpdateRecord), alignof(UpdateRecord));
        set.append(*::new (place) UpdateRecord{
            nullptr, &type, {0}, {value}, whole_row, author, Verb::apply, {}});
        lane_.looks_back = true;
    }

    [[gnu::always_inline]] void call(SetRecord& set, const Rule& translator, const void* action) {
        if (call_.rule != &translator) {
            call_.rule = &translator;
            context_.emplace(snapshot_, call_);
        }
        ContextAccess::enter(*context_, set.actor, call_.counts);
        UpdateSet updates{lane_, set, translator.id, translator.access.get()};
        translator({.context = &*context_, .tool = &updates, .rows = &action});
    }

    [[noreturn]] static void throw_untranslated(const TypeInfo& action) {
        throw Error{"no rule translates " + action.name +
                    ": register one with translate or action"};
    }

    const Shared<WorldData>& snapshot_;
    Invocation call_;
    Lane& lane_;
    const TypeInfo* type_ = nullptr;
    std::span<const Rule* const> translators_;  ///< Of that type.
    RuleId handing_over_ = no_rule;             ///< Its only one, if that hands it over.
    boost::optional<Context> context_;          // Unlike the standard one, it is not cleared first.
};

}  // namespace

void ContextAccess::act(Context& context, ValueView action) {
    const Rule& agent = rule(context);
    Lane& lane = *context.call_.lane;
    SetRecord& set = lane.open(agent.id, context.entity(), agent.priority);
    set.wants_receipt = agent.reads_receipts;
    const Invocation call{context.call_.moment, nullptr, &agent, {}, nullptr, nullptr,
                          context.actions_++};
    Translation<false>{context.source(), call, lane}.run(set, action);
}

void StageRunner::translate(std::span<const Input> inputs) {
    const Stopwatch stopwatch{reporter_, "translate"};
    const Rule& origin = plan_.rules[submitted_id];
    outside_lane_.reset(moment_.lane_signature(origin));
    const WorldData& snapshot = transaction_.staged();
    Translation<true> translation{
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
