#pragma once

#include <takt/game.hpp>
#include <takt/migration.hpp>
#include <takt/outline.hpp>
#include <takt/systems.hpp>

namespace takt {
class Schedule;

namespace detail {

class Plan;

/// Built once, and shared until the schedule changes.
std::shared_ptr<const Plan> plan_of(const Schedule& schedule);
RuleBook& book_of(Schedule& schedule);
const RuleBook& book_of(const Schedule& schedule);

}  // namespace detail

template <class... System>
Outline plan(const Schedule& base, SourceLocation where = SourceLocation::current());

/// The rules of a simulation. Mistakes that only show in the whole, such as a cycle, a name used
/// twice or a missing dependency, throw when a `Simulation` is built from it.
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

    /// Adds a stage of your own after `earlier`, and after the stages that were added to that one
    /// before. The fixed loop stays in one piece: a stage that runs `each_tick` waits for its end,
    /// and one that runs `each_step` cannot follow a stage that comes after it.
    void add_stage_after(const Stage& earlier, Stage stage, Runs runs = Runs::each_tick);

    /// Validates the stage's sets in a fresh seeded order of actors within each priority, so that
    /// low ids and early submissions do not win every contest. Each actor's own order is kept.
    void shuffled(const Stage& stage);

    /// Takes out a rule, with its parts and members. Builders that were given out before are no
    /// longer good. Throws `Error` if there is none of that name.
    void remove(std::string_view rule);

    /// The length of a fixed step. The default is 16 ms.
    void set_step(Duration step);

    /// The most fixed steps that one tick runs. The default is 8.
    void set_max_steps(std::uint32_t steps);

    /// The most sets that handlers may propose in one stage. The default is 4,000,000.
    void set_cascade_budget(std::size_t sets);

    /// Names types that a save may hold. Loading finds a type by its name among these, those that
    /// any rule takes, declares or owns, and those that the simulation or its model's set-up has
    /// used.
    template <class... T>
    void stores() {
        (migrate<T>(), ...);
    }

    /// As `stores`, and says how the type differed in older saves.
    template <class T>
    Migration migrate() {
        return migrate(type_of<T>());
    }
    Migration migrate(const Type& type);

    /// Lets loading throw away the rows of a type that no longer exists, or what was kept for a
    /// system of that name that it can no longer use.
    void forget(std::string name);

    /// Lets players and files submit these operations, and agents return them, as actions.
    template <class... Operation>
    void allow(SourceLocation where = SourceLocation::current()) {
        (translate({"submit " + type_of<Operation>().name(), where}, detail::HandOver<Operation>{})
             .template writes<Operation>(),
         ...);
    }

    /// Says how a population file gives an entity a component `T` that its owner would not let the
    /// host insert: `void(UpdateSet&, Entity, const T&)`, which applies the owner's operations.
    template <class T, class F>
    void on_init(F give) {
        on_init(type_of<T>(), [give](UpdateSet& set, Entity entity, ValueView row) {
            give(set, entity, row.as<T>());
        });
    }
    void on_init(const Type& type, std::function<void(UpdateSet&, Entity, ValueView)> give);

    /// Declares secrets, and the rest that makes these rules a game.
    Game game() { return Game{book()}; }

    /// The types that can be submitted, by name.
    [[nodiscard]] std::vector<Type> actions() const;

    /// The order of stages and systems. A cycle is listed in it; other mistakes throw `Error`.
    [[nodiscard]] Outline outline() const;

    /// The pairs of systems that touch one type in one stage, not both only reading it: by stage,
    /// then in plan order, then by key. Throws `Error` if the schedule is unsound.
    [[nodiscard]] std::vector<Conflict> conflicts() const;

private:
    friend detail::RuleBook& detail::book_of(Schedule& schedule);
    friend const detail::RuleBook& detail::book_of(const Schedule& schedule);
    template <class... System>
    friend Outline plan(const Schedule& base, SourceLocation where);

    void construct_nothing();

    std::unique_ptr<detail::RuleBook> owned_book_;
};

/// The outline of `base` with these classes added, from their types alone: none is constructed.
/// Each needs a static `configure`. Stages of your own come from `base`.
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
