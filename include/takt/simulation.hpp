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
    stop,     ///< Throws `Error`, with world and queue as they were before the tick.
};

/// How a simulation is run. Only `seed` and `on_failure` can change a result.
struct Options {
    Seed seed{};

    /// The most threads that a tick uses. 0 means one for each core.
    unsigned threads = 0;

    OnFailure on_failure = OnFailure::isolate;

    /// Where failures are logged. By default, standard error.
    std::shared_ptr<spdlog::logger> logger{};

    /// A world with fewer entities than this wakes threads only for systems that ask for them.
    std::size_t parallel_from = 8192;

    /// Whether to fill in `TickReport::timings`.
    bool timed = false;

    /// Runs each tick twice, the second time from a reloaded save on another number of threads. A
    /// rule that does something else is listed among the failures, as `nondeterministic`. It is
    /// slow.
    bool check_determinism = false;
};

/// A world, the rules that change it, and a queue of submitted actions. Use one from one thread at
/// a time, and never from inside its own rules.
///
///     takt::Simulation sim{schedule, {.seed = 7}};
///     const auto ann = sim.spawn(Purse{10});
///     sim.submit(ann, Pay{bob, 7});
///     const takt::TickReport& report = sim.tick();
class Simulation {
public:
    /// Simulations built from one schedule share its rules. Throws `Error` if they are unsound.
    explicit Simulation(const Schedule& schedule, Options options = {});
    Simulation(Simulation&& other) noexcept;
    Simulation& operator=(Simulation&& other) noexcept;
    ~Simulation();

    /// The current world. Copy it to keep a snapshot.
    [[nodiscard]] const World& world() const;
    [[nodiscard]] std::uint64_t hash() const { return world().hash(); }

    /// The elapsed time that no fixed step has used yet.
    [[nodiscard]] Duration accumulator() const;

    /// The same as a fraction of a step, from 0 up to 1, for drawing between two steps.
    [[nodiscard]] double step_fraction() const;

    /// Queues an action for the next tick, and gives the position of its receipt. Throws `Error` if
    /// no rule translates it.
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

    /// Runs every stage. The report is good until the next tick; copy it to keep it. If memory runs
    /// out, throws `std::bad_alloc` and refuses to go on until `restore` is called.
    const TickReport& tick(Duration elapsed);

    /// A tick of exactly one fixed step.
    const TickReport& tick();

    /// Commits one update set at once. Invariants and owners check it, and handlers get its events;
    /// resolvers and constraints do not see it.
    ///
    ///     const auto edit = sim.edit([&](takt::UpdateSet& set) { set.destroy(ann); });
    template <class Fill>
    [[nodiscard]] EditReport edit(const Fill& fill) {
        return run_edit(&fill, call_fill<Fill>);
    }

    /// An edit that spawns one entity, with the arguments of `UpdateSet::spawn`. Throws `Error` if
    /// it is rejected.
    template <class... Arguments>
    Entity spawn(const Arguments&... arguments) {
        return must_edit([&](UpdateSet& set) { set.spawn(arguments...); }).spawned.front();
    }

    /// An edit that applies one operation, and gives its result. Throws `Error` if it is rejected.
    template <detail::Described Operation>
    Value apply(const Operation& operation) {
        return must_edit([&](UpdateSet& set) { set.apply(operation); }).result;
    }

    /// An edit that creates or replaces a resource. Throws `Error` if it is rejected.
    template <detail::Described T>
    void set_resource(const T& value) {
        set_resource(ValueView::of(value));
    }
    void set_resource(ValueView value);

    /// Stops or resumes a system's body, or those of a compound system's members. Its parts and its
    /// ownership stay in force.
    void disable(std::string_view system);
    void enable(std::string_view system);

    /// Disables every agent, as for a fork in which a search makes their moves.
    void disable_agents();

    /// Queues a Lua file, to take the place of the script's file of that name or else to go on top
    /// of the rules. It applies whole or not at all at the start of the next tick, whose report
    /// says which. The rules must come from `load_script` or `with_scripts`. Throws `Error` if the
    /// file cannot be read. These three may be called from any thread, also while a tick runs.
    void reload_file(const std::string& path);

    /// The same from text. With no name it goes on top, under a new one.
    void reload_string(std::string source, std::string name = {});

    /// The same in C++: `define` gets the present rules, and each that it registers replaces the
    /// one of that name. No file can hold it, so it is refused while recording.
    ///
    ///     sim.reload([](takt::Schedule& rules) { rules.each("move", takt::Stage::update, run); });
    void reload(std::function<void(Schedule&)> define);

    /// The systems in force, by stage and then in plan order.
    [[nodiscard]] std::vector<PlannedSystem> systems() const;
    [[nodiscard]] std::optional<SystemId> id_for(std::string_view system) const;

    /// The rules in force.
    [[nodiscard]] Schedule rules() const;

    /// The model that they are of, as reloads have left it. Null for a bare schedule.
    [[nodiscard]] std::shared_ptr<const Model> model() const;

    /// A random stream for set-up and other host code, keyed by the seed, the tick and `name`.
    [[nodiscard]] Rng rng(std::string_view name) const;

    /// An independent simulation with the same rules, world, queue and options. It shares storage,
    /// so its cost does not depend on the size of the world.
    [[nodiscard]] Simulation fork() const;

    /// The same with another seed, and so with other draws from now on.
    [[nodiscard]] Simulation fork(Seed seed) const;

    /// Goes on from `world`, with an empty queue. To get a queue back too, assign a fork.
    void restore(const World& world);

    /// The world and the queue, as bytes for `Archive::from_bytes`.
    [[nodiscard]] std::string save() const;

    /// The same in a file, which replaces any old one whole or not at all.
    void save(const std::string& path) const;

    /// Goes on from a save, or from a replay after `tick`, by default its last. That is worked out
    /// from the keyframe before it. If this throws `Error`, the simulation is as it was.
    /// One that has had no reload takes on those that the file holds; any other keeps its rules.
    void load(const Archive& archive, std::optional<std::uint64_t> tick = {});

    /// Starts a replay, with the present world. Each tick is written as it ends, so a crash loses
    /// only the one that was running. A fork does not record, and while this does, it cannot go
    /// back with `restore`, `load` or a `History`. If a write fails, `tick` throws after it has
    /// run. Throws `Error` if another simulation is recording to that file.
    void record(const std::string& path, RecordOptions options = {});

    /// The same to a stream, which must outlive the recording.
    void record(std::ostream& out, RecordOptions options = {});

    /// Ends the replay, with the present world as its last keyframe. Destroying or assigning to the
    /// simulation does so too, but cannot report a failure.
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
