#pragma once

#include <takt/archive.hpp>
#include <takt/detail/input.hpp>
#include <takt/report.hpp>
#include <takt/schedule.hpp>
#include <takt/world.hpp>

namespace spdlog {
class logger;
}

namespace takt {

class Model;
class Simulation;

namespace detail {

struct SimulationState;

/// Throws `Error` if the simulation is busy, broken or moved from.
SimulationState& state_of(const Simulation& sim);

}  // namespace detail

/// What a tick does when a rule throws.
enum class OnFailure : std::uint8_t {
    isolate,  ///< Drops that rule's work, commits the rest, and lists the failure in the report.
    stop,     ///< Throws `Error`, leaving the world and queue as they were before the tick.
};

/// How a simulation is run. Only `seed` and `on_failure` can change a result.
struct Options {
    Seed seed{};

    /// The most threads that a tick uses. 0 means one for each core.
    unsigned threads = 0;

    OnFailure on_failure = OnFailure::isolate;

    /// Where failures are logged. By default, standard error.
    std::shared_ptr<spdlog::logger> logger{};

    /// In a world with fewer entities than this, only systems that ask for threads run in parallel.
    std::size_t parallel_from = 8192;

    /// Whether to fill in `TickReport::timings`.
    bool timed = false;

    /// Runs each tick twice, the second time from a reloaded save with a different thread count. A
    /// rule that behaves differently is listed among the failures as `nondeterministic`. Slow.
    bool check_determinism = false;
};

/// Return the logger used when `Options::logger` is empty, and a logger that writes nothing.
std::shared_ptr<spdlog::logger> default_logger();
std::shared_ptr<spdlog::logger> silent_logger();

/// A world, the rules that change it, and a queue of submitted actions. Use a simulation from one
/// thread at a time, and never from inside its own rules.
///
///     takt::Simulation sim{schedule, {.seed = 7}};
///     const auto ann = sim.spawn(Purse{10});
///     sim.submit(ann, Pay{bob, 7});
///     const takt::TickReport& report = sim.tick();
class Simulation {
public:
    /// Simulations built from one schedule share its rules. Throws `Error` if they are invalid.
    explicit Simulation(const Schedule& schedule, Options options = {});
    Simulation(Simulation&& other) noexcept;
    Simulation& operator=(Simulation&& other) noexcept;
    ~Simulation();

    /// Returns the current world. Copy it to keep a snapshot.
    [[nodiscard]] const World& world() const;
    [[nodiscard]] std::uint64_t hash() const { return world().hash(); }

    /// Returns the elapsed time that no fixed step has consumed yet.
    [[nodiscard]] Duration accumulator() const;

    /// Returns `accumulator` as a fraction of a step, from 0 up to 1, for rendering between steps.
    [[nodiscard]] double step_fraction() const;

    /// Queues an action for the next tick, and returns its index in `TickReport::receipts`. Throws
    /// `Error` if no rule translates the action.
    template <detail::Described Action>
    std::size_t submit(Entity actor, const Action& action) {
        const detail::TypeInfo& type = detail::info_of(ValueView::of(action));
        detail::InputQueue& queue = queue_for(type);
        queue.add(actor, type, action);
        return queue.size() - 1;
    }
    std::size_t submit(Entity actor, ValueView action);

    /// Queues an action that has no actor.
    template <class Action>
    std::size_t submit(const Action& action) {
        return submit(Entity{}, action);
    }

    /// Runs every stage. The report is valid until the next tick; copy it to keep it. If memory
    /// runs out, throws `std::bad_alloc`, and the simulation is unusable until `restore` is called.
    const TickReport& tick(Duration elapsed);

    /// Runs a tick whose elapsed time is exactly one fixed step.
    const TickReport& tick();

    /// Commits one update set immediately, as a *host edit*. Invariants and owners check the set,
    /// and handlers get its events. Resolvers and constraints do not see it.
    ///
    ///     const auto edit = sim.edit([&](takt::UpdateSet& set) { set.destroy(ann); });
    template <class Fill>
    [[nodiscard]] EditReport edit(const Fill& fill) {
        return run_edit(&fill, call_fill<Fill>);
    }

    /// Spawns one entity in an edit, with the arguments of `UpdateSet::spawn`. Throws `Error` if
    /// the edit is rejected.
    template <class... Arguments>
    Entity spawn(const Arguments&... arguments) {
        return must_edit([&](UpdateSet& set) { set.spawn(arguments...); }).spawned.front();
    }

    /// Applies one operation in an edit, and returns its result. Throws `Error` if it is rejected.
    template <detail::Described Operation>
    Value apply(const Operation& operation) {
        return must_edit([&](UpdateSet& set) { set.apply(operation); }).result;
    }

    /// Creates or replaces a resource in an edit. Throws `Error` if the edit is rejected.
    template <detail::Described T>
    void set_resource(const T& value) {
        set_resource(ValueView::of(value));
    }
    void set_resource(ValueView value);

