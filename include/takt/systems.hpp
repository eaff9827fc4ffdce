#pragma once

#include <takt/detail/system_class.hpp>
#include <takt/system_builder.hpp>

namespace takt {

/// The components of an `each` over run-time types. An optional one comes after the others of its
/// list, and is empty where the entity has none.
struct Query {
    std::vector<Type> rewrites{};
    std::vector<Type> reads{};
    std::vector<Type> optional_rewrites{};
    std::vector<Type> optional_reads{};
};

/// Registers systems: in a `Schedule`, or as the members of a compound system.
///
///     schedule.compound("physics", [](takt::Systems& members) {
///         members.each("fall", takt::Stage::fixed, fall);
///         members.each("move", takt::Stage::fixed, move);
///     });
class Systems : public Rules {
public:
    /// A callback: a system that runs once in its stage. It can take `Context&`, `Need` and
    /// `Events`.
    template <class F>
    SystemBuilder system(const RuleName& name, const Stage& stage, F body) {
        static_assert(detail::ParametersOf<F>::count(detail::Takes::data) == 0,
                      "a system that takes components runs per entity: register it with each");
        return add_system(name, stage, detail::make_system<SystemKind::callback>(std::move(body)));
    }

    /// A system that never runs, and exists to own rows and have parts.
    SystemBuilder system(RuleName name);

    /// A query: a system that runs for each entity that has all the components it takes. It edits a
    /// private copy of each `T&`, and reads each `const T&` from the snapshot. `T*` and `const T*`
    /// are optional. It can also take `Entity`, `Context&`, `Change`, `Need`, `Given` and `Events`.
    template <class F>
    SystemBuilder each(const RuleName& name, const Stage& stage, F body) {
        return add_system(name, stage, detail::make_system<SystemKind::query>(std::move(body)));
    }

    /// The same over run-time types.
    SystemBuilder each(RuleName name, Stage stage, const Query& query,
                       std::function<void(Context&, std::span<const ValueRef> rewrites,
                                          std::span<const ValueView> reads)>
                           body);

    /// As `each`, and it returns an action, or an optional, variant or vector of them. Its `T&` are
    /// its memory, which is kept even if its actions fail. It can also take `Receipts`.
    template <class F>
    SystemBuilder agent(const RuleName& name, const Stage& stage, F body) {
        return add_system(name, stage,
                          detail::make_system<SystemKind::query, Kinds::agent>(std::move(body)));
    }

    /// Work that is not about entities, in as many parallel tasks as `SystemBuilder::tasks` says.
    /// Each can take `Task`, `Slice`, `Context&`, `Need` and `Events`, and return a value to
    /// `reduce`.
    template <class F>
    SystemBuilder chunked(const RuleName& name, const Stage& stage, F task) {
        return add_system(name, stage, detail::make_system<SystemKind::chunked>(std::move(task)));
    }

    /// A query whose `gather` returns an item, of any type, for each entity. The items lie in one
    /// array, for each `SystemBuilder::step` and then the `scatter` to work on.
    template <class F>
    SystemBuilder pipeline(const RuleName& name, const Stage& stage, F gather) {
        return add_system(name, stage,
                          detail::make_system<SystemKind::pipeline>(std::move(gather)));
    }

    /// A group of systems, which `add_members` registers at once. Its orderings, conditions,
    /// `every`, priority, declared access and being disabled hold for each of them.
    SystemBuilder compound(RuleName name, const std::function<void(Systems&)>& add_members);

    /// A system that is a class, which others can `Need`. Its `configure(SystemBuilder&)` must name
    /// it. A const or static `execute` is its body, and gives its kind:
    ///
    /// - a query if it takes components or `Entity`, and an agent if it also returns actions;
    /// - chunked if it takes `Task` or `Slice`;
    /// - a pipeline's first step if the class also has `gather` and `scatter`;
    /// - compound if it takes `Systems&`;
    /// - else a callback.
    ///
    ///     struct Market : Prices {
    ///         static void configure(takt::SystemBuilder& builder) { builder.name("market"); }
    ///         void execute(takt::Context& ctx) const;
    ///     };
    ///     schedule.add(Market{});
    template <class System>
    SystemBuilder add(System system, SourceLocation where = SourceLocation::current()) {
        return add_class(std::make_shared<System>(std::move(system)), where);
    }

    /// The same with a default `System`, which `takt::plan` does not construct.
    template <class System>
    SystemBuilder add(SourceLocation where = SourceLocation::current()) {
        if (!types_only()) {
            return add_class(std::make_shared<System>(), where);
        }
        if constexpr (!detail::PlannedByType<System>) {
            throw_needs_object(detail::class_id<System>);
        }
        return add_class<System>(nullptr, where);
    }

protected:
    Systems(detail::RuleBook* book, detail::RuleId group) : Rules{book, group} {}

    /// With no object, only static functions are called.
    template <class System>
    SystemBuilder add_class(const std::shared_ptr<System>& object, SourceLocation where) {
        detail::Rule rule = detail::system_of<System>(object.get());
        rule.object = object;
        rule.throw_object = detail::throw_pointer<System>;
        const detail::RuleId id = enter_system({"", where}, std::move(rule));
        SystemBuilder builder{book(), id};
        if constexpr (detail::PipelineClass<System>) {
            builder.step(detail::bound<&System::execute>(object.get()));
            builder.scatter(detail::bound<&System::scatter>(object.get()));
        }
        if constexpr (detail::is_static<decltype(&System::configure)>) {
            System::configure(builder);
        } else {
            object->configure(builder);
        }
        if constexpr (detail::CompoundClass<System>) {
            Systems members{&book(), id};
            detail::bound<&System::execute>(object.get())(members);
        }
        return builder;
    }

private:
    SystemBuilder add_system(RuleName name, Stage stage, detail::Rule&& rule);
    detail::RuleId enter_system(RuleName name, detail::Rule&& rule);
    [[nodiscard]] bool types_only() const;
    [[noreturn]] static void throw_needs_object(const detail::ClassId& system);
};

}  // namespace takt
