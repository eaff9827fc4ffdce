#include <takt/history.hpp>

#include "lockstep/rerun.hpp"
#include "simulation/reload/reload.hpp"
#include "simulation/simulation_state.hpp"

#include <algorithm>
#include <deque>

namespace takt {

using detail::BirthIndex;
using detail::HostEdit;
using detail::InputQueue;
using detail::PastEdit;
using detail::PastTick;

/// After a rollback, only the first rerun tick keeps its world, because copying pages costs more
/// than running a tick. Any other world is recomputed on demand from the last one kept before it.
/// Invariant: the first entry has its world, and the entries are for consecutive ticks.
class History::Ring final : public detail::TickObserver {
public:
    struct Entry {
        PastTick inputs;
        InputQueue late;
        std::optional<World> after;
        std::shared_ptr<const detail::Plan> plan;
    };

    explicit Ring(std::size_t ticks) : capacity{ticks} {}

    void begin(const detail::SimulationState& state) {
        entries.assign(1, {{}, {}, state.world, state.plan});
        first = state.world.tick();
        pending.clear();
    }

    void edited(detail::SimulationState& state, const HostEdit& edit) override {
        pending.push_back({edit, BirthIndex::of_edit(std::exchange(state.births, {}))});
    }

    void ticked(detail::SimulationState& state, Duration elapsed,
                const TickReport& report) override {
        entries.push_back(
            {{std::exchange(pending, {}), elapsed, state.queue, take_births(state, report)},
             {},
             state.world,
             state.plan});
        // Drop old entries, but keep every tick whose late actions have not been run yet.
        std::size_t old = 0;
        for (std::size_t i = 1; i + capacity < entries.size() && entries[i].late.empty(); ++i) {
            old = entries[i].after ? i : old;
        }
        entries.erase(entries.begin(), entries.begin() + static_cast<std::ptrdiff_t>(old));
        first += old;
    }

    void jumped(const detail::SimulationState& state) override {
        begin(state);
        tracked.rename(detail::stale_like);
    }

    [[nodiscard]] std::size_t position_of(std::uint64_t tick) const {
        if (tick < first || tick - first >= entries.size()) {
            throw Error{"the history has no tick " + std::to_string(tick) + ": it holds ticks " +
                        std::to_string(first) + " to " +
                        std::to_string(first + entries.size() - 1)};
        }
        return static_cast<std::size_t>(tick - first);
    }

    /// Puts `sim` in the state that followed the entry at `position`.
    void wind(Simulation& sim, std::size_t position) const {
        std::size_t known = position;
        while (!entries[known].after) {
            --known;
        }
        detail::state_of(sim).take_plan(entries[known].plan);
        sim.restore(*entries[known].after);
        while (known++ != position) {
            for (const PastEdit& past : entries[known].inputs.edits) {
                redo(sim, past.edit);
            }
            detail::state_of(sim).queue = entries[known].inputs.actions;
            sim.tick(entries[known].inputs.elapsed);
        }
    }

    /// Returns a simulation for rerunning ticks. It is cached to reuse its memory.
    Simulation take_spare(const detail::SimulationState& like) {
        Simulation sim =
            spare ? std::move(*spare) : detail::SimulationState::make(like.plan, empty, {});
        spare.reset();
        detail::state_of(sim).options = quiet;
        detail::state_of(sim).records_births = false;
        return sim;
    }

    void keep_spare(Simulation sim) {
        sim.restore(empty);  // Unshare the pages, or the next tick would copy each one it writes.
        spare = std::move(sim);
    }

    /// Marks as stale the handle of every entity spawned after the entry at `position`.
    void withdraw_after(std::size_t position, detail::HandleMap& handle_map) const {
        const auto withdraw_edits = [&](const std::vector<PastEdit>& edits) {
            for (const PastEdit& past : edits) {
                handle_map.withdraw(past.born);
            }
        };
        while (++position != entries.size()) {
            withdraw_edits(entries[position].inputs.edits);
            handle_map.withdraw(entries[position].inputs.born);
        }
        withdraw_edits(pending);
    }

