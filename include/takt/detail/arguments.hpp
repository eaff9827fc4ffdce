#pragma once

// Deduces from a callable's parameter list what each parameter needs and how to supply it.

#include <takt/check.hpp>
#include <takt/detail/rule.hpp>
#include <takt/staged.hpp>

namespace takt::detail {

/// The kinds of parameter, as bits, so that each kind of rule can say which it allows.
struct ParameterKind {
    enum : unsigned {
        row = 1U << 0U,  ///< A const component, or the rule's action, operation or event.
        rewrite = 1U << 1U,
        entity = 1U << 2U,
        context = 1U << 3U,
        need = 1U << 4U,
        given = 1U << 5U,
        events = 1U << 6U,
        receipts = 1U << 7U,
        set = 1U << 8U,
        staged = 1U << 9U,
        proposal = 1U << 10U,
        proposals = 1U << 11U,
        check = 1U << 12U,
        request = 1U << 13U,
        optional_row = 1U << 14U,
        optional_rewrite = 1U << 15U,
        change = 1U << 16U,
        task = 1U << 17U,
        slice = 1U << 18U,
        batch = 1U << 19U,
        all_items = 1U << 20U,

        optional = optional_row | optional_rewrite | change,
        rewrites = rewrite | optional_rewrite,
        data = row | rewrite | optional,
        dependency = need | given,
        common = entity | context | need,
        world = context | set | staged | proposal | proposals | check,
    };
};

template <class T>
inline constexpr bool is_slice = false;
template <auto Field>
inline constexpr bool is_slice<Slice<Field>> = true;

/// The type that a span, a pointer or a `Change` refers to. Any other type maps to itself.
template <class T>
struct Referent {
    using Is = T;
};
template <class T>
struct Referent<std::span<T>> {
    using Is = T;
};
template <class T>
struct Referent<T*> {
    using Is = T;
};
template <class T>
struct Referent<Change<T>> {
    using Is = T;
};

/// The component, resource or item type that parameter `P` refers to.
template <class P>
using SubjectOf = std::remove_const_t<typename Referent<std::remove_cvref_t<P>>::Is>;

template <class P>
constexpr unsigned kind_of_parameter() {
    using T = std::remove_cvref_t<P>;
    constexpr std::array<std::pair<bool, unsigned>, 19> special{{
        {std::is_same_v<T, Entity>, ParameterKind::entity},
        {std::is_same_v<T, Context> || std::is_same_v<T, Reader>, ParameterKind::context},
        {is_instance<T, Need>, ParameterKind::need},
        {is_instance<T, Given>, ParameterKind::given},
        {is_instance<T, Events>, ParameterKind::events},
        {std::is_same_v<T, Receipts>, ParameterKind::receipts},
        {std::is_same_v<T, UpdateSet>, ParameterKind::set},
        {std::is_same_v<T, Staged>, ParameterKind::staged},
        {std::is_same_v<T, Proposal>, ParameterKind::proposal},
        {std::is_same_v<T, std::span<Proposal>>, ParameterKind::proposals},
        {std::is_same_v<T, Check>, ParameterKind::check},
        {std::is_same_v<T, RowRequest>, ParameterKind::request},
        {std::is_same_v<T, const SubjectOf<P>*>, ParameterKind::optional_row},
        {std::is_same_v<T, SubjectOf<P>*>, ParameterKind::optional_rewrite},
        {is_instance<T, Change>, ParameterKind::change},
        {std::is_same_v<T, Task>, ParameterKind::task},
        {is_slice<T>, ParameterKind::slice},
        {std::is_same_v<T, std::span<SubjectOf<P>>>, ParameterKind::batch},
        {std::is_same_v<T, std::span<const SubjectOf<P>>>, ParameterKind::all_items},
    }};
    for (const auto& [matches, kind] : special) {
        if (matches) {
            return kind;
        }
    }
    return std::is_same_v<P, T&> ? ParameterKind::rewrite : ParameterKind::row;
}

// Throwing and catching a pointer is the only way to convert a type-erased object to a base class.
// NOLINTBEGIN(misc-throw-by-value-catch-by-reference)
template <class T>
void throw_pointer(const void* object) {
    throw static_cast<const T*>(object);
}

template <class T>
const void* catch_pointer(void (*thrower)(const void*), const void* object) {
    try {
        thrower(object);
    } catch (const T* match) {
        return match;
    } catch (...) {
        return nullptr;
    }
    return nullptr;
}
// NOLINTEND(misc-throw-by-value-catch-by-reference)

template <class T>
inline constexpr ClassId class_id{pretty_name<T>(), sizeof(T), catch_pointer<T>};

template <class Wrapper>
struct Wrapped;
template <template <class> class Wrapper, class T>
struct Wrapped<Wrapper<T>> {
    using Inner = T;
};

/// Describes parameter `P`. `Row` counts the row and slice parameters before it, and `Dependent`
/// counts the `Need` and `Given` parameters before it.
template <class P, std::size_t Row, std::size_t Dependent>
struct Argument {
    using Declared = P;
    using Bare = std::remove_cvref_t<P>;
    using Subject = SubjectOf<P>;
    static constexpr unsigned kind = kind_of_parameter<P>();
    static constexpr bool is_data = (kind & ParameterKind::data) != 0;
    static constexpr bool is_optional = (kind & ParameterKind::optional) != 0;
    static constexpr std::size_t row = Row;

