#pragma once

#include <takt/detail/input.hpp>
#include "persistence/value_reader.hpp"
#include "rules/plan.hpp"

#include <takt/world.hpp>

namespace takt::detail {

/// Maps the tag of each mailbox (unseen events, changes or receipts) to the system that reads it.
using MailboxReaders = std::map<StoreTag, std::string>;

MailboxReaders readers_of(const Plan& plan);

/// Returns a store's name for messages: "Purse", "entities", or `unseen Goal for "score"`.
std::string name_of_store(const TypeInfo& type, StoreTag tag, const MailboxReaders& readers);

/// A world read from a file, with the data that was stored beside it.
struct LoadedWorld {
    World world;
    std::uint64_t hash = 0;  ///< The stored hash, from before any migration.
    MailboxReaders readers{};
    InputQueue queue{};
    std::shared_ptr<const Plan> plan{};  ///< The rules whose types the world uses, if any.
};

/// Equal worlds produce equal bytes.
void write_world(Encoder& out, const World& whole, const MailboxReaders& readers);
LoadedWorld read_world(ValueReader& in);

void write_actions(Encoder& out, std::span<const Input> actions);

/// If `in` has a catalog, throws `Error` for an action that no rule translates.
void read_actions(ValueReader& in, InputQueue& actions);

}  // namespace takt::detail
