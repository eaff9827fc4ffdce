#pragma once

// Checks a callable against what its kind of rule allows, and erases its types. A check that fails
// stops the rest from being compiled, so that its message is the only one.

#include <takt/detail/row_loop.hpp>

namespace takt::detail {

template <class F>
using ResultOf = typename Signature<F>::Result;

template <RuleKind K, class F, class... A>
bool invoke(const F& body, const Call& call, TypeList<A...> /*unused*/) {
    using Result = std::remove_cvref_t<ResultOf<F>>;
    if constexpr (std::is_void_v<Result>) {
        body(A::get(call)...);
    } else if constexpr (K == RuleKind::provider) {
        static_cast<std::optional<Result>*>(call.result)->emplace(body(A::get(call)...));
    } else if constexpr (K == RuleKind::constraint || K == RuleKind::gate) {
        return body(A::get(call)...);
    } else if constexpr (std::is_same_v<Result, Value>) {
        *static_cast<Value*>(call.result) = body(A::get(call)...);
    } else {
        *static_cast<Value*>(call.result) = Value::of(body(A::get(call)...));
    }
    return true;
}

template <RuleKind K, class F>
constexpr bool check_proposer() {
    using List = ParametersOf<F>;
    constexpr unsigned allowed = Takes::common | Takes::events | Takes::data | Takes::given;
    constexpr bool known = List::only(K == RuleKind::agent ? allowed | Takes::receipts : allowed);
    static_assert(known,
                  "a system takes components, Entity, Context&, Need, Given and Events, and an "
                  "agent Receipts too; to change other rows, call ctx.propose()");
    static_assert(List::rows_described,
                  "a component needs TAKT_DESCRIBE(Type, fields...) in its namespace");
    static_assert(List::count(Takes::data) <= max_columns, "a rule takes at most 32 components");
    constexpr bool returns_right = std::is_void_v<ResultOf<F>> == (K == RuleKind::system);
    static_assert(returns_right, "an agent returns its actions, and a system returns nothing");
    constexpr bool placed = K == RuleKind::system || List::count(Takes::data) != 0;
    static_assert(placed, "an agent takes at least one component, which says who is an agent");
    return known && List::rows_described && returns_right && placed;
}

/// Whether `F` takes one row and, apart from the common parameters, only `Tool`.
template <class F, unsigned Tool, std::size_t Rows>
inline constexpr bool has_shape = ParametersOf<F>::only(Takes::common | Takes::row | Tool) &&
                                  ParametersOf<F>::count(Takes::row) == Rows;

template <class F, class... P>
constexpr bool is_noexcept(TypeList<P...> /*unused*/) {
    return std::is_nothrow_invocable_v<const F&, P...>;
}

template <RuleKind K, class F>
constexpr bool check_callable() {
    using List = ParametersOf<F>;
    using Result = ResultOf<F>;
    constexpr bool is_void = std::is_void_v<Result>;
    constexpr bool is_bool = std::is_same_v<Result, bool>;
    constexpr bool translator = has_shape<F, Takes::set, 1> && is_void;
    constexpr bool acceptor = has_shape<F, Takes::staged, 1>;
    constexpr bool handler = has_shape<F, 0, 1> && is_void;
    constexpr bool resolver = has_shape<F, Takes::proposal, 0> && is_void;
    constexpr bool batch_resolver = has_shape<F, Takes::proposals, 0> && is_void;
    constexpr bool constraint = has_shape<F, Takes::check, 0> && (is_void || is_bool);
    constexpr bool provider = has_shape<F, 0, 0> && !is_void;
    constexpr bool gate =
        (has_shape<F, Takes::request, 1> || has_shape<F, Takes::request, 0>)&&is_bool;
    constexpr bool invariant =
        List::only(Takes::row | Takes::entity) && List::count(Takes::row) != 0 &&
        List::count(Takes::row) <= max_columns && List::rows_described && is_bool;
    if constexpr (K == RuleKind::translator) {
        static_assert(translator, "a translator is void(UpdateSet&, Entity actor, const Action&)");
        return translator;
    } else if constexpr (K == RuleKind::acceptor) {
        static_assert(acceptor, "an acceptor takes (Staged&, Entity actor, const Operation&)");
        constexpr bool can_unwind = !is_noexcept<F>(typename Signature<F>::Parameters{});
        static_assert(can_unwind,
                      "an acceptor cannot be noexcept: a failed update leaves it by an exception");
        return acceptor && can_unwind;
    } else if constexpr (K == RuleKind::handler) {
        static_assert(handler, "a handler is void(const Event&, Context&)");
        return handler;
    } else if constexpr (K == RuleKind::resolver) {
        static_assert(resolver, "a resolver is void(Proposal&, Context&)");
        return resolver;
    } else if constexpr (K == RuleKind::batch_resolver) {
        static_assert(batch_resolver, "resolve_all needs void(std::span<Proposal>, Context&)");
        return batch_resolver;
    } else if constexpr (K == RuleKind::constraint) {
        static_assert(constraint, "a constraint takes Check& and returns bool or nothing");
        return constraint;
    } else if constexpr (K == RuleKind::provider) {
        static_assert(provider, "a provider is T(Entity, Context&)");
        return provider;
    } else if constexpr (K == RuleKind::gate) {
        static_assert(gate, "an owner is asked through bool(const RowRequest&, const Row&)");
        return gate;
    } else if constexpr (K == RuleKind::invariant) {
        static_assert(invariant,
                      "an invariant takes described components as const T&, and returns bool");
        return invariant;
    } else if constexpr (K == RuleKind::merge) {
        constexpr bool merge = List::only(Takes::row) && List::count(Takes::row) == 3 && !is_void;
        static_assert(merge, "a merge is T(const T& snapshot, const T& staged, const T& proposed)");
        return merge;
    } else {
        return check_proposer<K, F>();
    }
}

void note_self_contained(Rule& rule, bool (*never_throws)(const void*, Batch*));

template <RuleKind K, class F>
void bind(Rule& rule) {
    [&]<class... A>(TypeList<A...>) { (A::declare(rule), ...); }(ArgumentsOf<F>{});
    constexpr bool proposes = K == RuleKind::system || K == RuleKind::agent;
    if constexpr (K == RuleKind::invariant) {
        rule.holds = RowLoop<F>::holds;
        rule.holds_for_batch = RowLoop<F>::all_hold;
    } else if constexpr (proposes && ParametersOf<F>::count(Takes::data) != 0) {
        rule.run_batch = RowLoop<F>::run;
        if constexpr (!RowLoop<F>::uses_context) {
            note_self_contained(rule, RowLoop<F>::never_throws);
        }
    } else {
        rule.invoke = [](const void* callable, const Call& call) {
            return invoke<K>(*static_cast<const F*>(callable), call, ArgumentsOf<F>{});
        };
    }
    if constexpr (K == RuleKind::agent) {
        declare_actions<std::remove_cvref_t<ResultOf<F>>>(rule);
    } else if constexpr (K == RuleKind::provider) {
        rule.provides = &class_id<std::remove_cvref_t<ResultOf<F>>>;
    }
}

template <class T>
void delete_as(const void* object) {
    delete static_cast<const T*>(object);
}

/// Not a template, so that each callable does not compile a shared_ptr of its own.
std::shared_ptr<const void> share(const void* object, void (*deleter)(const void*));

/// Fills in the parts of `rule` that come from its callable.
template <RuleKind K, class F>
void set_callable(Rule& rule, F callable) {
    static_assert(Signature<F>::is_const,
                  "Takt calls rules as const, so a lambda cannot be mutable: keep its state in a "
                  "component or a resource, where it is saved, forked and hashed");
    if constexpr (Signature<F>::is_const) {
        if constexpr (check_callable<K, F>()) {
            rule.kind = K;
            rule.callable = share(new F(std::move(callable)), delete_as<F>);
            bind<K, F>(rule);
        }
    }
}

/// A class's `execute` as a callable with the same parameters.
template <class System, class... P>
auto execute_of(const System* system, TypeList<P...> /*unused*/) {
    return [system](P... arguments) { return system->execute(std::forward<P>(arguments)...); };
}

}  // namespace takt::detail
