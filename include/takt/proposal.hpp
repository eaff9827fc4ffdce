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
    /// What it does.
    [[nodiscard]] Verb verb() const { return record_->verb; }

    /// The name of the rule that made it.
    [[nodiscard]] const std::string& author() const;

    /// The component, resource, table, event or operation. No type for a spawn or destroy.
    [[nodiscard]] Type type() const;

    /// The row or field that it reads or writes, if any.
    [[nodiscard]] std::optional<Address> address() const;

    /// The entity that it spawns, destroys or has a component of. Else null.
    [[nodiscard]] Entity entity() const;

    /// The new value, amount, compared value, event, operation or spawned name. Else empty.
    [[nodiscard]] ValueView value() const;

    /// Whether its type is `T`.
    template <class T>
    [[nodiscard]] bool targets() const {
        return record_->type != nullptr && *record_->type == detail::info_of<T>();
    }

    /// Whether it is about exactly this field.
    template <class T, class F>
    [[nodiscard]] bool targets(F T::*field) const {
        return record_->type != nullptr &&
               detail::row_type(*record_->type) == detail::info_of<T>() &&
               record_->offset == detail::offset_of<T>(field);
    }

    /// Only the engine makes one.
    Update(const detail::Plan& plan, detail::UpdateRecord& record)
        : plan_{&plan}, record_{&record} {}

private:
    friend class Proposal;

    [[nodiscard]] bool has_row() const;

    const detail::Plan* plan_;
    detail::UpdateRecord* record_;
};

/// A set that has been proposed. A constraint inspects it. A resolver can also add updates to its
/// end, as their author, and change, drop or re-prioritise it.
///
///     schedule.resolve("no gifts to the king", [](takt::Proposal& set) {
///         if (const Gift* gift = set.operation<Gift>(); gift != nullptr && gift->royal) {
///             set.drop("the king takes no gifts");
///         }
///     });
class Proposal : public UpdateSet {
public:
    /// The updates that the set had when `updates` was called, less those erased since.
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

    /// The system, agent or handler that proposed it, or "submitted".
    [[nodiscard]] const std::string& origin() const;

    /// A range of `Update`, in order.
    [[nodiscard]] Updates updates() const;

    /// The set's first operation of this type, or null.
    template <class Operation>
    [[nodiscard]] const Operation* operation() const {
        return static_cast<const Operation*>(operation(type_of<Operation>()).data());
    }
    [[nodiscard]] ValueView operation(const Type& type) const;

    /// Takes one update out. If its author owns a row that it changes in this set, the whole set
    /// is rejected instead: half of a ledger's transfer must never commit.
    void erase(const Update& update);

    /// Gives an update another `value`, and becomes its author. Guarded as `erase` is.
    void replace(const Update& update, ValueView value);

    template <class T>
        requires(!std::is_base_of_v<ValueView, T>)
    void replace(const Update& update, const T& value) { replace(update, ValueView::of(value)); }

    /// Rejects the set.
    void drop(std::string_view reason) { refuse(Code::dropped, reason); }

    /// Makes this set and another, with all that either is joined to, pass or fail as one. They are
    /// applied one after another where the first of them stands, and invariants and constraints
    /// check only the state after the last. Each keeps its receipt.
    ///
    ///     schedule.resolve_all<MoveTo>("at once", [](std::span<takt::Proposal> moves) {
    ///         for (takt::Proposal& move : moves) { move.join(moves.front()); }
    ///     });
    void join(const Proposal& other) { lane_->joins.emplace_back(set_, other.set_); }

    /// Only the engine makes one.
    Proposal(const UpdateSet& set, const detail::Plan& plan) : UpdateSet{set}, plan_{&plan} {}

private:
    friend detail::Validator;

    [[nodiscard]] bool may_change(const detail::UpdateRecord& update);

    const detail::Plan* plan_;
};

}  // namespace takt