    /// Stops or resumes a system's body, or the bodies of a compound system's members. The system's
    /// parts and ownership stay in force.
    void disable(std::string_view system);
    void enable(std::string_view system);

    /// Disables every agent, for example in a fork where a search chooses their moves.
    void disable_agents();

    /// Queues a Lua file, which replaces the script file of the same name or else is added on top
    /// of the rules. The reload applies atomically at the start of the next tick, whose report has
    /// the outcome. The rules must come from `load_script` or `with_scripts`. Throws `Error` if the
    /// file cannot be read. This function, `reload_string` and `reload` may be called from any
    /// thread, even while a tick runs.
    void reload_file(const std::string& path);

    /// Like `reload_file`, from text. If `name` is empty, the script is added under a new name.
    void reload_string(std::string source, std::string name = {});

    /// Queues a C++ reload: `define` gets the current rules, and each rule it registers replaces
    /// the rule of that name. No file can store such a reload, so it is refused while recording.
    ///
    ///     sim.reload([](takt::Schedule& rules) { rules.each("move", takt::Stage::update, run); });
    void reload(std::function<void(Schedule&)> define);

    /// Reloads immediately, between two ticks, and returns the outcome. `check` sees the simulation
    /// as it would be after the reload, and may throw to refuse the reload.
    ReloadReport reload_now(const ReloadRequest& request,
                            const std::function<void(const Simulation&)>& check = {});

    /// Returns the type of this name in the rules or the world, or an empty `Type`. If necessary,
    /// runs the model's set-up on a separate simulation to find the type.
    [[nodiscard]] Type find_type(const std::string& name) const;

    /// Sets the one callback that runs after each accepted edit and each tick. `listener` may read
    /// the simulation, and its exceptions propagate to the caller. A fork has no listener.
    void on_change(std::function<void()> listener);

    /// Returns the current systems, sorted by stage and then in plan order.
    [[nodiscard]] std::vector<PlannedSystem> systems() const;
    [[nodiscard]] std::optional<SystemId> id_for(std::string_view system) const;

    /// Returns the current rules.
    [[nodiscard]] Schedule rules() const;

    /// Returns the rules' model, including any reloads, or null if there is only a schedule.
    [[nodiscard]] std::shared_ptr<const Model> model() const;

    /// Returns a random stream for set-up and other host code, keyed by seed, tick and `name`.
    [[nodiscard]] Rng rng(std::string_view name) const;

    /// Returns an independent simulation with the same rules, world, queue and options. Storage is
    /// shared copy-on-write, so the cost of forking does not depend on the size of the world.
    [[nodiscard]] Simulation fork() const;

    /// Returns a fork with another seed, and so with different random draws from now on.
    [[nodiscard]] Simulation fork(Seed seed) const;

    /// Continues from `world`, with an empty queue. To restore a queue too, assign a fork instead.
    void restore(const World& world);

    /// Returns the world and the queue, as bytes for `Archive::from_bytes`.
    [[nodiscard]] std::string save() const;

    /// Saves the world and the queue to a file, replacing any existing file atomically.
    void save(const std::string& path) const;

    /// Continues from a save, or from a replay after `tick`, by default its last. A replay is rerun
    /// from the preceding keyframe. If this throws `Error`, the simulation is unchanged. A
    /// simulation that has had no reload adopts the reloads in the file; any other keeps its rules.
    void load(const Archive& archive, std::optional<std::uint64_t> tick = {});

    /// Starts recording a replay from the current world. Each tick is written as it ends, so a
    /// crash loses only the running tick. A fork does not record. A recording simulation cannot go
    /// back with `restore`, `load` or a `History`. If a write fails, `tick` throws after the tick
    /// has run. Throws `Error` if another simulation is recording to that file.
    void record(const std::string& path, RecordOptions options = {});

    /// Records to a stream, which must outlive the recording.
    void record(std::ostream& out, RecordOptions options = {});

    /// Ends the replay, with the current world as its last keyframe. Destroying or assigning to the
    /// simulation also ends the replay, but cannot report a failure.
    void stop_recording();

private:
    using State = detail::SimulationState;
    friend State;
    friend State& detail::state_of(const Simulation& sim);

    using FillFunction = void (*)(const void* fill, UpdateSet& set);

    template <class Fill>
    static void call_fill(const void* fill, UpdateSet& set) {
        (*static_cast<const Fill*>(fill))(set);
    }

    template <class Fill>
    const EditReport& must_edit(const Fill& fill) {
        return require_accepted(run_edit(&fill, call_fill<Fill>));
    }

    explicit Simulation(std::unique_ptr<State> state);

    /// Throws `Error` unless such an action can be submitted now.
    [[nodiscard]] detail::InputQueue& queue_for(const detail::TypeInfo& action);
    [[nodiscard]] State& state() const;
    [[nodiscard]] State& state_from_any_thread() const;
    [[nodiscard]] State& state_to_replace() const;
    const EditReport& run_edit(const void* fill, FillFunction call);
    static const EditReport& require_accepted(const EditReport& report);

    std::unique_ptr<State> state_;
};

}  // namespace takt
