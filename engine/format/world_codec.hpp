#pragma once

#include <takt/detail/input.hpp>
#include "format/value_reader.hpp"
#include "rules/plan.hpp"

#include <takt/world.hpp>

namespace takt::detail {

/// Whose unseen events, changes or receipts each mailbox holds, by its tag.
using Readers = std::map<StoreTag, std::string>;

Readers readers_of(const Plan& plan);

/// A store as messages show it: "Purse", "entities", or `unseen Goal for "score"`.
std::string name_of_store(const TypeInfo& type, StoreTag tag, const Readers& readers);

/// A world as it was read.
struct Saved {
    World world;
    std::uint64_t hash = 0;  ///< As it was saved, before any migration.
    Readers readers{};
    InputQueue queue{};
    std::shared_ptr<const Plan> plan{};  ///< Whose types it is in, if it was read with rules.
};

/// Equal worlds give equal bytes.
void write_world(Encoder& out, const World& whole, const Readers& readers);
Saved read_world(ValueReader& in);

void write_actions(Encoder& out, std::span<const Input> actions);

/// With a catalog, refuses an action that no rule translates.
void read_actions(ValueReader& in, InputQueue& actions);

}  // namespace takt::detail
