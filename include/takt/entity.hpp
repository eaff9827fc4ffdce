#pragma once

#include <compare>
#include <cstdint>
#include <iosfwd>
#include <string>

namespace takt {

/// A handle to an entity. Once the entity is destroyed the handle is stale, and never refers to
/// another entity. The default handle is null. A rollback undoes the spawns of the ticks that it
/// reruns, so use a `Tracked` to refer to such an entity across a rollback.
///
///     const takt::Entity ann = sim.spawn("ann", Purse{10});
///     if (sim.world().alive(ann)) { ... }
struct Entity {
    std::uint32_t index = UINT32_MAX;
    std::uint32_t generation = 0;

    /// Returns false for the null handle. Does not check whether the entity is alive.
    constexpr explicit operator bool() const { return index != UINT32_MAX; }

    friend constexpr auto operator<=>(Entity, Entity) = default;
};

/// Returns a handle that is not null, but is stale in every world.
constexpr Entity never_alive(std::uint32_t index);

/// Returns "#3" for index 3 in its first generation, "#3.1" in its second, and "none" for null.
std::string to_string(Entity entity);
std::ostream& operator<<(std::ostream& out, Entity entity);

namespace detail {

/// Set in the generation of a provisional handle, as returned by `UpdateSet::spawn`.
inline constexpr std::uint32_t provisional_bit = 1U << 31U;

/// An index that reaches this generation is never reused, so no stale handle becomes valid again.
inline constexpr std::uint32_t retired_generation = provisional_bit - 1;

constexpr bool is_provisional(Entity entity) {
    return (entity.generation & provisional_bit) != 0;
}

constexpr std::uint64_t bits_of(Entity entity) {
    return entity.index | (std::uint64_t{entity.generation} << 32U);
}

}  // namespace detail
constexpr Entity never_alive(std::uint32_t index) {
    return {index, detail::retired_generation};
}

}  // namespace takt
