#include "tick/mail.hpp"

#include "state/own_stores.hpp"

namespace takt::detail {
namespace {

AgentReceipt receipt_for(const Plan& plan, const SetRecord& set) {
    if (set.outcome == nullptr) {
        return {true, Code::none, {}, {}, {}};
    }
    const Outcome& outcome = *set.outcome;
    return {!set.rejected(), outcome.code, std::string{outcome.reason},
            set.rejected() ? plan.rules[outcome.rule].name : std::string{}, Value{outcome.result}};
}

}  // namespace

void deliver(WorldData& world, const Rule& reader, ValueView event) {
    const Slot slot = world.ensure(info_of(event), mailbox_tag(reader.name_hash), false);
    Column& events = world.write(slot).column;
    events.insert(static_cast<std::uint32_t>(events.size()), event.data());
}

void mark_events_seen(WorldData& world, const Rule& reader) {
    for (const Type& type : reader.events) {
        const Slot slot = world.slot_of(info_of(type), mailbox_tag(reader.name_hash));
        if (slot != no_slot && world.store(slot).size() != 0) {
            world.write(slot).column.clear();
        }
    }
}

// Lists are emptied and refilled rather than made anew, so that they keep their memory.
void store_receipts(WorldData& world, const Plan& plan, const SystemPlan& agent,
                    const SystemWork& work) {
    const Slot slot =
        world.ensure(info_of<ReceiptList>(), mailbox_tag(agent.rule->name_hash), true);
    Column& lists = world.write(slot).column;
    const auto list_at = [&](std::uint32_t index) -> ReceiptList& {
        return *static_cast<ReceiptList*>(lists.write(index));
    };
    const auto for_each_visited = [&](auto visit) {
        if (!agent.filtered) {
            return lists.for_each_index(visit);
        }
        for (const Candidate& candidate : work.candidates) {
            candidate.slots.for_each([&](std::uint32_t at) {
                if (lists.find(candidate.page * page_slots + at) != nullptr) {
                    visit(candidate.page * page_slots + at);
                }
            });
        }
    };
    for_each_visited([&](std::uint32_t index) { list_at(index).clear(); });
    const ReceiptList empty;
    for (const auto& chunk : work.results()) {
        for (const SetRecord* set : chunk->buffer.sets) {
            if (!set->wants_receipt || !world.alive(set->actor)) {
                continue;
            }
            if (lists.find(set->actor.index) == nullptr) {
                lists.insert(set->actor.index, &empty);
            }
            list_at(set->actor.index).push_back(receipt_for(plan, *set));
        }
    }
    for_each_visited([&](std::uint32_t index) {
        if (list_at(index).empty()) {
            lists.erase(index);
        }
    });
}

const Column* ContextAccess::unseen_events(const Context& context, const TypeInfo& type) {
    const Store* store = context.data().find(type, mailbox_tag(rule(context).name_hash));
    return store == nullptr ? nullptr : &store->column;
}

Receipts ContextAccess::receipts(const Context& context) {
    const Column* lists = unseen_events(context, info_of<ReceiptList>());
    const void* list = lists == nullptr ? nullptr : lists->find(context.entity().index);
    return list == nullptr ? Receipts{} : Receipts{*static_cast<const ReceiptList*>(list)};
}

}  // namespace takt::detail
