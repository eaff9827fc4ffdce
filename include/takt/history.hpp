#pragma once

#include <takt/simulation.hpp>
#include <takt/tracked.hpp>

namespace takt {

/// Keeps a simulation's recent ticks and their inputs, in order to rewind, or to rerun the ticks
/// with an action that arrived late. Tick and edit the simulation as usual. The simulation must
/// outlive the history and must not be moved. `restore` and `load` clear the history.
///
///     takt::History history{sim, 60};
///     ...
///     history.submit_at(sim.world().tick() - 3, bob, Shoot{ann});
///     history.resimulate();
class History {
public:
    /// Keeps at least `ticks` ticks. A simulation can have only one history at a time.
    History(Simulation& sim, std::size_t ticks);
    History(const History&) = delete;
    History& operator=(const History&) = delete;
    ~History();

    /// Returns the earliest tick that the simulation can be rewound to.
    [[nodiscard]] std::uint64_t oldest() const;

    /// Returns the world at the end of `tick`, before any host edit that followed.
    [[nodiscard]] World world_at(std::uint64_t tick) const;

    /// Rewinds to `world_at(tick)` with an empty queue, and discards later ticks. The current rules
    /// stay in force, as if they were reloaded at that tick.
    void rewind(std::uint64_t tick);

    /// Like `rewind`, for a simulation that is recording to `path`. The replay is truncated to
    /// `tick`, and recording continues from there.
    void rewind_recording(std::uint64_t tick, const std::string& path);

    /// Appends an action to those of a past tick, which must be later than `oldest`. The action
    /// takes effect at `resimulate`.
    template <detail::Described Action>
    void submit_at(std::uint64_t tick, Entity actor, const Action& action) {
        submit_at(tick, actor, ValueView::of(action));
    }
    void submit_at(std::uint64_t tick, Entity actor, ValueView action);

    /// Reruns every tick from the earliest that has a late action, with the same elapsed times,
    /// actions and host edits, and passes each report to `on_tick`. The queue is kept. Returns how
    /// many host edits are now rejected. If a tick or `on_tick` throws, nothing is changed.
    ///
    /// A late spawn shifts the ids of later spawns. Handles in actions, edits and the queue still
    /// refer to the same entities, or become stale if their entity is no longer spawned.
    std::size_t resimulate(const std::function<void(const TickReport&)>& on_tick = {});

    /// Tracks an entity across `resimulate` and `rewind`. `restore` and `load` make the handle
    /// stale.
    [[nodiscard]] Tracked track(Entity entity);

private:
    class Ring;

    [[nodiscard]] Ring& ring() const;

    Simulation* sim_;
    std::shared_ptr<Ring> ring_;
};

}  // namespace takt
