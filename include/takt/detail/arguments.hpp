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

        data = row | rewrite,
        dependency = need | given,
        common = entity | context | need,
    };
};

template <class P>
constexpr unsigned kind_of_parameter() {
    using T = std::remove_cvref_t<P>;
    constexpr std::array<std::pair<bool, unsigned>, 12> special{{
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
    }};
    for (const auto& [matches, kind] : special) {
        if (matches) {
            return kind;
        }
    }
    return std::is_same_v<P, T&> ? Takes::rewrite : Takes::row;
}

template <class T>
constexpr std::string_view pretty_name() {
    return __PRETTY_FUNCTION__;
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
inline constexpr ClassId class_id{pretty_name<T>(), catch_pointer<T>};

template <class Wrapper>
struct Wrapped;
template <template <class> class Wrapper, class T>
struct Wrapped<Wrapper<T>> {
    using Inner = T;
};

/// Parameter `P`, which has `Row` rows and `Dependent` dependencies before it in its list.
template <class P, std::size_t Row, std::size_t Dependent>
struct Argument {
    using Declared = P;
    using Bare = std::remove_cvref_t<P>;
    static constexpr unsigned kind = kind_of_parameter<P>();
    static constexpr bool is_data = (kind & Takes::data) != 0;
    static constexpr std::size_t row = Row;

    /// Adds what the parameter asks for to `rule`.
    static void declare(Rule& rule) {
        if constexpr (is_data && !std::is_same_v<Bare, ValueView>) {
            rule.columns.push_back({type_of<Bare>(), kind == Takes::rewrite});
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
            return ValueView{row_type(ContextAccess::rule(context).subject.info()), call.rows[Row]};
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

    /// Whether every row is a struct that has been described.
    static constexpr bool rows_described =
        (((kind_of_parameter<P>() & Takes::data) == 0 || Described<std::remove_cvref_t<P>>)&&...);

    template <std::size_t... I>
    static auto number(std::index_sequence<I...>)
        -> TypeList<Argument<P, count(Takes::data, I), count(Takes::dependency, I)>...>;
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
