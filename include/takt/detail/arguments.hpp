#pragma once

// Reads a callable's parameter list: what each parameter asks for, and how it is filled in.

#include <takt/check.hpp>
#include <takt/detail/rule.hpp>
#include <takt/staged.hpp>

namespace takt::detail {

/// The kinds of parameter, as bits, so that each kind of rule can say which it allows.
struct Takes {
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

/// What a span, a pointer or a `Change` refers to. Anything else refers to itself.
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

/// The component, resource or item that parameter `P` is about.
template <class P>
using SubjectOf = std::remove_const_t<typename Referent<std::remove_cvref_t<P>>::Is>;

template <class P>
constexpr unsigned kind_of_parameter() {
    using T = std::remove_cvref_t<P>;
    constexpr std::array<std::pair<bool, unsigned>, 19> special{{
        {std::is_same_v<T, Entity>, Takes::entity},
        {std::is_same_v<T, Context> || std::is_same_v<T, Reader>, Takes::context},
        {is_instance<T, Need>, Takes::need},
        {is_instance<T, Given>, Takes::given},
        {is_instance<T, Events>, Takes::events},
        {std::is_same_v<T, Receipts>, Takes::receipts},
        {std::is_same_v<T, UpdateSet>, Takes::set},
        {std::is_same_v<T, Staged>, Takes::staged},
        {std::is_same_v<T, Proposal>, Takes::proposal},
        {std::is_same_v<T, std::span<Proposal>>, Takes::proposals},
        {std::is_same_v<T, Check>, Takes::check},
        {std::is_same_v<T, RowRequest>, Takes::request},
        {std::is_same_v<T, const SubjectOf<P>*>, Takes::optional_row},
        {std::is_same_v<T, SubjectOf<P>*>, Takes::optional_rewrite},
        {is_instance<T, Change>, Takes::change},
        {std::is_same_v<T, Task>, Takes::task},
        {is_slice<T>, Takes::slice},
        {std::is_same_v<T, std::span<SubjectOf<P>>>, Takes::batch},
        {std::is_same_v<T, std::span<const SubjectOf<P>>>, Takes::all_items},
    }};
    for (const auto& [matches, kind] : special) {
        if (matches) {
            return kind;
        }
    }
    return std::is_same_v<P, T&> ? Takes::rewrite : Takes::row;
}

// Throwing a pointer is the one way to ask, of a type that has been erased, what its bases are.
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

/// Parameter `P`, which has `Row` rows or slices and `Dependent` dependencies before it in its
/// list.
template <class P, std::size_t Row, std::size_t Dependent>
struct Argument {
    using Declared = P;
    using Bare = std::remove_cvref_t<P>;
    using Subject = SubjectOf<P>;
    static constexpr unsigned kind = kind_of_parameter<P>();
    static constexpr bool is_data = (kind & Takes::data) != 0;
    static constexpr bool is_optional = (kind & Takes::optional) != 0;
    static constexpr std::size_t row = Row;

    /// Adds what the parameter asks for to `rule`. With `Item`, its row is an item, not a stored
    /// row.
    template <bool Item>
    static void declare(Rule& rule) {
        if constexpr ((kind & Takes::world) != 0) {
            rule.reaches_world = true;
        } else if constexpr ((Item && is_data) || (kind & (Takes::batch | Takes::all_items)) != 0) {
            rule.item = &class_id<Subject>;
            if constexpr (kind == Takes::all_items) {
                rule.copy_items = copy_items<Subject>;
            }
        } else if constexpr (kind == Takes::slice) {
            rule.slices.push_back(type_of<typename Bare::Resource>());
        } else if constexpr (is_data && !std::is_same_v<Bare, ValueView>) {
            rule.columns.push_back({type_of<Subject>(), (kind & Takes::rewrites) != 0,
                                    is_optional ? Presence::optional : Presence::required,
                                    kind == Takes::change});
        } else if constexpr ((kind & Takes::dependency) != 0) {
            using Wanted = std::remove_cv_t<typename Wrapped<Bare>::Inner>;
            rule.dependencies.push_back({&class_id<Wanted>, kind == Takes::given});
        } else if constexpr (kind == Takes::events) {
            rule.events.push_back(type_of<typename Wrapped<Bare>::Inner>());
        } else if constexpr (kind == Takes::receipts) {
            rule.reads_receipts = true;
        }
    }

