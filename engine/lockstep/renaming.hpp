#pragma once

#include "lockstep/cohort.hpp"
#include "schedule/tick_inputs.hpp"

#include <takt/tracked.hpp>

namespace takt::detail {

/// From the handles of one run of some ticks to those of another. Teach it the births oldest first.
/// A handle that it has not learnt of is from before those ticks, and stays as it is.
class Renaming {
public:
    /// Learns which entity of `now` a birth is. If there is none, its handle becomes a stale one,
    /// and it gives false. `seen` is left with the new handles. `now` may be null.
    bool follow(Sighting& seen, Cohort* now);

    /// The same for a whole cohort. `now` remembers those that it lacks.
    void follow(Cohort& before, Cohort& now);

    /// Makes a cohort's handles stale, for as long as it has not been followed.
    void withdraw(const Cohort& before);

    Entity operator()(Entity entity) const;

    /// Adds an action to a queue, renamed.
    void add_to(InputQueue& queue, const Input& input) const;
    [[nodiscard]] InputQueue renamed(std::span<const Input> inputs) const;
    [[nodiscard]] HostEdit renamed(HostEdit edit) const;

private:
    boost::unordered_flat_map<std::uint64_t, Entity> handles_;
};

/// The entities that a history or a session has been asked to track.
class Trackers {
public:
    Tracked add(Entity entity);
    void rename(const std::function<Entity(Entity)>& renamed);

    /// Whether nobody holds one any more.
    [[nodiscard]] bool empty();

private:
    std::vector<std::weak_ptr<Entity>> handles_;
};

/// A handle that no entity ever has. The null handle stays null.
constexpr Entity stale_like(Entity entity) {
    return entity ? Entity{entity.index, retired_generation} : entity;
}

}  // namespace takt::detail
