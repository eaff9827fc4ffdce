#pragma once

// The stores that the engine keeps for itself, beside the user's.

#include <takt/describe.hpp>
#include <takt/detail/backlog.hpp>
#include <takt/detail/world_data.hpp>
#include <takt/display.hpp>
#include <takt/report.hpp>
#include <takt/table.hpp>

namespace takt {
TAKT_DESCRIBE_AS(AgentReceipt, "takt.AgentReceipt", accepted, code, reason, rule, result)
}

namespace takt::detail {

using ReceiptList = std::vector<AgentReceipt>;

inline constexpr StoreTag own_tag = 3;

/// Returns the tag of the stores that hold a rule's unread events and receipts.
constexpr StoreTag mailbox_tag(std::uint64_t name_hash) {
    return name_hash | (StoreTag{1} << 63U);
}

/// Returns the tag of the stores that hold the changes to one component that a system has yet to
/// see: a `Backlog` for each page, and a list of `DestroyedEntity`.
StoreTag backlog_tag(std::uint64_t system_hash, std::uint64_t component_hash);

TAKT_DESCRIBE_AS(Mask, "takt.Mask", words)
TAKT_DESCRIBE_AS(Backlog, "takt.Backlog", added, changed, removed)

/// A destroyed entity, with the `Watch` bits that it had. Its index may be in use again.
struct DestroyedEntity {
    Entity entity;
    std::uint8_t changes;
};
TAKT_DESCRIBE_AS(DestroyedEntity, "takt.Departed", entity, changes)

struct Living {};
TAKT_DESCRIBE_AS(Living, "takt.Living")

/// Finds entities by name. A key has the name's hash in the high 32 bits and the entity's index in
/// the low. Integers are faster to search than strings, and each name is stored only once.
struct NameIndex : Table<NameIndex, std::uint64_t, Living> {};
TAKT_DESCRIBE_AS(NameIndex, "takt.NameIndex")

/// Returns one store's term of the world's hash: 0 if it is empty or derived from another store.
std::uint64_t hash_store(const WorldData& world, Slot slot);

/// Returns a world's hash, given the sum of `hash_store` over its stores.
std::uint64_t hash_world(const WorldData& world, std::uint64_t stores);

std::uint64_t name_key(std::string_view name, std::uint32_t index);

Entity find_name(const WorldData& world, std::string_view name);

/// Visits the rows of any store in order, with a `RowId` and the row.
template <class Visit>
void for_each_row(const Store& store, Visit visit) {
    store.column.for_each_index(
        [&](std::uint32_t index) { visit(RowId{index}, store.column.find(index)); });
    TreeCursor cursor{store.tree.root()};
    for (cursor.step(true); cursor.row() != nullptr; cursor.step(true)) {
        visit(RowId{0, cursor.row()->key()}, cursor.row()->value());
    }
}

/// Returns an entity's label for messages: `"ann"` if it has a name, otherwise `#3`.
std::string label_of(const WorldData& world, Entity entity);

/// Throws the error for two different types that go by one name.
[[noreturn]] void throw_name_collision(const TypeInfo& type);

}  // namespace takt::detail
