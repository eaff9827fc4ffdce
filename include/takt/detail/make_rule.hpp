#pragma once

// Builds a type-erased `Rule` from a typed callable.

#include <takt/detail/check_callable.hpp>
#include <takt/detail/row_loop.hpp>

namespace takt::detail {

/// Converts a task count of any integer type to `int64_t`, saturating on overflow.
template <class Number>
std::int64_t saturated(Number number) {
    return std::in_range<std::int64_t>(number) ? static_cast<std::int64_t>(number) : INT64_MAX;
}

template <RuleKind K, class F, class... A>
bool invoke(const F& body, const Call& call, TypeList<A...> /*unused*/) {
    using Result = std::remove_cvref_t<ResultOf<F>>;
    if constexpr (std::is_void_v<Result>) {
        body(A::get(call)...);
    } else if constexpr (K == RuleKind::provider) {
        static_cast<std::optional<Result>*>(call.result)->emplace(body(A::get(call)...));
    } else if constexpr (K == RuleKind::constraint || K == RuleKind::gate ||
                         K == RuleKind::condition) {
        return body(A::get(call)...);
    } else if constexpr (K == RuleKind::task_count) {
        *static_cast<std::int64_t*>(call.result) = saturated(body(A::get(call)...));
    } else if constexpr (K == RuleKind::system) {
        values_of<Result>(static_cast<TaskRange*>(call.special_argument)->items)
            .push_back(body(A::get(call)...));
    } else if constexpr (std::is_same_v<Result, Value>) {
        *static_cast<Value*>(call.result) = body(A::get(call)...);
    } else {
        *static_cast<Value*>(call.result) = Value::of(body(A::get(call)...));
    }
    return true;
}

void note_self_contained(Rule& rule, bool (*never_throws)(const void*, Batch*));

template <class T>
void delete_as(const void* object) {
    delete static_cast<const T*>(object);
}

/// Wraps `object` in a shared_ptr. Not a template, to avoid an instantiation for each callable.
std::shared_ptr<const void> share(const void* object, void (*deleter)(const void*));

template <RuleKind K, class F, class Kept>
void keep_callable(Rule& rule, Kept callable) {
    constexpr bool takes_item = K == RuleKind::reducer || K == RuleKind::scatter;
    rule.kind = K;
    rule.callable = share(new Kept(std::move(callable)), delete_as<Kept>);
    [&]<class... A>(TypeList<A...>) {
        (A::template declare<takes_item>(rule), ...);
    }(ArgumentsOf<F>{});
}

template <RuleKind K, class F>
bool invoke_erased(const void* callable, const Call& call) {
    if constexpr (K == RuleKind::acceptor) {
        // The rejection is caught here, next to the acceptor, so that few frames are unwound.
        try {
            return invoke<K>(*static_cast<const F*>(callable), call, ArgumentsOf<F>{});
        } catch (const SetRejected&) {
            return false;
        }
    } else {
        return invoke<K>(*static_cast<const F*>(callable), call, ArgumentsOf<F>{});
    }
}

/// The translator for an operation that is submitted directly: it just applies the operation.
template <class Operation>
struct PassThroughTranslator {
    void operator()(UpdateSet& set, const Operation& operation) const { set.apply(operation); }
};

/// Fills in the parts of `rule` that come from its callable. For a system's body, see `bind_body`.
template <RuleKind K, class F>
void set_callable(Rule& rule, F callable) {
    if constexpr (check_const<F>()) {
        if constexpr (check_callable<K, F>()) {
            keep_callable<K, F>(rule, std::move(callable));
            if constexpr (K == RuleKind::invariant) {
                rule.holds = RowLoop<F>::holds;
                rule.holds_for_batch = RowLoop<F>::all_hold;
            } else if constexpr (K == RuleKind::scatter) {
                rule.invoke = [](const void* body, const Call& call) {
                    using Item = typename RowOf<ArgumentsOf<F>>::Is;
                    const auto& task_range = *static_cast<const TaskRange*>(call.special_argument);
                    const void* const item = &values_of<Item>(task_range.items)[task_range.first];
                    return invoke_erased<K, F>(body, {.context = call.context, .rows = &item});
                };
            } else {
                rule.invoke = invoke_erased<K, F>;
            }
            using Result = std::remove_cvref_t<ResultOf<F>>;
            if constexpr (K == RuleKind::provider) {
                rule.provides = &class_id<Result>;
                if constexpr (Described<Result>) {
                    rule.provided = type_of<std::optional<Result>>();
                }
            } else if constexpr (K == RuleKind::acceptor && !std::is_void_v<Result> &&
                                 !std::is_same_v<Result, Value>) {
                rule.result = type_of<Result>();
            }
        }
    }
}

template <RuleKind K, SystemKind S, class F>
void bind_body(Rule& rule) {
    using Result = std::remove_cvref_t<ResultOf<F>>;
    if constexpr (S == SystemKind::callback || S == SystemKind::chunked) {
        rule.invoke = invoke_erased<K, F>;
    } else if constexpr (S == SystemKind::pipeline) {
        rule.run_batch = RowLoop<F, true>::run;
    } else {
        rule.run_batch = RowLoop<F>::run;
        if constexpr (!RowLoop<F>::uses_context) {
            note_self_contained(rule, RowLoop<F>::never_throws);
        }
    }
    if constexpr (K == RuleKind::agent) {
        declare_actions<Result>(rule);
    } else if constexpr (!std::is_void_v<Result>) {
        rule.item = &class_id<Result>;
        rule.make_items = ItemsOf<Result>::make;
    }
}

template <RuleKind K, SystemKind S, class F>
constexpr bool check_system() {
    if constexpr (!check_const<F>()) {
        return false;
    } else if constexpr (S == SystemKind::chunked) {
        return check_chunked<F>();
    } else {
        return check_body<K, S, F>();
    }
}

/// Returns a system or agent of kind `S` with this body.
template <SystemKind S, RuleKind K = RuleKind::system, class F>
Rule make_system(F body) {
    Rule rule;
    rule.shape = S;
    if constexpr (check_system<K, S, F>()) {
        keep_callable<K, F>(rule, std::move(body));
        bind_body<K, S, F>(rule);
    }
    return rule;
}

/// Returns a rule that left-folds a chunked system's task results and passes the total to `finish`.
template <class T, class Combine, class Finish>
Rule make_reducer(T initial, Combine combine, Finish finish) {
    struct Reducer {
        T initial;
        Combine combine;
        Finish finish;
    };
    Rule rule;
    if constexpr (check_const<Finish>() && check_callable<RuleKind::reducer, Finish>()) {
        static_assert(
            std::is_same_v<typename RowOf<ArgumentsOf<Finish>>::Is, T>,
            "a reduction ends with the type that it starts with: for a double, write 0.0");
        keep_callable<RuleKind::reducer, Finish>(
            rule, Reducer{std::move(initial), std::move(combine), std::move(finish)});
        rule.invoke = [](const void* callable, const Call& call) {
            const auto& self = *static_cast<const Reducer*>(callable);
            T total = self.initial;
            for (const auto& value : std::as_const(
                     values_of<T>(static_cast<TaskRange*>(call.special_argument)->items))) {
                total = self.combine(std::move(total), value);
            }
            const void* const row = &total;
            return invoke_erased<RuleKind::reducer, Finish>(
                &self.finish, {.context = call.context, .rows = &row});
        };
    }
    return rule;
}

}  // namespace takt::detail
