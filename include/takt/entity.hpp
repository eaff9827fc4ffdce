#pragma once

#include <compare>
#include <cstdint>
#include <iosfwd>
#include <string>

namespace takt {

/// A handle to an entity. Once the entity is destroyed the handle is stale: it never comes to mean
/// another entity. The default handle is null. A rollback takes back the spawns of the ticks that
/// it runs again, so to keep one of those across it, use a `Tracked`.
///
///     const takt::Entity ann = sim.spawn("ann", Purse{10});
///     if (sim.world().alive(ann)) { ... }
struct Entity {
    std::uint32_t index = UINT32_MAX;
    std::uint32_t generation = 0;

    /// False for the null handle. Says nothing about being alive.
    constexpr explicit operator bool() const { return index != UINT32_MAX; }

    friend constexpr auto operator<=>(Entity, Entity) = default;
};

/// "#3" in its first generation, "#3.1" in its second, and "none" for the null handle.
std::string to_string(Entity entity);
std::ostream& operator<<(std::ostream& out, Entity entity);

namespace detail {

/// Marks the generation of a handle that `UpdateSet::spawn` gave out.
inline constexpr std::uint32_t provisional_bit = 1U << 31U;

/// An index that has reached this generation is never used again, so no handle ever comes back.
inline constexpr std::uint32_t retired_generation = provisional_bit - 1;

constexpr bool is_provisional(Entity entity) {
    return (entity.generation & provisional_bit) != 0;
}

constexpr std::uint64_t bits_of(Entity entity) {
    return entity.index | (std::uint64_t{entity.generation} << 32U);
}

}  // namespace detail
}  // namespace takt