    std::size_t capacity;
    std::uint64_t first = 0;
    std::deque<Entry> entries;
    std::vector<PastEdit> pending;  ///< The host edits since the last tick.
    detail::TrackedHandles tracked;
    std::optional<Simulation> spare;
    World empty;
    Options quiet;
};

History::History(Simulation& sim, std::size_t ticks)
    : sim_{&sim}, ring_{std::make_shared<Ring>(ticks)} {
    detail::SimulationState& state = detail::state_of(sim);
    if (!state.history.expired()) {
        throw Error{"this simulation has a history already: destroy that one first"};
    }
    ring_->quiet = detail::SimulationState::for_rerun(state.options);
    ring_->begin(state);
    state.history = ring_;
}

History::~History() = default;

History::Ring& History::ring() const {
    if (detail::state_of(*sim_).history.lock() != ring_) {
        throw Error{
            "this history has lost its simulation, which was assigned to or ran out of memory: "
            "make another"};
    }
    return *ring_;
}

std::uint64_t History::oldest() const {
    return ring().first;
}

World History::world_at(std::uint64_t tick) const {
    const std::size_t position = ring().position_of(tick);
    Simulation again = ring_->take_spare(detail::state_of(*sim_));
    ring_->wind(again, position);
    World world = again.world();
    ring_->keep_spare(std::move(again));
    return world;
}

void History::rewind(std::uint64_t tick) {
    detail::SimulationState& state = detail::state_of(*sim_);
    state.require_not_recording("rewind");
    const World world = world_at(tick);
    const auto plan = ring_->entries[ring_->position_of(tick)].plan;
    World carried = world;
    if (InputQueue none; plan != state.plan) {
        carry_over(carried, none, *plan, state.plan);
    }
    detail::HandleMap taken_back;
    ring_->withdraw_after(ring_->position_of(tick), taken_back);
    ring_->tracked.rename(std::cref(taken_back));
    ring_->entries.resize(ring_->position_of(tick) + 1);
    ring_->entries.back().after = world;
    ring_->pending.clear();
    if (plan != state.plan) {
        ring_->pending.push_back({{.rules = state.plan}, {}});
    }
    state.go_back_to(carried);
    state.queue.clear();
}

void History::submit_at(std::uint64_t tick, Entity actor, ValueView action) {
    const std::size_t position = ring().position_of(tick);
    if (position == 0) {
        throw Error{"it is too late for tick " + std::to_string(tick) +
                    ": the history starts after it"};
    }
    if (ring_->entries[position].plan != detail::state_of(*sim_).plan) {
        throw Error{"it is too late for tick " + std::to_string(tick) +
                    ": the rules have been reloaded since"};
    }
    detail::state_of(*sim_).require_translated(detail::info_of(action));
    ring_->entries[position].late.add(actor, action);
}

std::size_t History::resimulate(const std::function<void(const TickReport&)>& on_tick) {
    std::deque<Ring::Entry>& entries = ring().entries;
    detail::SimulationState& state = detail::state_of(*sim_);
    state.require_not_recording("run ticks again");
    const auto start =
        std::ranges::find_if(entries, [](const Ring::Entry& entry) { return !entry.late.empty(); });
    if (start == entries.end()) {
        return 0;
    }
    Simulation again = ring_->take_spare(state);
    const std::size_t before = static_cast<std::size_t>(start - entries.begin()) - 1;
    ring_->wind(again, before);
    detail::state_of(again).options = state.options;
    detail::state_of(again).has_waited = state.has_waited;
    detail::Rerun rerun{again};
    ring_->withdraw_after(before, rerun.handle_map);
    std::optional<World> after_start;
    std::deque<PastTick> ticks;
    for (auto entry = start; entry != entries.end(); ++entry) {
        const TickReport& report = rerun.tick(entry->inputs, entry->late, ticks.emplace_back());
        if (entry == start) {
            after_start = again.world();
        }
        if (on_tick) {
            on_tick(report);
        }
    }
    std::vector<PastEdit> pending = rerun.redo_all(ring_->pending);
    state.queue = rerun.handle_map.renamed(state.queue);

    ring_->pending = std::move(pending);
    for (auto entry = start; entry != entries.end(); ++entry, ticks.pop_front()) {
        entry->inputs = std::move(ticks.front());
        entry->late.clear();
        entry->after.reset();
    }
    start->after = after_start;  // The next rollback most likely starts here.
    ring_->tracked.rename(std::cref(rerun.handle_map));
    state.go_back_to(again.world());
    ring_->keep_spare(std::move(again));
    return rerun.rejected;
}

Tracked History::track(Entity entity) {
    return ring().tracked.add(entity);
}

}  // namespace takt
