#pragma once

#include "transaction/moment.hpp"

#include <boost/container/small_vector.hpp>

namespace takt::detail {

/// How an entity came to be. Ids shift when a tick is run again with other actions, and this tells
/// which entity is which. But for its handles, it is the same on every machine.
struct Birth {
    Entity entity;
    Entity actor;             ///< Of the set that spawned it.
    std::uint64_t cause = 0;  ///< A digest of that set's stage, step and origin, or of its action.
    std::uint64_t rows = 0;   ///< A digest of the name and rows that it was given, less handles.
    boost::container::small_vector<Entity, 1> links{};  ///< Older entities that those rows name.
    bool is_input = false;  ///< The set was an action or a host edit, which `cause` identifies.
};

/// Rows that name more entities than this count as naming none.
inline constexpr std::size_t max_links = 8;

/// Adds to `moment.births` the entities that an accepted set has just spawned.
void note_births(const Moment& moment, const SetRecord& set, std::span<const Entity> spawned,
                 const WorldData& world);

}  // namespace takt::detail
