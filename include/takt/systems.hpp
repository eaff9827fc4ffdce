#pragma once

#include <takt/detail/system_class.hpp>
#include <takt/query.hpp>
#include <takt/system_builder.hpp>

namespace takt {

/// Registers systems: in a `Schedule`, or as the members of a compound system.
///
///     schedule.compound("physics", [](takt::Systems& members) {
///         members.each("fall", takt::Stage::fixed, fall);
///         members.each("move", takt::Stage::fixed, move);
///     });
class Systems : public Rules {
public:
    /// Adds a callback: a system that runs once in its stage. It can take `Context&`, `Need` and
    /// `Events`.
    template <class F>
    SystemBuilder system(const RuleName& name, const Stage& stage, F body) {
        static_assert(detail::ParametersOf<F>::count(detail::ParameterKind::data) == 0,
                      "a system that takes components runs per entity: register it with each");
        return add_system(name, stage, detail::make_system<SystemKind::callback>(std::move(body)));
    }

    /// Adds a system that never runs, and exists only to own rows and have parts.
    SystemBuilder system(RuleName name);

    /// Adds a query: a system that runs for each entity with all the components that `body` takes.
    /// Each `T&` is a private copy to edit, and each `const T&` is read from the snapshot. `T*` and
    /// `const T*` are optional. `body` can also take `Entity`, `Context&`, `Change`, `Need`,
    /// `Given` and `Events`.
    template <class F>
    SystemBuilder each(const RuleName& name, const Stage& stage, F body) {
        return add_system(name, stage, detail::make_system<SystemKind::query>(std::move(body)));
    }

    /// Adds a query over run-time types.
    SystemBuilder each(RuleName name, Stage stage, const Query& query,
                       std::function<void(Context&, std::span<const ValueRef> rewrites,
                                          std::span<const ValueView> reads)>
                           body);

    /// Like `each` over run-time types, but called once per batch, for languages with slow calls.
    SystemBuilder each_batch(RuleName name, Stage stage, const Query& query,
                             std::function<void(Context&, QueryBatch&)> body);

    /// Like `each`, but `body` returns an action, or an optional, variant or vector of actions. Its
    /// `T&` are the agent's memory, which is kept even if the actions fail. It can take `Receipts`.
    template <class F>
    SystemBuilder agent(const RuleName& name, const Stage& stage, F body) {
        return add_system(name, stage,
                          detail::make_system<SystemKind::query, Kinds::agent>(std::move(body)));
    }

    /// Adds a system for work that is not per entity, split into `SystemBuilder::tasks` parallel
    /// tasks. `task` can take `Task`, `Slice`, `Context&`, `Need` and `Events`, and can return a
    /// value for `reduce`.
    template <class F>
    SystemBuilder chunked(const RuleName& name, const Stage& stage, F task) {
        return add_system(name, stage, detail::make_system<SystemKind::chunked>(std::move(task)));
    }

    /// Adds a query whose `gather` returns an item, of any type, for each entity. The items are
    /// stored in one array, which each `SystemBuilder::step` and then the `scatter` work on.
    template <class F>
    SystemBuilder pipeline(const RuleName& name, const Stage& stage, F gather) {
        return add_system(name, stage,
                          detail::make_system<SystemKind::pipeline>(std::move(gather)));
    }

    /// Adds a group of systems, which `add_members` registers immediately. The group's orderings,
    /// conditions, `every`, priority, declared access and disabled state apply to every member.
    SystemBuilder compound(RuleName name, const std::function<void(Systems&)>& add_members);

    /// Adds a system that is a class, which other rules can `Need`. `configure(SystemBuilder&)`
    /// must name the system. A const or static `execute` is the body, and determines the kind:
    ///
    /// - a query if it takes components or `Entity`, and an agent if it also returns actions;
    /// - chunked if it takes `Task` or `Slice`;
    /// - a pipeline's first step if the class also has `gather` and `scatter`;
    /// - compound if it takes `Systems&`;
    /// - otherwise a callback.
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

    /// Adds a default-constructed `System`. Within `takt::plan`, no object is constructed.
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

    /// If `object` is null, only static functions are called.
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