    /// Records in `rule` what the parameter needs. If `Item` is true, a row parameter receives a
    /// pipeline's item or a reduction's total instead of a stored row.
    template <bool Item>
    static void declare(Rule& rule) {
        if constexpr ((kind & ParameterKind::world) != 0) {
            rule.reaches_world = true;
        } else if constexpr ((Item && is_data) ||
                             (kind & (ParameterKind::batch | ParameterKind::all_items)) != 0) {
            rule.item = &class_id<Subject>;
            if constexpr (kind == ParameterKind::all_items) {
                rule.copy_items = copy_items<Subject>;
            }
        } else if constexpr (kind == ParameterKind::slice) {
            rule.slices.push_back(type_of<typename Bare::Resource>());
        } else if constexpr (is_data && !std::is_same_v<Bare, ValueView>) {
            rule.columns.push_back({type_of<Subject>(), (kind & ParameterKind::rewrites) != 0,
                                    is_optional ? Presence::optional : Presence::required,
                                    kind == ParameterKind::change});
        } else if constexpr ((kind & ParameterKind::dependency) != 0) {
            using Wanted = std::remove_cv_t<typename Wrapped<Bare>::Inner>;
            rule.dependencies.push_back({&class_id<Wanted>, kind == ParameterKind::given});
        } else if constexpr (kind == ParameterKind::events) {
            rule.events.push_back(type_of<typename Wrapped<Bare>::Inner>());
        } else if constexpr (kind == ParameterKind::receipts) {
            rule.reads_receipts = true;
        }
    }

