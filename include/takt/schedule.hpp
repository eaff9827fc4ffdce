#pragma once

#include <takt/rules.hpp>

namespace takt {

/// Shapes one system or agent, and registers rules that are part of it. Good for as long as its
/// schedule is not moved or copied over.
///
///     auto ledger = schedule.system("ledger").owns<Purse>();
///     ledger.accept("transfer", transfer);
class SystemBuilder : public Rules {
public:
    SystemBuilder name(RuleName name);

    /// A class starts in `Stage::update`.
    SystemBuilder stage(Stage stage);

    /// Puts it before or after another system of its stage. If the earlier one fails, the later one
    /// is skipped.
    SystemBuilder before(std::string other);
    SystemBuilder after(std::string other);

    /// The priority of the sets that it proposes.
    SystemBuilder priority(std::int32_t priority);

    /// From now on only this system and its parts change, create or remove rows of the component,
    /// resource or table `T`.
    template <class T>
    SystemBuilder owns() {
        return owns(type_of<T>());
    }
    SystemBuilder owns(const Type& type);

    /// As above, but anyone else, the host included, may create or remove a row that `gate` allows:
    /// `bool(const RowRequest&, const Row&)`.
    template <class T, class F>
    SystemBuilder owns(F gate, SourceLocation where = SourceLocation::current()) {
        return owns(type_of<T>(), std::move(gate), where);
    }
    template <class F>
    SystemBuilder owns(const Type& type, F gate, SourceLocation where = SourceLocation::current()) {
        add_rule<Kinds::gate>({"owner of " + type.name(), where}, type, std::move(gate));
        return owns(type);
    }

    /// For the engine.
    SystemBuilder(detail::RuleBook& book, detail::RuleId system) : Rules{&book, system} {}
};

/// The components of an `each` over run-time types.
struct Query {
    std::vector<Type> rewrites{};
    std::vector<Type> reads{};
};

/// The rules of a simulation. Mistakes that only show in the whole, such as a cycle, a name used
/// twice or a missing dependency, throw when a `Simulation` is built from it.
///
///     takt::Schedule schedule;
///     schedule.each("move", stage, [](Position& p, const Velocity& v) { p.x += v.x; });
///     schedule.invariant("on the map", [](const Position& p) { return p.x < 100; });
class Schedule : public Rules {
public:
    Schedule();
    Schedule(const Schedule& other);
    Schedule(Schedule&& other) noexcept;
    Schedule& operator=(Schedule other) noexcept;
    ~Schedule();

    /// A system that runs once in its stage. It can take `Context&`, `Need` and `Events`.
    template <class F>
    SystemBuilder system(RuleName name, Stage stage, F body) {
        static_assert(detail::ParametersOf<F>::count(detail::Takes::data) == 0,
                      "a system that takes components runs per entity: register it with each");
        return add_system<Kinds::system>(std::move(name), std::move(stage), std::move(body));
    }

    /// A system that never runs, and exists to own rows and have parts.
    SystemBuilder system(RuleName name);

    /// A system that runs for each entity that has all the components it takes. It edits a private
    /// copy of each `T&`, and reads each `const T&` from the snapshot. It can also take `Entity`,
    /// `Context&`, `Need`, `Given` and `Events`.
    template <class F>
    SystemBuilder each(RuleName name, Stage stage, F body) {
        static_assert(detail::ParametersOf<F>::count(detail::Takes::data) != 0,
                      "each needs at least one component: for a rule that runs once, use system");
        return add_system<Kinds::system>(std::move(name), std::move(stage), std::move(body));
    }

    /// The same over run-time types.
    SystemBuilder each(RuleName name, Stage stage, const Query& query,
                       std::function<void(Context&, std::span<const ValueRef> rewrites,
                                          std::span<const ValueView> reads)>
                           body);

    /// As `each`, and it returns an action, or an optional, variant or vector of them. Its `T&` are
    /// its memory, which is kept even if its actions fail. It can also take `Receipts`.
    template <class F>
    SystemBuilder agent(RuleName name, Stage stage, F body) {
        return add_system<Kinds::agent>(std::move(name), std::move(stage), std::move(body));
    }

    /// A system that is a class, which others can `Need`. Its `configure(SystemBuilder&)` must name
    /// it. A const `execute`, if it has one, is its body, as for `system`, `each` or `agent`.
    ///
    ///     struct Market : Prices {
    ///         void configure(takt::SystemBuilder& builder) { builder.name("market"); }
    ///         void execute(takt::Context& ctx) const;
    ///     };
    ///     schedule.add(Market{});
    template <class System>
    SystemBuilder add(System system, SourceLocation where = SourceLocation::current()) {
        const auto object = std::make_shared<System>(std::move(system));
        detail::Rule rule;
        rule.kind = Kinds::system;
        rule.object = object;
        rule.throw_object = detail::throw_pointer<System>;
        if constexpr (requires { &System::execute; }) {
            using Execute = decltype(detail::deduce_signature(&System::execute));
            static_assert(Execute::is_const,
                          "Takt calls rules as const, so execute must be const: keep its state in "
                          "a component or a resource, where it is saved, forked and hashed");
            constexpr bool acts = !std::is_void_v<typename Execute::Result>;
            detail::set_callable<acts ? Kinds::agent : Kinds::system>(
                rule, detail::execute_of(object.get(), typename Execute::Parameters{}));
        }
        SystemBuilder builder{book(), enter({"", where}, {}, std::move(rule))};
        object->configure(builder);
        return builder;
    }

    /// Validates the stage's sets in a fresh seeded order of actors within each priority, so that
    /// low ids and early submissions do not win every contest. Each actor's own order is kept.
    void shuffled(const Stage& stage);

    /// The length of a fixed step. The default is 16 ms.
    void set_step(Duration step);

    /// The most fixed steps that one tick runs. The default is 8.
    void set_max_steps(std::uint32_t steps);

    /// The most sets that handlers may propose in one stage. The default is 4,000,000.
    void set_cascade_budget(std::size_t sets);

    /// The types that can be submitted, by name.
    [[nodiscard]] std::vector<Type> actions() const;

    /// For the engine. Built once, and shared until the schedule changes.
    [[nodiscard]] std::shared_ptr<const detail::Plan> plan() const;

private:
    template <Kinds K, class F>
    SystemBuilder add_system(RuleName name, Stage stage, F body) {
        detail::Rule rule;
        rule.stage = std::move(stage);
        detail::set_callable<K>(rule, std::move(body));
        return {book(), enter(std::move(name), {}, std::move(rule))};
    }

    std::unique_ptr<detail::RuleBook> owned_book_;
};

}  // namespace takt
