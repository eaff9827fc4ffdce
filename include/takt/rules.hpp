#pragma once

#include <takt/detail/make_rule.hpp>

#include <functional>

namespace takt {
namespace detail {
class RuleBook;
}

/// A rule's name, which must be unique in its schedule, and the rule's source location. Reports
/// show both, and the name keys the rule's random draws.
struct RuleName {
    RuleName(const char* name, SourceLocation place = SourceLocation::current())
        : text{name}, where{place} {}
    RuleName(std::string name, SourceLocation place = SourceLocation::current())
        : text{std::move(name)}, where{place} {}

    std::string text;
    SourceLocation where;
};

/// Orders a rule among the rules of its kind, and declares its access. This handle is valid until
/// its schedule is moved or assigned to.
///
///     schedule.resolve("tax", tax).after("discount");
class RuleBuilder {
public:
    /// Orders this rule before or after another rule of the same kind.
    RuleBuilder before(std::string other);
    RuleBuilder after(std::string other);

    /// Sets the priority of the sets that a handler proposes.
    RuleBuilder priority(std::int32_t priority);

    /// Leaves this rule's action out of `Schedule::actions` and of every list of legal actions, so
    /// that no bot plays it. The action can still be submitted.
    RuleBuilder unlisted();

    /// Declares the rule's access. See `SystemBuilder::reads`.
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

/// Registers the rules that belong to no stage. A rule registered on a `Schedule` stands alone. A
/// rule registered on a `SystemBuilder` is a *part* of that system, and may change what it owns.
///
/// A callable's parameters may come in any order. Besides those shown, all rules except invariants
/// and merges can take `Entity` (the actor), `Context&` and `Need<System>`. An overload with a
/// `Type` is for a run-time type: its callable takes a `ValueView` in place of the `const T&`.
class Rules {
public:
    /// Adds a translator, which reads the snapshot and turns an action into updates:
    /// `void(UpdateSet&, const Action&)`. All translators of an action write into one set.
    template <class F>
    RuleBuilder translate(RuleName name, F body) {
        return add_rule<Kinds::translator>(std::move(name), {}, std::move(body));
    }
    template <class F>
    RuleBuilder translate(RuleName name, const Type& action, F body) {
        return add_rule<Kinds::translator>(std::move(name), action, std::move(body));
    }

    /// Adds an acceptor, which carries out an operation: `(Staged&, const Operation&)`. It may
    /// return a result for the receipt. An operation has only one acceptor.
    template <class F>
    RuleBuilder accept(RuleName name, F body) {
        return add_rule<Kinds::acceptor>(std::move(name), {}, std::move(body));
    }
    template <class F>
    RuleBuilder accept(RuleName name, const Type& operation, F body) {
        return add_rule<Kinds::acceptor>(std::move(name), operation, std::move(body));
    }

    /// Like `accept`, but the operation can also be submitted as an action. Use this for a move
    /// that must see the earlier moves of its tick.
    template <class F>
    RuleBuilder action(RuleName name, F body) {
        return add_rule<Kinds::acceptor>(std::move(name), {}, std::move(body), true);
    }
    template <class F>
    RuleBuilder action(RuleName name, const Type& action, F body) {
        return add_rule<Kinds::acceptor>(std::move(name), action, std::move(body), true);
    }

    /// Adds a resolver, which is called for each set before validation: `void(Proposal&)`.
    template <class F>
    RuleBuilder resolve(RuleName name, F body) {
        return add_rule<Kinds::resolver>(std::move(name), {}, std::move(body));
    }

    /// Adds a resolver that is called once with all of a round's sets that hold an `Operation`:
    /// `void(std::span<Proposal>)`.
    template <class Operation, class F>
    RuleBuilder resolve_all(RuleName name, F body) {
        return resolve_all(std::move(name), type_of<Operation>(), std::move(body));
    }
    template <class F>
    RuleBuilder resolve_all(RuleName name, const Type& operation, F body) {
        return add_rule<Kinds::batch_resolver>(std::move(name), operation, std::move(body));
    }

    /// Adds an invariant, `bool(const A&, const B&...)`, which must hold for every entity with all
    /// those components. It may also take `Entity`. Its name is the reason given for a rejection.
    template <class F>
    RuleBuilder invariant(RuleName name, F body) {
        return add_rule<Kinds::invariant>(std::move(name), {}, std::move(body));
    }
    RuleBuilder invariant(RuleName name, const std::vector<Type>& components,
                          std::function<bool(Entity, std::span<const ValueView>)> body);

    /// Adds a constraint, which checks each applied set: `(Check&)`, returning bool or nothing.
    template <class F>
    RuleBuilder constraint(RuleName name, F body) {
        return add_rule<Kinds::constraint>(std::move(name), {}, std::move(body));
    }

    /// Adds a handler, which reacts to an event in the stage that emitted it:
    /// `void(const Event&, Context&)`. A handler reads the snapshot, and may propose sets.
    template <class F>
    RuleBuilder handle(RuleName name, F body) {
        return add_rule<Kinds::handler>(std::move(name), {}, std::move(body));
    }
    template <class F>
    RuleBuilder handle(RuleName name, const Type& event, F body) {
        return add_rule<Kinds::handler>(std::move(name), event, std::move(body));
    }

    /// Adds a provider, which computes a `Given<T>` from the snapshot: `T(Entity, Context&)`.
    template <class F>
    RuleBuilder provide(RuleName name, F body) {
        return add_rule<Kinds::provider>(std::move(name), {}, std::move(body));
    }

    /// Adds a provider of a run-time type, for `Context::given`.
    RuleBuilder provide(RuleName name, const Type& type, std::function<Value(Context&)> body);

    /// Sets the function that merges conflicting writes to a component, resource or table `T`:
    /// `Row(const Row& snapshot, const Row& staged, const Row& proposed)`, or `takt::last_wins`. If
    /// the update sets one field, only that field of the result is kept.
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
        rule.passes_through = is_action || detail::is_instance<F, detail::PassThroughTranslator>;
        detail::set_callable<K>(rule, std::move(body));
        return {book(), enter(std::move(name), subject, std::move(rule))};
    }

    detail::RuleId enter(RuleName name, const Type& subject, detail::Rule&& rule);
    [[nodiscard]] detail::RuleBook& book() const;

    detail::RuleBook* book_;
    detail::RuleId system_;
};

}  // namespace takt