    static decltype(auto) get(const Call& call) {
        Context& context = *call.context;
        if constexpr (std::is_same_v<Bare, ValueView>) {
            return ValueView{row_type(info_of(ContextAccess::rule(context).subject)),
                             call.rows[Row]};
        } else if constexpr (kind == Takes::optional_row) {
            return static_cast<Bare>(call.rows[Row]);
        } else if constexpr (kind >= Takes::task) {
            return from(*static_cast<const Portion*>(call.tool));
        } else if constexpr (is_data) {
            return *static_cast<const Bare*>(call.rows[Row]);
        } else if constexpr (kind == Takes::entity) {
            return context.entity();
        } else if constexpr (kind == Takes::context) {
            return (context);
        } else if constexpr ((kind & Takes::dependency) != 0) {
            return inject(context, ContextAccess::rule(context).dependencies[Dependent].found);
        } else if constexpr (kind == Takes::events) {
            return Bare{
                ContextAccess::unseen_events(context, info_of<typename Wrapped<Bare>::Inner>())};
        } else if constexpr (kind == Takes::receipts) {
            return ContextAccess::receipts(context);
        } else {
            return *static_cast<Bare*>(call.tool);
        }
    }

private:
    static Bare from(const Portion& portion) {
        if constexpr (kind == Takes::task) {
            return portion.task;
        } else if constexpr (kind == Takes::slice) {
            return {*static_cast<typename Bare::Resource*>(portion.resources[Row]), portion.task};
        } else if constexpr (kind == Takes::batch) {
            return {values_of<Subject>(portion.items).data() + portion.first, portion.size};
        } else {
            static_assert(
                std::is_copy_constructible_v<Subject> && std::is_copy_assignable_v<Subject>,
                "a step that reads all items reads a copy, so they must be copyable");
            return {values_of<Subject>(portion.earlier).data(), portion.earlier->size()};
        }
    }

    static Bare inject(Context& context, const void* found) {
        using Inner = std::remove_cv_t<typename Wrapped<Bare>::Inner>;
        if constexpr (kind == Takes::need) {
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
    /// How many of the first `end` parameters are of one of `kinds`.
    static constexpr std::size_t count([[maybe_unused]] unsigned kinds,
                                       [[maybe_unused]] std::size_t end = sizeof...(P)) {
        [[maybe_unused]] std::size_t position = 0;
        std::size_t found = 0;
        ((found += position++ < end && (kind_of_parameter<P>() & kinds) != 0 ? 1U : 0U), ...);
        return found;
    }

    static constexpr bool only(unsigned kinds) { return count(kinds) == sizeof...(P); }

    static constexpr bool bindable =
        ((!std::is_rvalue_reference_v<P> && (kind_of_parameter<P>() < Takes::optional_row ||
                                             !std::is_same_v<P, std::remove_cvref_t<P>&>)) &&
         ...);

    /// Whether every row is a struct that has been described.
    static constexpr bool rows_described =
        (((kind_of_parameter<P>() & Takes::data) == 0 || Described<SubjectOf<P>>)&&...);

    template <class Item>
    static constexpr bool spans_hold = (((kind_of_parameter<P>() &
                                          (Takes::batch | Takes::all_items)) == 0 ||
                                         std::is_same_v<SubjectOf<P>, Item>)&&...);

    /// Whether all its spans are of one type.
    static constexpr bool one_item = (spans_hold<SubjectOf<P>> || ...);

    template <std::size_t... I>
    static auto number(std::index_sequence<I...>) -> TypeList<
        Argument<P, count(Takes::data | Takes::slice, I), count(Takes::dependency, I)>...>;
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
