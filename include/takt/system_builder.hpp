#pragma once

#include <takt/rules.hpp>

namespace takt {

/// Configures one system or agent, and registers the rules that are its *parts*. This handle is
/// valid until its schedule is moved or assigned to. An option that does not apply to the system's
/// kind is refused when a simulation is built.
///
///     auto ledger = schedule.system("ledger").owns<Purse>();
///     ledger.accept("transfer", transfer);
class SystemBuilder : public Rules {
public:
    /// Names a system that is a class. Call this in the class's `configure`.
    SystemBuilder name(RuleName name);

    /// Declares the system's name in older saves, so that its unseen events, unseen changes and
    /// disabled state are loaded.
    SystemBuilder formerly(std::string name);

    /// Sets the stage. A class defaults to its compound system's stage, or else `Stage::update`.
    SystemBuilder stage(Stage stage);

    /// Orders this system before or after another system of its stage, or all members of a compound
    /// system. If the earlier system fails, the later system is skipped.
    SystemBuilder before(std::string other);
    SystemBuilder after(std::string other);

    /// Sets the priority of the sets that the system proposes.
    SystemBuilder priority(std::int32_t priority);

    /// Declares the components, resources and tables that the system accesses beyond its
    /// parameters. After any such call, even `reads<>()`, undeclared access throws. Writing
    /// includes reading. To apply an operation, list its type in `writes`; to destroy entities,
    /// list `Entity`.
    template <class... T>
    SystemBuilder reads() {
        return reads({type_of<T>()...});
    }
    template <class... T>
    SystemBuilder writes() {
        return writes({type_of<T>()...});
    }
    SystemBuilder reads(const std::vector<Type>& types);
    SystemBuilder writes(const std::vector<Type>& types);

    /// Runs the system only if `condition` is true of the snapshot. `condition` can take resources
    /// as `const T&` or `const T*`, `Context&` and `Need`. Its reads count as the system's access.
    template <class F>
    SystemBuilder when(F condition) {
        return attach<Kinds::condition>(std::move(condition));
    }

    /// Runs the system in ticks `period`, 2 * `period` and so on or, with an `offset` below the
    /// period, in ticks `offset`, `period` + `offset` and so on. In the fixed loop, counts steps.
    SystemBuilder every(std::int64_t period, std::int64_t offset = 0);

    /// Narrows a query to entities that have all these components, or none of them.
    template <class... T>
    SystemBuilder with() {
        return with({type_of<T>()...});
    }
    template <class... T>
    SystemBuilder without() {
        return without({type_of<T>()...});
    }
    SystemBuilder with(const std::vector<Type>& components);
    SystemBuilder without(const std::vector<Type>& components);

    /// Narrows a query to entities where any of these rows was added, changed or removed since the
    /// system last completed. With several filters, an entity must match at least one.
    template <class... T>
    SystemBuilder changed() {
        return changed({type_of<T>()...});
    }
    SystemBuilder changed(const std::vector<Type>& components);

    /// Like `changed`, but only for additions or only for removals. A query that watches removals
    /// and requires no component also visits destroyed entities.
    template <class... T>
    SystemBuilder added() {
        return added({type_of<T>()...});
    }
    template <class... T>
    SystemBuilder removed() {
        return removed({type_of<T>()...});
    }
    SystemBuilder added(const std::vector<Type>& components);
    SystemBuilder removed(const std::vector<Type>& components);

    // Rules over run-time types use the functions below to declare what a typed signature shows.

    /// Let the rule call `Context::events` for these events, and `Context::given` for this type.
    SystemBuilder reads_events(const std::vector<Type>& events);
    SystemBuilder given(const Type& type);

    /// Makes a query an agent, which may call `Context::act` with these action types or, if no list
    /// is passed, with any action.
    SystemBuilder acts(const std::optional<std::vector<Type>>& actions = {});

    /// Lets an agent call `Context::receipts`.
    SystemBuilder reads_receipts();

    /// `parallel` spreads a query over threads however small the world is, in tasks of 512 indices.
    /// `serial` keeps the query on one thread, in index order. Neither changes a result.
    SystemBuilder parallel();
    SystemBuilder serial();

    /// Sets a chunked system's task count: a number, or a callable that takes the parameters of a
    /// `when` condition and returns the count for each run. A count of 0 skips the system.
    template <class Count>
    SystemBuilder tasks(Count count) {
        if constexpr (std::is_integral_v<Count>) {
            return fix_tasks(detail::saturated(count));
        } else {
            return attach<Kinds::task_count>(std::move(count));
        }
    }

    /// Combines what a chunked system's tasks return, in task order, starting from `initial`. Then
    /// `finish`, `void(const T& total, Context&)`, may propose.
    template <class T, class Combine, class Finish>
    SystemBuilder reduce(T initial, Combine combine, Finish finish) {
        return attach(
            detail::make_reducer(std::move(initial), std::move(combine), std::move(finish)));
    }

    /// Adds a step to a pipeline: `void(std::span<Item>)`, run for each batch in parallel once the
    /// previous step has ended. A `std::span<const Item>` parameter receives all items, as the
    /// previous step left them.
    template <class F>
    SystemBuilder step(F body) {
        return attach<Kinds::step>(std::move(body));
    }

    /// Sets a pipeline's last step, `void(const Item&, Entity, Context&)`, which proposes per item.
    template <class F>
    SystemBuilder scatter(F body) {
        return attach<Kinds::scatter>(std::move(body));
    }

    /// Sets the number of items in each pipeline batch except the last. The default is 1,024.
    SystemBuilder batch_size(std::int64_t items);

    /// Makes this system the owner of the component, resource or table `T`. Only the system, its
    /// parts and its members may then change, create or remove rows of `T`.
    template <class T>
    SystemBuilder owns() {
        return owns(type_of<T>());
    }
    SystemBuilder owns(const Type& type);

    /// Like `owns<T>()`, but anyone else, including the host, may create or remove a row if `gate`
    /// allows it: `bool(const RowRequest&, const Row&)`.
    template <class T, class F>
    SystemBuilder owns(F gate, SourceLocation where = SourceLocation::current()) {
        return owns(type_of<T>(), std::move(gate), where);
    }
    template <class F>
    SystemBuilder owns(const Type& type, F gate, SourceLocation where = SourceLocation::current()) {
        add_rule<Kinds::gate>({"owner of " + type.name(), where}, type, std::move(gate));
        return owns(type);
    }

private:
    friend class Systems;

    SystemBuilder(detail::RuleBook& book, detail::RuleId system) : Rules{&book, system} {}

    template <Kinds K, class F>
    SystemBuilder attach(F body) {
        detail::Rule part;
        detail::set_callable<K>(part, std::move(body));
        return attach(std::move(part));
    }

    SystemBuilder attach(detail::Rule&& part);
    SystemBuilder fix_tasks(std::int64_t count);
    SystemBuilder narrow(const std::vector<Type>& components, detail::Presence presence);
    SystemBuilder watch(const std::vector<Type>& components, detail::Watch changes);
};

}  // namespace takt
