#pragma once

#include <takt/proposal.hpp>

#include <functional>
#include <optional>

namespace takt::detail {

/// An update that owns its values, so that it outlives its stage.
struct OwnedUpdate {
    Verb verb = Verb::spawn;
    std::optional<Address> address{};  ///< Set if the update targets a row.
    Entity entity{};                   ///< The entity that is spawned or destroyed.
    bool if_alive = false;             ///< Used by a destroy.
    Value value{};                     ///< As `Update::value`.
    Is comparison = Is::equal;
    std::string reason{};
};

OwnedUpdate update_of(const Plan& plan, UpdateRecord& record);

/// Returns the updates of a set that has not been validated yet. Provisional handles are renumbered
/// from 0, so equal sets produce equal updates.
std::vector<OwnedUpdate> owned_updates_of(const Plan& plan, const SetRecord& set);

/// Replaces each handle in `update` with `rename(handle)`.
void rename_handles(OwnedUpdate& update, const std::function<Entity(Entity)>& rename);

/// Adds `updates` to `set`, with fresh provisional handles for the entities that they spawn.
void redo(UpdateSet& set, const std::vector<OwnedUpdate>& updates);

/// Returns exact text, such as `add Purse.coins of #3 5`, even for a type read from a file.
std::string to_string(const OwnedUpdate& update);

}  // namespace takt::detail
