#pragma once

#include <takt/detail/make_rule.hpp>

#include <functional>

namespace takt {
namespace detail {
class RuleBook;
}

/// A rule's name, which no other rule of its schedule may have, and the place where it was written.
/// Reports show both, and the name keys the rule's random draws.
struct RuleName {
    RuleName(const char* name, SourceLocation place = SourceLocation::current())
        : text{name}, where{place} {}
    RuleName(std::string name, SourceLocation place = SourceLocation::current())
        : text{std::move(name)}, where{place} {}

    std::string text;
    SourceLocation where;
};

/// Orders a rule among those of its kind, and declares its access. Good for as long as its schedule
/// is not moved or copied over.
///
///     schedule.resolve("tax", tax).after("discount");
class RuleBuilder {
public:
    /// Puts it before or after another rule of its kind.
    RuleBuilder before(std::string other);
    RuleBuilder after(std::string other);

    /// The priority of the sets that a handler proposes.
    RuleBuilder priority(std::int32_t priority);

    /// As `SystemBuilder::reads` and `writes`.
    template <class... T>
    RuleBuilder reads() {
        return reads({type_of<T>()...});
    }
    template <class... T>
    RuleBuilder writes() {
        return writes({type_of<T>()...});
    }
    RuleBuilder reads(const std::vector<Type>& types);
    RuleBuilder writes(const std::vector<Type>& types);

private:
    friend class Rules;
    friend class SystemBuilder;

    RuleBuilder(detail::RuleBook& book, detail::RuleId rule) : book_{&book}, rule_{rule} {}

    detail::RuleBook* book_;
    detail::RuleId rule_;
};

/// The merge function that keeps the later of two conflicting writes.
inline constexpr struct LastWins {
} last_wins;

/// Registers the rules that belong to no stage. On a `Schedule` each stands alone. On a
/// `SystemBuilder` each is part of that system, so it may change what the system owns.
///
/// A callable's parameters come in any order. Beyond those shown, all but an invariant and a merge
/// can take `Entity` (the actor), `Context&` and `Need<System>`. An overload with a `Type` serves a
/// type defined at run time: its callable takes a `ValueView` in place of the `const T&`.
class Rules {
public:
    /// Turns an action into updates: `void(UpdateSet&, const Action&)`. It reads the snapshot. All
    /// translators of an action write into one set.
    template <class F>
    RuleBuilder translate(RuleName name, F body) {
        return add_rule<Kinds::translator>(std::move(name), {}, std::move(body));
    }
    template <class F>
    RuleBuilder translate(RuleName name, const Type& action, F body) {
        return add_rule<Kinds::translator>(std::move(name), action, std::move(body));
    }

    /// Carries out an operation: `(Staged&, const Operation&)`. It may return a result for the
    /// receipt. An operation has one acceptor.
    template <class F>
    RuleBuilder accept(RuleName name, F body) {
        return add_rule<Kinds::acceptor>(std::move(name), {}, std::move(body));
    }
    template <class F>
    RuleBuilder accept(RuleName name, const Type& operation, F body) {
        return add_rule<Kinds::acceptor>(std::move(name), operation, std::move(body));
    }

    /// As `accept`, and the operation is also an action: for a move that must see the earlier moves
    /// of its tick.
    template <class F>
    RuleBuilder action(RuleName name, F body) {
        return add_rule<Kinds::acceptor>(std::move(name), {}, std::move(body), true);
    }
    template <class F>
    RuleBuilder action(RuleName name, const Type& action, F body) {
        return add_rule<Kinds::acceptor>(std::move(name), action, std::move(body), true);
    }

    /// Sees each set before it is validated: `void(Proposal&)`.
    template <class F>
    RuleBuilder resolve(RuleName name, F body) {
        return add_rule<Kinds::resolver>(std::move(name), {}, std::move(body));
    }

    /// Sees at once all sets of a round that hold an `Operation`: `void(std::span<Proposal>)`.
    template <class Operation, class F>
    RuleBuilder resolve_all(RuleName name, F body) {
        return resolve_all(std::move(name), type_of<Operation>(), std::move(body));
    }
    template <class F>
    RuleBuilder resolve_all(RuleName name, const Type& operation, F body) {
        return add_rule<Kinds::batch_resolver>(std::move(name), operation, std::move(body));
    }

    /// What must hold of every entity that has all the components: `bool(const A&, const B&...)`,
    /// and `Entity` if wanted. The name is the reason given for a rejection.
    template <class F>
    RuleBuilder invariant(RuleName name, F body) {
        return add_rule<Kinds::invariant>(std::move(name), {}, std::move(body));
    }
    RuleBuilder invariant(RuleName name, const std::vector<Type>& components,
                          std::function<bool(Entity, std::span<const ValueView>)> body);

    /// Checks each set once it is applied: `(Check&)`, returning bool or nothing.
    template <class F>
    RuleBuilder constraint(RuleName name, F body) {
        return add_rule<Kinds::constraint>(std::move(name), {}, std::move(body));
    }

    /// Reacts to an event within its stage: `void(const Event&, Context&)`. It reads the snapshot,
    /// and may propose.
    template <class F>
    RuleBuilder handle(RuleName name, F body) {
        return add_rule<Kinds::handler>(std::move(name), {}, std::move(body));
    }
    template <class F>
    RuleBuilder handle(RuleName name, const Type& event, F body) {
        return add_rule<Kinds::handler>(std::move(name), event, std::move(body));
    }

    /// Works out a `Given<T>` for one entity from the snapshot: `T(Entity, Context&)`.
    template <class F>
    RuleBuilder provide(RuleName name, F body) {
        return add_rule<Kinds::provider>(std::move(name), {}, std::move(body));
    }

    /// Settles what would be a write conflict on a component, resource or table `T`:
    /// `Row(const Row& snapshot, const Row& staged, const Row& proposed)`, or `takt::last_wins`.
    /// If the update sets one field, only that field of the result is kept.
    template <class T, class F>
    void merge(F body, SourceLocation where = SourceLocation::current()) {
        merge(type_of<T>(), std::move(body), where);
    }
    template <class F>
    void merge(const Type& type, F body, SourceLocation where = SourceLocation::current()) {
        if constexpr (std::is_same_v<F, LastWins>) {
            merge(
                type, [](ValueView, ValueView, ValueView proposed) { return Value{proposed}; },
                where);
        } else {
            add_rule<Kinds::merge>({"merge of " + type.name(), where}, type, std::move(body));
        }
    }

protected:
    using Kinds = detail::RuleKind;

    Rules(detail::RuleBook* book, detail::RuleId system) : book_{book}, system_{system} {}

    template <Kinds K, class F>
    RuleBuilder add_rule(RuleName name, const Type& subject, F body, bool is_action = false) {
        detail::Rule rule;
        rule.is_action = is_action;
        rule.hands_over = is_action || detail::is_instance<F, detail::HandOver>;
        detail::set_callable<K>(rule, std::move(body));
        return {book(), enter(std::move(name), subject, std::move(rule))};
    }

    detail::RuleId enter(RuleName name, const Type& subject, detail::Rule&& rule);
    [[nodiscard]] detail::RuleBook& book() const;

    detail::RuleBook* book_;
    detail::RuleId system_;
};

}  // namespace takt
