#pragma once

// Parameters that a rule can take, for the engine to fill in.

#include <takt/detail/column.hpp>
#include <takt/report.hpp>
#include <takt/task.hpp>

#include <iterator>
#include <span>

namespace takt {

/// Injects the one system added with `Schedule::add` that is a `System` or derives from it. If
/// there is none or more than one, building the simulation throws.
///
///     schedule.each("shop", stage, [](Basket& basket, takt::Need<Prices> prices) {
///         basket.cost = prices->of(basket.good);
///     });
template <class System>
class Need {
public:
    explicit Need(const System& system) : system_{&system} {}

    const System& operator*() const { return *system_; }
    const System* operator->() const { return system_; }

private:
    const System* system_;
};

/// What the provider of `T` returns for this entity. If there is no such provider or more than one,
/// building the simulation throws.
///
///     schedule.provide("sight", [](takt::Entity self, takt::Context& ctx) { return Sight{...}; });
///     schedule.agent("wolf", stage, [](Wolf& memory, takt::Given<Sight> sight) { ... });
template <class T>
class Given {
public:
    explicit Given(T value) : value_{std::move(value)} {}

    const T& operator*() const { return value_; }
    const T* operator->() const { return &value_; }

private:
    T value_;
};

/// What happened to an entity's `T` since this system last completed. Several flags can be set: a
/// row that came and went is `added` and `removed`. Taking this parameter adds a change filter.
///
///     schedule.each("index", stage, [](takt::Entity entity, takt::Change<Position> position) {
///         position.row == nullptr ? forget(entity) : place(entity, *position.row);
///     });
template <class T>
struct Change {
    const T* row = nullptr;  ///< The current row. Null if it is absent, or the entity is gone.
    bool added = false;
    bool changed = false;  ///< A commit changed the row's bits.
    bool removed = false;  ///< The row was removed, or its entity was destroyed.
};

/// The receipts for the actions that this entity's agent returned the last time the agent ran.
using Receipts = std::span<const AgentReceipt>;

/// The events of one type that were committed since this system last completed, oldest first.
///
///     schedule.system("score", stage, [](takt::Events<Goal> goals, takt::Context& ctx) {
///         // Once for each goal, however many ticks have passed.
///         ctx.propose().add(takt::resource, &Score::goals, goals.size());
///     });
template <class E>
class Events {
public:
    class Iterator {
    public:
        using iterator_category = std::forward_iterator_tag;
        using value_type = E;
        using reference = const E&;
        using pointer = const E*;
        using difference_type = std::ptrdiff_t;

        Iterator() = default;

        const E* operator->() const { return static_cast<const E*>(events_->find(index_)); }
        const E& operator*() const { return *operator->(); }
        Iterator& operator++() {
            ++index_;
            return *this;
        }
        Iterator operator++(int) { return {events_, index_++}; }
        friend bool operator==(const Iterator&, const Iterator&) = default;

    private:
        friend Events;

        Iterator(const detail::Column* events, std::size_t index)
            : events_{events}, index_{static_cast<std::uint32_t>(index)} {}

        const detail::Column* events_ = nullptr;
        std::uint32_t index_ = 0;
    };

    [[nodiscard]] std::size_t size() const { return events_ == nullptr ? 0 : events_->size(); }
    [[nodiscard]] bool empty() const { return size() == 0; }
    [[nodiscard]] Iterator begin() const { return {events_, 0}; }
    [[nodiscard]] Iterator end() const { return {events_, size()}; }

private:
    template <class, std::size_t, std::size_t>
    friend struct detail::Argument;

    explicit Events(const detail::Column* events) : events_{events} {}

    const detail::Column* events_;
};

}  // namespace takt
