#pragma once

// What rules have yet to see: a reader's events and an agent's receipts. Both are rows of the
// world, in a store of their own for each rule, so they fork and hash like any other.

#include "schedule/system_work.hpp"
#include "transaction/validator.hpp"

namespace takt::detail {

void deliver(WorldData& world, const Rule& reader, ValueView event);

/// Empties the mailboxes of a system that has run to its end.
void mark_events_seen(WorldData& world, const Rule& reader);

/// Replaces an agent's receipts with those for the actions that it has just returned. Entities
/// that its change filter passed over keep theirs.
void store_receipts(WorldData& world, const Plan& plan, const SystemPlan& agent,
                    const SystemWork& work);

}  // namespace takt::detail
