#pragma once

// Deduces from a class's member functions what kind of system it is.

#include <takt/detail/make_rule.hpp>

namespace takt {
class Systems;
}

namespace takt::detail {

template <class Function>
inline constexpr bool is_static = !std::is_member_function_pointer_v<Function>;

template <class System>
concept HasExecute = requires {
    &System::execute;
};

struct OneExecute {
    void execute();
};

template <class System>
struct WithSecondExecute : System, OneExecute {};

/// Whether `System` has any member named `execute`. If so, adding a second one makes it ambiguous.
template <class System>
concept NamesExecute = !std::is_final_v<System> && !HasExecute<WithSecondExecute<System>>;

template <class System>
concept PipelineClass = requires {
    &System::gather;
};

template <class System>
concept CompoundClass = HasExecute<System> &&
    std::is_same_v<typename decltype(deduce_signature(&System::execute))::Parameters,
                   TypeList<Systems&>>;

/// Whether the system and its members can be placed in a plan without constructing an object.
template <class System>
concept PlannedByType = is_static<decltype(&System::configure)> &&
    (!CompoundClass<System> || is_static<decltype(&System::execute)>);

/// Wraps a member function of `system` in a lambda with the same parameters.
template <auto Function, class System>
auto bound([[maybe_unused]] const System* system) {
    using Shape = decltype(deduce_signature(Function));
    static_assert(
        Shape::is_const,
        "Takt calls rules as const, so execute must be const, as must gather and scatter: "
        "keep state in a component or a resource, where it is saved, forked and hashed");
    return [&]<class... P>(TypeList<P...>) {
        if constexpr (is_static<decltype(Function)>) {
            return
                [](P... arguments) noexcept(std::is_nothrow_invocable_v<decltype(Function), P...>) {
                    return Function(std::forward<P>(arguments)...);
                };
        } else {
            return [system](P... arguments) noexcept(
                       std::is_nothrow_invocable_v<decltype(Function), const System*, P...>) {
                return (system->*Function)(std::forward<P>(arguments)...);
            };
        }
    }(typename Shape::Parameters{});
}

template <class Execute>
Rule system_with(Execute execute) {
    using List = ParametersOf<Execute>;
    if constexpr (List::count(ParameterKind::task | ParameterKind::slice) != 0) {
        return make_system<SystemKind::chunked>(execute);
    } else if constexpr (!std::is_void_v<ResultOf<Execute>>) {
        return make_system<SystemKind::query, RuleKind::agent>(execute);
    } else if constexpr (List::count(ParameterKind::data | ParameterKind::entity) != 0) {
        return make_system<SystemKind::query>(execute);
    } else {
        return make_system<SystemKind::callback>(execute);
    }
}

template <class System>
Rule system_of([[maybe_unused]] const System* system) {
    if constexpr (PipelineClass<System>) {
        return make_system<SystemKind::pipeline>(bound<&System::gather>(system));
    } else if constexpr (HasExecute<System> && !CompoundClass<System>) {
        return system_with(bound<&System::execute>(system));
    } else {
        static_assert(HasExecute<System> || !NamesExecute<System>,
                      "Takt reads what a system needs from execute: make it public, give each "
                      "parameter a type instead of auto, and do not overload it");
        Rule rule;
        rule.kind = RuleKind::system;
        rule.shape = CompoundClass<System> ? SystemKind::compound : SystemKind::passive;
        return rule;
    }
}

}  // namespace takt::detail
