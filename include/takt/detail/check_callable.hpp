#pragma once

// Checks at compile time that a callable's signature suits its kind of rule. A failed check stops
// further instantiation, so that its message is the only error.

#include <takt/detail/arguments.hpp>

namespace takt::detail {

template <class F>
using ResultOf = typename Signature<F>::Result;

/// Whether `F` takes `Rows` rows and, apart from the common parameters, only `Tool`.
template <class F, unsigned Tool, std::size_t Rows>
inline constexpr bool has_shape = ParametersOf<F>::only(ParameterKind::common | ParameterKind::row |
                                                        Tool) &&
                                  ParametersOf<F>::count(ParameterKind::row) == Rows;

template <class F, class... P>
constexpr bool is_noexcept(TypeList<P...> /*unused*/) {
    return std::is_nothrow_invocable_v<const F&, P...>;
}

template <class F>
constexpr bool check_const() {
    static_assert(Signature<F>::is_const,
                  "Takt calls rules as const, so a lambda cannot be mutable: keep its state in a "
                  "component or a resource, where it is saved, forked and hashed");
    static_assert(ParametersOf<F>::bindable,
                  "take a Slice, Change, Task, span or pointer by value, and nothing as T&&");
    return Signature<F>::is_const && ParametersOf<F>::bindable;
}

template <class F>
constexpr bool check_chunked() {
    using List = ParametersOf<F>;
    constexpr bool known =
        List::only(ParameterKind::task | ParameterKind::slice | ParameterKind::context |
                   ParameterKind::need | ParameterKind::events);
    static_assert(known,
                  "a chunked system has no entities: it takes Task, Slice, Context&, Need and "
                  "Events");
    static_assert(List::count(ParameterKind::slice) <= max_columns,
                  "a rule takes at most 32 slices");
    return known;
}

template <RuleKind K, SystemKind S, class F>
constexpr bool check_body() {
    using List = ParametersOf<F>;
    constexpr bool gathers = S == SystemKind::pipeline;
    constexpr unsigned allowed =
        ParameterKind::common | ParameterKind::events | ParameterKind::data | ParameterKind::given;
    constexpr bool known =
        List::only(K == RuleKind::agent ? allowed | ParameterKind::receipts : allowed);
    static_assert(known,
                  "a system takes components, Entity, Context&, Need, Given and Events, and an "
                  "agent Receipts too; to change other rows, call ctx.propose()");
    static_assert(List::rows_described,
                  "a component needs TAKT_DESCRIBE(Type, fields...) in its namespace");
    static_assert(List::count(ParameterKind::data) <= max_columns,
                  "a rule takes at most 32 components");
    constexpr bool returns_right =
        gathers || std::is_void_v<ResultOf<F>> == (K == RuleKind::system);
    static_assert(returns_right, "an agent returns its actions, and a system returns nothing");
    constexpr bool gathers_right =
        !gathers || (!std::is_void_v<ResultOf<F>> && List::count(ParameterKind::rewrites) == 0);
    static_assert(gathers_right, "a pipeline's gather takes const components, and returns an item");
    constexpr bool contiguous = !gathers || !std::is_same_v<ResultOf<F>, bool>;
    static_assert(contiguous, "a pipeline's item cannot be a bare bool: put it in a struct");
    return known && List::rows_described && returns_right && gathers_right && contiguous;
}

template <RuleKind K, class F>
constexpr bool check_part_of_system() {
    using List = ParametersOf<F>;
    using Result = ResultOf<F>;
    constexpr unsigned common = ParameterKind::context | ParameterKind::need;
    constexpr bool reads_resources =
        List::only(common | ParameterKind::row | ParameterKind::optional_row) &&
        List::rows_described && List::count(ParameterKind::data) <= max_columns;
    if constexpr (K == RuleKind::condition) {
        constexpr bool fits = reads_resources && std::is_same_v<Result, bool>;
        static_assert(fits,
                      "a condition takes const resources, Context& or Need, and returns bool");
        return fits;
    } else if constexpr (K == RuleKind::task_count) {
        constexpr bool fits = reads_resources && Whole<Result>;
        static_assert(fits,
                      "tasks needs a whole number, or a callable that works one out from const "
                      "resources, Context& or Need");
        return fits;
    } else if constexpr (K == RuleKind::step) {
        constexpr bool fits = List::only(common | ParameterKind::task | ParameterKind::batch |
                                         ParameterKind::all_items) &&
                              List::count(ParameterKind::batch) == 1 && List::one_item &&
                              std::is_void_v<Result>;
        static_assert(fits,
                      "a step is void(std::span<Item> batch), and can also take "
                      "std::span<const Item> for all items, Task, Context& and Need");
        return fits;
    } else {
        constexpr bool fits = has_shape<F, 0, 1> && std::is_void_v<Result>;
        static_assert(
            fits,
            "a scatter, or the end of a reduction, is void(const Item&, Context&); an item "
            "that is an Entity or a pointer must be put in a struct");
        return fits;
    }
}

template <RuleKind K, class F>
constexpr bool check_callable() {
    using List = ParametersOf<F>;
    using Result = ResultOf<F>;
    constexpr bool is_void = std::is_void_v<Result>;
    constexpr bool is_bool = std::is_same_v<Result, bool>;
    constexpr bool translator = has_shape<F, ParameterKind::set, 1> && is_void;
    constexpr bool acceptor = has_shape<F, ParameterKind::staged, 1>;
    constexpr bool handler = has_shape<F, 0, 1> && is_void;
    constexpr bool resolver = has_shape<F, ParameterKind::proposal, 0> && is_void;
    constexpr bool batch_resolver = has_shape<F, ParameterKind::proposals, 0> && is_void;
    constexpr bool constraint = has_shape<F, ParameterKind::check, 0> && (is_void || is_bool);
    constexpr bool provider = has_shape<F, 0, 0> && !is_void;
    constexpr bool gate = (has_shape<F, ParameterKind::request, 1> ||
                           has_shape<F, ParameterKind::request, 0>)&&is_bool;
    constexpr bool invariant = List::only(ParameterKind::row | ParameterKind::entity) &&
                               List::count(ParameterKind::row) != 0 &&
                               List::count(ParameterKind::row) <= max_columns &&
                               List::rows_described && is_bool;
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
        constexpr bool merge =
            List::only(ParameterKind::row) && List::count(ParameterKind::row) == 3 && !is_void;
        static_assert(merge, "a merge is T(const T& snapshot, const T& staged, const T& proposed)");
        return merge;
    } else {
        return check_part_of_system<K, F>();
    }
}

}  // namespace takt::detail