    static decltype(auto) get(const Call& call) {
        Context& context = *call.context;
        if constexpr (std::is_same_v<Bare, ValueView>) {
            return view_of(row_type(info_of(ContextAccess::rule(context).subject)), call.rows[Row]);
        } else if constexpr (kind == ParameterKind::optional_row) {
            return static_cast<Bare>(call.rows[Row]);
        } else if constexpr (kind >= ParameterKind::task) {
            return from(*static_cast<const TaskRange*>(call.special_argument));
        } else if constexpr (is_data) {
            return *static_cast<const Bare*>(call.rows[Row]);
        } else if constexpr (kind == ParameterKind::entity) {
            return context.entity();
        } else if constexpr (kind == ParameterKind::context) {
            return (context);
        } else if constexpr ((kind & ParameterKind::dependency) != 0) {
            return inject(context, ContextAccess::rule(context).dependencies[Dependent].found);
        } else if constexpr (kind == ParameterKind::events) {
            return Bare{
                ContextAccess::unseen_events(context, info_of<typename Wrapped<Bare>::Inner>())};
        } else if constexpr (kind == ParameterKind::receipts) {
            return ContextAccess::receipts(context);
        } else {
            return *static_cast<Bare*>(call.special_argument);
        }
    }

private:
    static Bare from(const TaskRange& task_range) {
        if constexpr (kind == ParameterKind::task) {
            return task_range.task;
        } else if constexpr (kind == ParameterKind::slice) {
            return {*static_cast<typename Bare::Resource*>(task_range.resources[Row]),
                    task_range.task};
        } else if constexpr (kind == ParameterKind::batch) {
            return {values_of<Subject>(task_range.items).data() + task_range.first,
                    task_range.size};
        } else {
            static_assert(
                std::is_copy_constructible_v<Subject> && std::is_copy_assignable_v<Subject>,
                "a step that reads all items reads a copy, so they must be copyable");
            return {values_of<Subject>(task_range.earlier).data(), task_range.earlier->size()};
        }
    }

    static Bare inject(Context& context, const void* found) {
        using Inner = std::remove_cv_t<typename Wrapped<Bare>::Inner>;
        if constexpr (kind == ParameterKind::need) {
            return Bare{*static_cast<const Inner*>(found)};
        } else {
            std::optional<Inner> value;
            ContextAccess::provide(context, *static_cast<const Rule*>(found), &value);
            return Bare{std::move(*value)};
        }
    }
};

template <class List>
struct Parameters;

template <class... P>
struct Parameters<TypeList<P...>> {
    /// Returns how many of the first `end` parameters are of one of `kinds`.
    static constexpr std::size_t count([[maybe_unused]] unsigned kinds,
                                       [[maybe_unused]] std::size_t end = sizeof...(P)) {
        [[maybe_unused]] std::size_t position = 0;
        std::size_t found = 0;
        ((found += position++ < end && (kind_of_parameter<P>() & kinds) != 0 ? 1U : 0U), ...);
        return found;
    }

    static constexpr bool only(unsigned kinds) { return count(kinds) == sizeof...(P); }

    static constexpr bool bindable =
        ((!std::is_rvalue_reference_v<P> && (kind_of_parameter<P>() < ParameterKind::optional_row ||
                                             !std::is_same_v<P, std::remove_cvref_t<P>&>)) &&
         ...);

    /// Whether every row is a struct that has been described.
    static constexpr bool rows_described =
        (((kind_of_parameter<P>() & ParameterKind::data) == 0 || Described<SubjectOf<P>>)&&...);

    template <class Item>
    static constexpr bool spans_hold = (((kind_of_parameter<P>() &
                                          (ParameterKind::batch | ParameterKind::all_items)) == 0 ||
                                         std::is_same_v<SubjectOf<P>, Item>)&&...);

    /// Whether all span parameters have the same element type.
    static constexpr bool one_item = (spans_hold<SubjectOf<P>> || ...);

    template <std::size_t... I>
    static auto number(std::index_sequence<I...>)
        -> TypeList<Argument<P, count(ParameterKind::data | ParameterKind::slice, I),
                             count(ParameterKind::dependency, I)>...>;
};

/// The type of the first row among some arguments.
template <class List>
struct RowOf {
    using Is = void;
};
template <class First, class... Rest>
struct RowOf<TypeList<First, Rest...>> {
    using Is = std::conditional_t<First::is_data, typename First::Subject,
                                  typename RowOf<TypeList<Rest...>>::Is>;
};

template <class F>
using ParametersOf = Parameters<typename Signature<F>::Parameters>;

template <class... P>
auto number_arguments(TypeList<P...>)
    -> decltype(Parameters<TypeList<P...>>::number(std::index_sequence_for<P...>{}));

/// A `TypeList` of the `Argument` for each parameter of `F`.
template <class F>
using ArgumentsOf = decltype(number_arguments(typename Signature<F>::Parameters{}));

}  // namespace takt::detail
