#pragma once

// The changes that systems with a change filter have yet to see. They are rows of the world, in
// stores of their own for each system and component, so they fork and hash like any other.
//
// Invariant: a `Backlog` row is never empty, and its bits are about entities that are alive. Those
// of a destroyed entity move to a `Departed` row, or are dropped if the system could not be given
// it.

#include "schedule/system_work.hpp"
#include "transaction/row_changes.hpp"

namespace takt::detail {

/// Fills in the candidates and departures that pass a system's filters. False if there are none.
bool read_backlog(const WorldData& world, const SystemPlan& system, SystemWork& work);

/// For a system that has run to its end.
void clear_backlog(WorldData& world, const SystemPlan& system);

/// Adds what the stage has changed to every backlog. Call before the transaction commits.
void post_changes(Transaction& transaction, const Plan& plan, RowChanges& changes);

}  // namespace takt::detail
