#pragma once

// The per-row loops. They are the only part of the engine that is inlined around a user's code.

#include <takt/detail/arguments.hpp>

namespace takt::detail {

/// Whether an agent's result type is a range of actions rather than a single action.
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
    } else if constexpr (std::is_same_v<T, Value>) {
        rule.any_action = true;
    } else if constexpr (!std::is_same_v<T, std::monostate>) {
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

/// Runs `F` over one batch. `F` returns a pipeline's item if `Gathers`, and otherwise any actions.
template <class F, bool Gathers = false, class Arguments = ArgumentsOf<F>>
class RowLoop;

template <class F, bool Gathers, class... A>
class RowLoop<F, Gathers, TypeList<A...>> {
public:
    static constexpr bool uses_context =
        !(Gathers || std::is_void_v<typename Signature<F>::Result>) ||
        ((!A::is_data && A::kind != ParameterKind::entity) || ...);

    /// Runs a system, an agent or a gather.
    static void run(const void* callable, Batch& batch, Context& context) {
        const F& body = *static_cast<const F*>(callable);
        if (!uses_context && batch.dense != 0) {
#ifdef TAKT_DETAIL_AVX2
            if (__builtin_cpu_supports("avx2")) {
                return run_dense_with_avx2(body, batch, context, rows_of<A>(batch)...);
            }
#endif
            return run_dense(body, batch, context, rows_of<A>(batch)...);
        }
        [&](Row<A>*... rows) {
            batch.matches.for_each(
                [&](std::uint32_t slot) { run_one<false>(body, batch, context, slot, rows...); });
        }(rows_of<A>(batch)...);
    }

    /// Returns whether the body is known not to throw: it is `noexcept`, or the optimiser removed
    /// the catch block below. Only speed depends on the answer. Pass a null `batch` that the
    /// optimiser cannot see, so that the call is compiled but never run.
    static bool never_throws(const void* callable, Batch* batch) {
        bool threw = false;
        if (batch != nullptr) {
            try {
                (*static_cast<const F*>(callable))(
                    pick<A, true>(rows_of<A>(*batch), *batch, batch->dense, nullptr)...);
            } catch (...) {
                threw = true;
            }
        }
        return std::is_nothrow_invocable_v<const F&, typename A::Declared...> ||
               (__builtin_constant_p(threw) != 0 && !threw);
    }

    /// Returns whether an invariant holds for every matching entity of the batch.
    static bool all_hold(const void* callable, const Batch& batch) {
        const F& body = *static_cast<const F*>(callable);
        unsigned broken = 0;
        if (batch.dense == 0) {
            batch.matches.for_each([&](std::uint32_t slot) {
                broken |=
                    body(pick<A, false>(rows_of<A>(batch), batch, slot, nullptr)...) ? 0U : 1U;
            });
        }
        for (std::uint32_t slot = 0; slot != batch.dense; ++slot) {
            broken |= body(pick<A, true>(rows_of<A>(batch), batch, slot, nullptr)...) ? 0U : 1U;
        }
        return broken == 0;
    }

    /// Returns whether an invariant holds for one entity.
    static bool holds(const void* callable, Entity entity, const void* const* rows) {
        return (*static_cast<const F*>(callable))(single<A>(entity, rows)...);
    }

private:
    using Result = typename Signature<F>::Result;

    template <class Arg>
    using Row = std::conditional_t<Arg::is_data, typename Arg::Subject, std::byte>;

    template <class Arg>
    static Row<Arg>* rows_of(const Batch& batch) {
        return static_cast<Row<Arg>*>(Arg::is_data ? batch.rows[Arg::row % max_columns] : nullptr);
    }

    template <class Arg, bool Dense, class T>
    static decltype(auto) pick(T* rows, const Batch& batch, std::size_t slot, Context* context) {
        if constexpr (Arg::is_optional) {
            return pick_optional<Arg>(rows, batch, static_cast<std::uint32_t>(slot));
        } else if constexpr (Arg::is_data) {
            return rows[Dense ? slot : batch.positions[Arg::row][slot]];
        } else if constexpr (Arg::kind == ParameterKind::entity) {
            return entity_at(batch.first, static_cast<std::uint32_t>(slot), batch.generations);
        } else {
            return Arg::get({context});
        }
    }

    template <class Arg, class T>
    static typename Arg::Bare pick_optional(T* rows, const Batch& batch, std::uint32_t slot) {
        const Page* page = batch.pages[Arg::row];
        T* row = page != nullptr && page->has(slot) ? rows + page->position(slot) : nullptr;
        if constexpr (Arg::kind == ParameterKind::change) {
            const Backlog& since = *batch.backlogs[Arg::row];
            return {row, since.added.test(slot), since.changed.test(slot),
                    since.removed.test(slot)};
        } else {
            return row;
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

    template <bool Dense>
    [[gnu::always_inline]] static void run_one(const F& body, Batch& batch, Context& context,
                                               std::size_t position, Row<A>*... rows) {
        const auto slot = static_cast<std::uint32_t>(position);
        // The try block costs nothing unless the body can throw.
        try {
            if constexpr (uses_context) {
                ContextAccess::enter(context, entity_at(batch.first, slot, batch.generations));
            }
            if constexpr (std::is_void_v<Result>) {
                body(pick<A, Dense>(rows, batch, position, &context)...);
            } else if constexpr (Gathers) {
                values_of<std::remove_cvref_t<Result>>(batch.items)
                    .push_back(body(pick<A, Dense>(rows, batch, position, &context)...));
            } else {
                act(context, body(pick<A, Dense>(rows, batch, position, &context)...));
            }
        } catch (...) {
            batch.failed_slot = slot;
            throw;
        }
    }

    static constexpr std::uint32_t strip = 32;

    // Pages are not contiguous, so the hardware prefetcher would miss the next page. For large
    // columns, fetching only into the outer caches allows more cache lines in flight at once.
    template <class Arg, bool Large>
    [[gnu::always_inline]] static void prefetch_strip(const Batch& batch, std::size_t slot) {
        if constexpr (Arg::is_data && !Arg::is_optional && sizeof(Row<Arg>) <= 64) {
            const auto* start =
                static_cast<const std::byte*>(batch.next[Arg::row]) + slot * sizeof(Row<Arg>);
            for (std::size_t line = 0; line < strip * sizeof(Row<Arg>); line += 64) {
                Large ? __builtin_prefetch(start + line, 0, 1) : __builtin_prefetch(start + line);
            }
        }
    }

    // A page being written never aliases another column's page. `__restrict` allows vectorising.
    [[gnu::noinline]] static void run_dense(const F& body, Batch& batch, Context& context,
                                            Row<A>* __restrict... rows) {
        loop_densely(body, batch, context, rows...);
    }

#ifdef TAKT_DETAIL_AVX2
    [[gnu::noinline, gnu::target("avx2")]] static void run_dense_with_avx2(
        const F& body, Batch& batch, Context& context, Row<A>* __restrict... rows) {
        loop_densely(body, batch, context, rows...);
    }
#endif

    [[gnu::always_inline]] static void loop_densely(const F& body, Batch& batch, Context& context,
                                                    Row<A>*... rows) {
        const std::uint32_t count = batch.dense;
        std::size_t slot = 0;
        for (; slot + strip <= count; slot += strip) {
            if (batch.is_large) {
                (prefetch_strip<A, true>(batch, slot), ...);
            } else {
                (prefetch_strip<A, false>(batch, slot), ...);
            }
            for (std::size_t i = 0; i != strip; ++i) {
                run_one<true>(body, batch, context, slot + i, rows...);
            }
        }
        for (; slot != count; ++slot) {
            run_one<true>(body, batch, context, slot, rows...);
        }
    }
};

}  // namespace takt::detail
