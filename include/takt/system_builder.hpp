#pragma once

#include <takt/rules.hpp>

namespace takt {

/// Shapes one system or agent, and registers rules that are part of it. Good for as long as its
/// schedule is not moved or copied over. An option that its kind of system does not have is refused
/// when a simulation is built.
///
///     auto ledger = schedule.system("ledger").owns<Purse>();
///     ledger.accept("transfer", transfer);
class SystemBuilder : public Rules {
public:
    /// Names a class, in its `configure`.
    SystemBuilder name(RuleName name);

    /// The name that older saves know it by, for its unseen events and changes and its being
    /// disabled.
    SystemBuilder formerly(std::string name);

    /// A class starts in its compound system's stage, or else in `Stage::update`.
    SystemBuilder stage(Stage stage);

    /// Puts it before or after another system of its stage, or all members of a compound system. If
    /// the earlier one fails, the later one is skipped.
    SystemBuilder before(std::string other);
    SystemBuilder after(std::string other);

    /// The priority of the sets that it proposes.
    SystemBuilder priority(std::int32_t priority);

    /// Declares the components, resources and tables that it reads or writes beyond those in its
    /// parameters. After any such call, even `reads<>()`, touching anything else throws. Writing
    /// includes reading. To apply an operation, write its type; to destroy, write `Entity`.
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

    /// Runs it only if `condition` holds of the snapshot. That takes resources as `const T&` or
    /// `const T*`, `Context&` or `Need`, and what it reads counts as the system's access.
    template <class F>
    SystemBuilder when(F condition) {
        return attach<Kinds::condition>(std::move(condition));
    }

    /// Runs it in ticks `period`, 2 * `period` and so on or, with an `offset` below the period, in
    /// ticks `offset`, `period` + `offset` and so on. In the fixed loop it counts steps.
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
    /// system last ran to its end. An entity passes if any filter lets it.
    template <class... T>
    SystemBuilder changed() {
        return changed({type_of<T>()...});
    }
    SystemBuilder changed(const std::vector<Type>& components);

    /// As `changed`, for additions alone or removals alone. A query that watches removals and
    /// requires no component is also given destroyed entities.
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

    /// Spreads a query over threads however small the world is, in tasks of 512 indices. `serial`
    /// keeps it on one thread, in index order. Neither changes a result.
    SystemBuilder parallel();
    SystemBuilder serial();

    /// How many tasks a chunked system has: a number, or a callable like a condition that gives one
    /// for each run. 0 skips it.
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

    /// Adds a step to a pipeline: `void(std::span<Item>)`, run for each batch in parallel, after
    /// the step before it has ended. A `std::span<const Item>` is all items, as that step left
    /// them.
    template <class F>
    SystemBuilder step(F body) {
        return attach<Kinds::step>(std::move(body));
    }

    /// Ends a pipeline: `void(const Item&, Entity, Context&)`, which proposes for each item.
    template <class F>
    SystemBuilder scatter(F body) {
        return attach<Kinds::scatter>(std::move(body));
    }

    /// How many items each of a pipeline's batches holds, bar the last. The default is 1,024.
    SystemBuilder batch_size(std::int64_t items);

    /// From now on only this system, its parts and its members change, create or remove rows of the
    /// component, resource or table `T`.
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

    /// Only the engine makes one.
    SystemBuilder(detail::RuleBook& book, detail::RuleId system) : Rules{&book, system} {}

private:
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
