#pragma once

#include "lockstep/birth_index.hpp"
#include "tick/tick_inputs.hpp"

#include <takt/tracked.hpp>

namespace takt::detail {

/// Maps entity handles from one run of some ticks to another run. Add the births oldest first. A
/// handle that is not in the map predates those ticks, and maps to itself.
class HandleMap {
public:
    /// Maps a birth's handle to the matching entity in `now`, which may be null. Without a match,
    /// maps it to a stale handle and returns false. Rewrites `seen` with the new handles.
    bool follow(RankedBirth& seen, BirthIndex* now);

    /// Calls `follow` for each birth in `before`. `now` remembers the births that it lacks.
    void follow(BirthIndex& before, BirthIndex& now);

    /// Maps the handles of these births to stale handles, until `follow` maps them again.
    void withdraw(const BirthIndex& before);

    Entity operator()(Entity entity) const;

    /// Adds an action to `queue`, with its handles mapped.
    void add_to(InputQueue& queue, const Input& input) const;
    [[nodiscard]] InputQueue renamed(std::span<const Input> inputs) const;
    [[nodiscard]] HostEdit renamed(HostEdit edit) const;

private:
    boost::unordered_flat_map<std::uint64_t, Entity> handles_;
};

/// The entities that a history or a session has been asked to track.
class TrackedHandles {
public:
    Tracked add(Entity entity);
    void rename(const std::function<Entity(Entity)>& renamed);

    /// Drops the handles that nobody holds any more, and returns whether none is left.
    [[nodiscard]] bool empty();

private:
    std::vector<std::weak_ptr<Entity>> handles_;
};

/// Returns a stale handle, which no entity ever has. The null handle stays null.
constexpr Entity stale_like(Entity entity) {
    return entity ? Entity{entity.index, retired_generation} : entity;
}

}  // namespace takt::detail
