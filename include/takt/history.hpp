#pragma once

#include <takt/simulation.hpp>
#include <takt/tracked.hpp>

namespace takt {

/// Remembers a simulation's recent ticks with all that went into them, so that it can go back, or
/// run them again with an action that came late. Tick and edit the simulation as before. It must
/// stay where it is, and outlive this. `restore` and `load` make it start afresh.
///
///     takt::History history{sim, 60};
///     ...
///     history.submit_at(sim.world().tick() - 3, bob, Shoot{ann});
///     history.resimulate();
class History {
public:
    /// Keeps at least `ticks` ticks. A simulation has one history at a time.
    History(Simulation& sim, std::size_t ticks);
    History(const History&) = delete;
    History& operator=(const History&) = delete;
    ~History();

    /// The earliest tick that it can go back to.
    [[nodiscard]] std::uint64_t oldest() const;

    /// The world as a tick left it, before any host edit that followed.
    [[nodiscard]] World world_at(std::uint64_t tick) const;

    /// Goes back to that world, with an empty queue, and forgets what came later. The rules stay as
    /// they are now, as if reloaded there.
    void rewind(std::uint64_t tick);

    /// Adds an action to a tick after `oldest` that has run, behind those that it had. It takes
    /// effect at `resimulate`.
    template <detail::Described Action>
    void submit_at(std::uint64_t tick, Entity actor, const Action& action) {
        submit_at(tick, actor, ValueView::of(action));
    }
    void submit_at(std::uint64_t tick, Entity actor, ValueView action);

    /// Runs again every tick from the earliest that has a late action, with the same elapsed times,
    /// actions and host edits, and hands `on_tick` each report. The queue is kept. Gives how many
    /// host edits are now rejected. If a tick or `on_tick` throws, nothing has changed.
    ///
    /// A late spawn shifts the ids of those after it. Each handle in an action, an edit or the
    /// queue goes on meaning its entity, or is stale if that is not spawned any more.
    std::size_t resimulate(const std::function<void(const TickReport&)>& on_tick = {});

    /// Follows an entity through `resimulate` and `rewind`. `restore` and `load` make it stale.
    [[nodiscard]] Tracked track(Entity entity);

private:
    class Ring;

    [[nodiscard]] Ring& ring() const;

    Simulation* sim_;
    std::shared_ptr<Ring> ring_;
};

}  // namespace takt
