#include "persistence/world_codec.hpp"
#include "state/own_stores.hpp"

#include <takt/text.hpp>

#include <algorithm>

namespace takt::detail {
namespace {

/// A spawn takes the lowest free index, so the indices ever used form a range that starts at 0.
void write_entities(Encoder& out, const WorldData& world) {
    const Column& living = world.store(living_slot).column;
    std::uint32_t used = 0;
    while (living.find(used) != nullptr || world.generation(used) != 0) {
        ++used;
    }
    out.number(used);
    for (std::uint32_t index = 0; index != used; ++index) {
        const auto* name =
            static_cast<const std::string*>(world.store(name_slot).column.find(index));
        const unsigned state = name != nullptr ? 2 : living.find(index) != nullptr ? 1 : 0;
        out.number(std::uint64_t{world.generation(index)} * 3 + state);
        if (name != nullptr) {
            out.text(*name);
        }
    }
}

void write_store(Encoder& out, const Store& store, const MailboxReaders& readers) {
    const TypeInfo& type = info_of(store.type);
    out.type(type);
    out.number(store.tag);
    if (store.tag > own_tag) {
        const auto reader = readers.find(store.tag);
        out.text(reader == readers.end() ? std::string_view{} : reader->second);
    }
    out.number(store.size());
    std::uint32_t next = 0;
    for_each_row(store, [&](RowId row, const void* value) {
        if (row.key != nullptr) {
            out.value(*type.key, row.key);
        } else {
            out.number(row.index - std::exchange(next, row.index + 1));
        }
        out.value(row_type(type), value);
    });
}

}  // namespace

MailboxReaders readers_of(const Plan& plan) {
    MailboxReaders readers;
    for (const Rule& rule : plan.rules) {
        if (rule.reads_receipts || !rule.events.empty()) {
            readers.emplace(mailbox_tag(rule.name_hash), rule.name);
        }
        for (const ColumnUse& column : rule.columns) {
            if (column.watch != 0) {
                readers.emplace(backlog_tag(rule.name_hash, info_of(column.type).name_hash),
                                rule.name);
            }
        }
    }
    return readers;
}

std::string name_of_store(const TypeInfo& type, StoreTag tag, const MailboxReaders& readers) {
    if (tag <= own_tag) {
        return tag != own_tag ? type.name : type.kind == Kind::string ? "names" : "entities";
    }
    const bool is_backlog =
        type.name == info_of<Backlog>().name || type.name == info_of<DestroyedEntity>().name;
    const std::string what = type.kind == Kind::vector ? "receipts"
                             : is_backlog              ? "changes"
                                                       : type.name;
    const auto reader = readers.find(tag);
    return "unseen " + what + (reader == readers.end() ? "" : " for " + in_quotes(reader->second));
}

void write_world(Encoder& out, const World& whole, const MailboxReaders& readers) {
    const WorldData& world = *storage_of(whole);
    const Clock& clock = world.clock;
    for (const std::uint64_t word : {whole.hash(), world.seed.low, world.seed.high}) {
        out.fixed(word);
    }
    for (const std::uint64_t count :
         {clock.tick, clock.step, static_cast<std::uint64_t>(clock.total.count()),
          static_cast<std::uint64_t>(clock.accumulator.count()), clock.random_edit_count}) {
        out.number(count);
    }
    out.number(world.disabled.size());
    for (const std::string& name : world.disabled) {
        out.text(name);
    }
    write_entities(out, world);

    std::vector<const Store*> stores;
    for (const Shared<Store>& store : world.stores()) {
        if (store->size() != 0 && store->tag != own_tag) {
            stores.push_back(store.get());
        }
    }
    std::ranges::sort(stores, {},
                      [](const Store* store) { return std::tie(store->tag, store->type.name()); });
    out.number(stores.size());
    for (const Store* store : stores) {
        write_store(out, *store, readers);
    }
}

void write_actions(Encoder& out, std::span<const Input> actions) {
    out.number(actions.size());
    for (const Input& input : actions) {
        out.entity(input.actor);
        out.typed_value(input.action);
    }
}

}  // namespace takt::detail
