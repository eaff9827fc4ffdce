#pragma once

// The parameter and result types of a callable.

#include <takt/detail/platform.hpp>

#include <type_traits>

namespace takt::detail {

template <class... T>
struct TypeList {};

template <class R, bool Const, class... P>
struct SignatureOf {
    using Result = R;
    using Parameters = TypeList<P...>;
    static constexpr bool is_const = Const;
};

template <class R, class... P>
SignatureOf<R, true, P...> deduce_signature(R (*)(P...));
template <class R, class Class, class... P>
SignatureOf<R, true, P...> deduce_signature(R (Class::*)(P...) const);
template <class R, class Class, class... P>
SignatureOf<R, false, P...> deduce_signature(R (Class::*)(P...));

template <class F>
constexpr auto find_signature() {
    if constexpr (std::is_pointer_v<F>) {
        return decltype(deduce_signature(F{})){};
    } else if constexpr (requires { &F::operator(); }) {
        return decltype(deduce_signature(&F::operator())){};
    } else {
        static_assert(never<F>,
                      "Takt reads what a callable needs from its parameters: give each a type "
                      "instead of auto, and do not overload it");
        return SignatureOf<void, true>{};
    }
}

template <class F>
using Signature = decltype(find_signature<std::decay_t<F>>());

}  // namespace takt::detail
