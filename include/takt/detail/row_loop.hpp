#pragma once

// The per-row loops. They are the only part of the engine that is inlined around a user's code.

#include <takt/detail/arguments.hpp>

namespace takt::detail {

/// Whether an agent's result holds any number of actions rather than being one.
template <class T>
concept ActionList = !Described<T> && requires(const T& list) {
    list.begin();
    typename T::value_type;
};

template <class T>
void declare_actions(Rule& rule) {
    if constexpr (is_instance<T, std::optional> || ActionList<T>) {
        declare_actions<typename T::value_type>(rule);
    } else if constexpr (is_instance<T, std::variant>) {
        [&]<class... Each>(Tag<std::variant<Each...>>) {
            (declare_actions<Each>(rule), ...);
        }(Tag<T>{});
    } else if constexpr (!std::is_same_v<T, std::monostate> && !std::is_same_v<T, Value>) {
        static_assert(
            Described<T>,
            "an agent returns a described action, or an optional, variant or vector of them");
        rule.actions.push_back(type_of<T>());
    }
}

template <class T>
void act(Context& context, const T& result) {
    if constexpr (is_instance<T, std::optional>) {
        if (result) {
            act(context, *result);
        }
    } else if constexpr (ActionList<T>) {
        for (const auto& each : result) {
            act(context, each);
        }
    } else if constexpr (is_instance<T, std::variant>) {
        std::visit([&](const auto& held) { act(context, held); }, result);
    } else if constexpr (std::is_same_v<T, Value>) {
        if (result) {
            ContextAccess::act(context, result);
        }
    } else if constexpr (!std::is_same_v<T, std::monostate>) {
        ContextAccess::act(context, ValueView::of(result));
    }
}

template <class F, class Arguments = ArgumentsOf<F>>
class RowLoop;

template <class F, class... A>
class RowLoop<F, TypeList<A...>> {
public:
    /// Runs a system or an agent.
    static void run(const void* callable, Batch& batch, Context& context) {
        const F& body = *static_cast<const F*>(callable);
        if constexpr (can_be_dense) {
            if (batch.dense != 0) {
                run_dense(body, batch, context, rows_of<A>(batch.rows)...,
                          rows_of<A>(batch.sources)...);
                return;
            }
        }
        run_masked(body, batch, context, rows_of<A>(batch.rows)...);
    }

    /// Whether an invariant holds for every match.
    static bool all_hold(const void* callable, const Batch& batch) {
        const F& body = *static_cast<const F*>(callable);
        unsigned broken = 0;
        const auto test = [&](std::uint32_t slot) {
            broken |= body(pick<A>(rows_of<A>(batch.sources), batch, slot, nullptr)...) ? 0U : 1U;
        };
        if (batch.dense == 0) {
            batch.matches.for_each(test);
        }
        for (std::uint32_t slot = 0; slot != batch.dense; ++slot) {
            test(slot);
        }
        return broken == 0;
    }

    /// Whether an invariant holds for one entity.
    static bool holds(const void* callable, Entity entity, const void* const* rows) {
        return (*static_cast<const F*>(callable))(single<A>(entity, rows)...);
    }

private:
    using Result = typename Signature<F>::Result;

    template <class Arg>
    using Row = std::conditional_t<Arg::is_data, typename Arg::Bare, std::byte>;

    static constexpr bool can_be_dense =
        ((A::kind != Takes::rewrite || std::is_trivially_copyable_v<Row<A>>)&&...);
    static constexpr bool uses_context =
        !std::is_void_v<Result> || ((!A::is_data && A::kind != Takes::entity) || ...);

    template <class Arg, class Void>
    static auto* rows_of(const std::array<Void*, max_columns>& columns) {
        using Pointer = std::conditional_t<std::is_const_v<Void>, const Row<Arg>*, Row<Arg>*>;
        return static_cast<Pointer>(Arg::is_data ? columns[Arg::row % max_columns] : nullptr);
    }

    template <class Arg, class T>
    static decltype(auto) pick(T* rows, const Batch& batch, std::uint32_t slot, Context* context) {
        if constexpr (Arg::is_data) {
            return rows[slot];
        } else if constexpr (Arg::kind == Takes::entity) {
            return entity_at(batch.first, slot, batch.generations);
        } else {
            return Arg::get({context});
        }
    }

    template <class Arg>
    static decltype(auto) single(Entity entity, const void* const* rows) {
        if constexpr (Arg::is_data) {
            return *static_cast<const Row<Arg>*>(rows[Arg::row]);
        } else {
            return Entity{entity};
        }
    }

    [[gnu::always_inline]] static void run_one(const F& body, Batch& batch, Context& context,
                                               std::uint32_t slot, Row<A>*... rows) {
        // Free unless the body can throw.
        try {
            if constexpr (uses_context) {
                ContextAccess::enter(context, entity_at(batch.first, slot, batch.generations));
            }
            if constexpr (std::is_void_v<Result>) {
                body(pick<A>(rows, batch, slot, &context)...);
            } else {
                act(context, body(pick<A>(rows, batch, slot, &context)...));
            }
        } catch (...) {
            batch.failed_slot = slot;
            throw;
        }
    }

    template <class Arg>
    static void copy_row(Row<Arg>* rows, const Row<Arg>* sources, std::uint32_t slot) {
        if constexpr (Arg::kind == Takes::rewrite) {
            rows[slot] = sources[slot];
        }
    }

    // The copy and the edit fuse into one pass, which `__restrict` lets the compiler vectorise.
    [[gnu::noinline]] static void run_dense(const F& body, Batch& batch, Context& context,
                                            Row<A>* __restrict... rows,
                                            const Row<A>* __restrict... sources) {
        const std::uint32_t count = batch.dense;
        for (std::uint32_t slot = 0; slot != count; ++slot) {
            (copy_row<A>(rows, sources, slot), ...);
            run_one(body, batch, context, slot, rows...);
        }
    }

    static void run_masked(const F& body, Batch& batch, Context& context, Row<A>*... rows) {
        batch.matches.for_each(
            [&](std::uint32_t slot) { run_one(body, batch, context, slot, rows...); });
    }
};

}  // namespace takt::detail
