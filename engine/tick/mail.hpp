#pragma once

// Mailboxes hold what a rule has yet to see: a reader's events or an agent's receipts. They are
// rows of the world, in separate stores for each rule, so they fork and hash like other rows.

#include "tick/system_work.hpp"
#include "transaction/validator.hpp"

namespace takt::detail {

void deliver(WorldData& world, const Rule& reader, ValueView event);

/// Empties the event mailboxes of a system that has run to completion.
void mark_events_seen(WorldData& world, const Rule& reader);

/// Replaces an agent's receipts with the receipts for the actions that it has just returned.
/// Entities that its change filter skipped keep their old receipts.
void store_receipts(WorldData& world, const Plan& plan, const SystemPlan& agent,
                    const SystemWork& work);

}  // namespace takt::detail
