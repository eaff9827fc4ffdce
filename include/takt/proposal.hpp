#pragma once

#include <takt/update_set.hpp>

#include <iterator>

namespace takt {
namespace detail {
class Plan;
}

/// One update of a proposed set, as resolvers and constraints inspect it.
///
///     if (update.verb() == takt::Verb::add && update.targets(&Purse::coins)) {
///         income += update.value().as<std::int64_t>();
///     }
class Update {
public:
    /// Returns what the update does.
    [[nodiscard]] Verb verb() const { return record_->verb; }

    /// Returns the name of the rule that made the update.
    [[nodiscard]] const std::string& author() const;

    /// Returns the component, resource, table, event or operation type. Empty for spawn or destroy.
    [[nodiscard]] Type type() const;

    /// Returns the row or field that the update reads or writes, if any.
    [[nodiscard]] std::optional<Address> address() const;

    /// Returns the entity that is spawned or destroyed, or whose component is targeted, or null.
    [[nodiscard]] Entity entity() const;

    /// Returns the new value, amount, compared value, event, operation or spawned name, if any.
    [[nodiscard]] ValueView value() const;

    /// Returns whether `type()` is `T`.
    template <class T>
    [[nodiscard]] bool targets() const {
        return record_->type != nullptr && *record_->type == detail::info_of<T>();
    }

    /// Returns whether the update targets exactly this field.
    template <class T, class F>
    [[nodiscard]] bool targets(F T::*field) const {
        return record_->type != nullptr &&
               detail::row_type(*record_->type) == detail::info_of<T>() &&
               record_->offset == detail::offset_of<T>(field);
    }

private:
    friend class Proposal;
    template <class T, class... Argument>
    friend T detail::construct(Argument&&... arguments);

    Update(const detail::Plan& plan, detail::UpdateRecord& record)
        : plan_{&plan}, record_{&record} {}

    [[nodiscard]] bool has_row() const;

    const detail::Plan* plan_;
    detail::UpdateRecord* record_;
};

/// A proposed update set. A constraint can inspect it. A resolver can also change, drop or
/// re-prioritise it, and append updates, whose author is then the resolver.
///
///     schedule.resolve("no gifts to the king", [](takt::Proposal& set) {
///         if (const Gift* gift = set.operation<Gift>(); gift != nullptr && gift->royal) {
///             set.drop("the king takes no gifts");
///         }
///     });
class Proposal : public UpdateSet {
public:
    /// The updates that the set had when `updates` was called, minus any erased since.
    class Updates {
    public:
        using value_type = Update;
        using difference_type = std::ptrdiff_t;

        [[nodiscard]] Updates begin() const { return *this; }
        [[nodiscard]] static std::default_sentinel_t end() { return {}; }

        Update operator*() const { return {*plan_, **link_}; }
        Updates& operator++();
        void operator++(int) { ++*this; }
        bool operator==(std::default_sentinel_t /*unused*/) const { return link_ == last_link_; }

    private:
        friend Proposal;
        void skip_erased();

        const detail::Plan* plan_ = nullptr;
        detail::UpdateRecord** link_ = nullptr;
        detail::UpdateRecord** last_link_ = nullptr;
    };

    /// Returns the name of the system, agent or handler that proposed the set, or "submitted".
    [[nodiscard]] const std::string& origin() const;

    /// Returns the set's updates in order, as a range of `Update`.
    [[nodiscard]] Updates updates() const;

    /// Returns the set's first operation of this type, or null.
    template <class Operation>
    [[nodiscard]] const Operation* operation() const {
        return static_cast<const Operation*>(operation(type_of<Operation>()).data());
    }
    [[nodiscard]] ValueView operation(const Type& type) const;

    /// Removes one update. If the update's author owns a row that the author changes in this set,
    /// the whole set is rejected instead: half of a ledger's transfer must never commit.
    void erase(const Update& update);

    /// Replaces an update's value, and makes this resolver its author. Restricted like `erase`.
    void replace(const Update& update, ValueView value);

    template <class T>
        requires(!std::is_base_of_v<ValueView, T>)
    void replace(const Update& update, const T& value) { replace(update, ValueView::of(value)); }

    /// Rejects the set.
    void drop(std::string_view reason) { refuse(Code::dropped, reason); }

    /// Joins this set and `other`, with any sets already joined to either, so that all are accepted
    /// or all rejected. They are applied consecutively, at the position of the first. Invariants
    /// and constraints check only the state after the last. Each set keeps its own receipt.
    ///
    ///     schedule.resolve_all<MoveTo>("at once", [](std::span<takt::Proposal> moves) {
    ///         for (takt::Proposal& move : moves) { move.join(moves.front()); }
    ///     });
    void join(const Proposal& other) { buffer_->joins.emplace_back(set_, other.set_); }

private:
    friend detail::Validator;
    template <class T, class... Argument>
    friend T detail::construct(Argument&&... arguments);

    Proposal(const UpdateSet& set, const detail::Plan& plan) : UpdateSet{set}, plan_{&plan} {}

    [[nodiscard]] bool may_change(const detail::UpdateRecord& update);

    const detail::Plan* plan_;
};

}  // namespace takt
