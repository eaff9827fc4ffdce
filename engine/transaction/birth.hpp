#pragma once

#include "transaction/stage_context.hpp"

#include <boost/container/small_vector.hpp>

namespace takt::detail {

/// Records how an entity was spawned. Ids shift when a tick is rerun with other actions, and births
/// match old entities to new ones. Apart from its handles, a birth is the same on every machine.
struct Birth {
    Entity entity;
    Entity actor;             ///< The actor of the set that spawned the entity.
    std::uint64_t cause = 0;  ///< A digest of that set's stage, step and origin, or of its action.
    std::uint64_t rows = 0;   ///< A digest of the entity's name and rows, without handles.
    boost::container::small_vector<Entity, 1> links{};  ///< Older entities that its rows refer to.
    bool is_input = false;  ///< The set was an action or a host edit, which `cause` identifies.
};

/// If an entity's rows refer to more entities than this, its `links` are left empty.
inline constexpr std::size_t max_links = 8;

/// Adds to `stage_context.births` the entities that an accepted set has just spawned.
void note_births(const StageContext& stage_context, const SetRecord& set,
                 std::span<const Entity> spawned, const WorldData& world);

}  // namespace takt::detail
