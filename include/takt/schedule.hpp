#pragma once

#include <takt/game.hpp>
#include <takt/migration.hpp>
#include <takt/outline.hpp>
#include <takt/scripting.hpp>
#include <takt/systems.hpp>

namespace takt {
class Schedule;

namespace detail {

class Plan;

/// Returns the schedule's plan, which is built once and shared until the schedule changes.
std::shared_ptr<const Plan> plan_of(const Schedule& schedule);
RuleBook& book_of(Schedule& schedule);
const RuleBook& book_of(const Schedule& schedule);

}  // namespace detail

/// What a schedule's rules do with one type, as far as they have declared it.
struct TypeUsage {
    bool is_operation = false;  ///< The type has an acceptor.
    bool is_event = false;      ///< A handler or a system reads the type as an event.
    bool is_accessed = false;   ///< A rule owns the type, or lists it among its reads or writes.
    bool is_guarded = false;    ///< The type has an owner, an invariant or a change filter.

    /// The callback passed to `Schedule::on_init` for the type, if any.
    std::function<void(UpdateSet&, Entity, ValueView)> on_init{};
    bool spawns_on_init = false;  ///< See `Schedule::spawn_on_init`.
};

template <class... System>
Outline plan(const Schedule& base, SourceLocation where = SourceLocation::current());

/// The rules of a simulation. Mistakes that involve several rules, such as a cycle, a duplicate
/// name or a missing dependency, throw when a `Simulation` is built from the schedule.
///
///     takt::Schedule schedule;
///     schedule.each("move", stage, [](Position& p, const Velocity& v) { p.x += v.x; });
///     schedule.invariant("on the map", [](const Position& p) { return p.x < 100; });
class Schedule : public Systems {
public:
    Schedule();
    Schedule(const Schedule& other);
    Schedule(Schedule&& other) noexcept;
    Schedule& operator=(Schedule other) noexcept;
    ~Schedule();

    /// Adds a custom stage after `earlier`, and after any stages already added after `earlier`. The
    /// fixed loop stays contiguous: an `each_tick` stage added inside the loop runs after the loop,
    /// and an `each_step` stage cannot follow a stage that comes after the loop.
    void add_stage_after(const Stage& earlier, Stage stage, Runs runs = Runs::each_tick);

    /// Validates the stage's sets in a fresh seeded order of actors within each priority, so that
    /// low ids and early submissions do not win every contest. Each actor's own order is kept.
    void shuffled(const Stage& stage);

    /// Removes a rule with its parts and members, and invalidates all existing builders. Throws
    /// `Error` if there is no rule of that name.
    void remove(std::string_view rule);

    /// Calls `define`. Each rule that `define` registers replaces the existing rule of that name.
    void redefine(const std::function<void(Schedule&)>& define);

    [[nodiscard]] bool has_rule(std::string_view name) const;

    /// Returns whether some rule was registered in this file, as a `SourceLocation` names it.
    [[nodiscard]] bool has_rules_from(std::string_view file) const;

    /// Sets the length of a fixed step. The default is 16 ms.
    void set_step(Duration step);
    [[nodiscard]] Duration step() const;

    /// Sets the maximum number of fixed steps per tick. The default is 8.
    void set_max_steps(std::uint32_t steps);

    /// Limits how many sets handlers may propose in one stage. The default is 4,000,000.
    void set_cascade_budget(std::size_t sets);

    /// Registers types that a save may hold. Loading looks up each stored type by name among these
    /// types, the types that any rule takes, declares or owns, and the types that the simulation or
    /// its model's set-up has used.
    template <class... T>
    void register_types() {
        register_types({type_of<T>()...});
    }
    void register_types(const std::vector<Type>& types);

    /// Another name for `register_types`.
    template <class... T>
    void stores() {
        register_types<T...>();
    }

    /// Registers the type, and returns a `Migration` to declare how it differed in older saves.
    template <class T>
    Migration migrate() {
        return migrate(type_of<T>());
    }
    Migration migrate(const Type& type);

    /// Lets loading discard the rows of a removed type called `name`, or the saved state of a
    /// system called `name` that can no longer be used.
    void forget(std::string name);

    /// Lets players and files submit these operations, and agents return them, as actions.
    template <class... Operation>
    void allow(SourceLocation where = SourceLocation::current()) {
        (translate({"submit " + type_of<Operation>().name(), where},
                   detail::PassThroughTranslator<Operation>{})
             .template writes<Operation>(),
         ...);
    }

    /// Sets how a population file adds a component `T` whose owner would not let the host insert
    /// it. `give` is `void(UpdateSet&, Entity, const T&)`, and applies the owner's operations.
    template <class T, class F>
    void on_init(F give) {
        on_init(type_of<T>(), [give](UpdateSet& set, Entity entity, ValueView row) {
            give(set, entity, row.as<T>());
        });
    }
    void on_init(const Type& type, std::function<void(UpdateSet&, Entity, ValueView)> give);

    /// Lets a population file of this type spawn the entities that its fields name, as an edge list
    /// does. Without this, only the model's `on_new_name` can supply an unknown name.
    void spawn_on_init(const Type& type);

    /// Returns the builder that declares secrets, players and the other properties of a game.
    Game game() { return Game{book()}; }

    /// Returns the types that can be submitted as actions, sorted by name.
    [[nodiscard]] std::vector<Type> actions() const;

    /// Returns the types that the rules name, and the types nested in them, sorted by name. `types`
    /// and `usage_of` throw `Error` if the schedule is invalid.
    [[nodiscard]] std::vector<Type> types() const;
    [[nodiscard]] TypeUsage usage_of(const Type& type) const;

    /// Returns the scripts that these rules were built from, which are empty for rules in C++.
    [[nodiscard]] const Scripting& scripting() const;
    void set_scripting(Scripting scripting);

    /// Returns the order of stages and systems. Cycles are listed; other mistakes throw `Error`.
    [[nodiscard]] Outline outline() const;

    /// Returns the pairs of systems that access one type in one stage, unless both only read it,
    /// sorted by stage, plan order and key. Throws `Error` if the schedule is invalid.
    [[nodiscard]] std::vector<Conflict> conflicts() const;

private:
    friend detail::RuleBook& detail::book_of(Schedule& schedule);
    friend const detail::RuleBook& detail::book_of(const Schedule& schedule);
    template <class... System>
    friend Outline plan(const Schedule& base, SourceLocation where);

    void construct_nothing();

    std::unique_ptr<detail::RuleBook> owned_book_;
};

/// Returns the outline of `base` with these system classes added, without constructing any of them.
/// Each class needs a static `configure`. Custom stages come from `base`.
///
///     const takt::Outline order = takt::plan<Steer, Move, Collide>();
///     order.at("move").position;
template <class... System>
Outline plan(const Schedule& base, [[maybe_unused]] SourceLocation where) {
    static_assert((detail::PlannedByType<System> && ...),
                  "takt::plan constructs no system, so configure must be static, as must the "
                  "execute of a compound system");
    Schedule schedule = base;
    schedule.construct_nothing();
    (schedule.add_class<System>(nullptr, where), ...);
    return schedule.outline();
}

template <class... System>
Outline plan(SourceLocation where = SourceLocation::current()) {
    return plan<System...>(Schedule{}, where);
}

}  // namespace takt
