#pragma once

// Tracks the changes that systems with a change filter have yet to see. Backlogs are rows of the
// world, in separate stores for each system and component, so they fork and hash like other rows.
//
// Invariant: a `Backlog` row is never empty, and its bits refer to living entities. A destroyed
// entity's bits move to a `DestroyedEntity` row, or are dropped if the query cannot match it.

#include "tick/system_work.hpp"
#include "transaction/row_changes.hpp"

namespace takt::detail {

/// Fills `work` with the entities that pass the system's filters. Returns false if there are none.
bool read_backlog(const WorldData& world, const SystemPlan& system, SystemWork& work);

/// Empties the backlog of a system that has run to completion.
void clear_backlog(WorldData& world, const SystemPlan& system);

/// Adds what the stage has changed to every backlog. Call before the transaction commits.
void post_changes(Transaction& transaction, const Plan& plan, RowChanges& changes);

}  // namespace takt::detail
