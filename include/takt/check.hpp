#pragma once

#include <takt/detail/rule.hpp>
#include <takt/proposal.hpp>
#include <takt/world.hpp>

namespace takt {

/// The context of a constraint, for one update set that has just been applied. Reads see the staged
/// state, including that set's changes.
///
///     schedule.constraint("spend at most 100 a stage", [](takt::Check& check) {
///         for (const takt::Entity payer : check.written<Purse>()) {
///             const Purse* before = check.snapshot().try_get<Purse>(payer);
///             const Purse* after = check.try_get<Purse>(payer);
///             if (before && after && before->coins - after->coins > 100) {
///                 check.raise(Flagged{payer});
///                 return false;
///             }
///         }
///         return true;
///     });
class Check : public Context {
public:
    /// Returns the set that is being checked.
    [[nodiscard]] const Proposal& set() const { return set_; }

    /// Returns the stage's snapshot. A stage's first call copies the pages written in that stage.
    [[nodiscard]] const Reader& snapshot() const;

    /// Returns the entities whose component `T` this set wrote, created or removed, directly or
    /// through an acceptor, in index order. If `T` is a table, returns the keys.
    template <class T>
    [[nodiscard]] auto written() const {
        if constexpr (detail::TableType<T>) {
            std::vector<typename T::Key> keys;
            for (const Address& row : written(type_of<T>(), Role::table)) {
                keys.push_back(row.key().as<typename T::Key>());
            }
            return keys;
        } else {
            std::vector<Entity> entities;
            for (const Address& row : written(type_of<T>(), Role::component)) {
                entities.push_back(row.entity());
            }
            return entities;
        }
    }

    /// Returns the addresses of the written rows, for any type and role, including a resource.
    [[nodiscard]] std::vector<Address> written(const Type& type, Role role) const;

    /// Rejects the set with `reason`. Returning false also rejects it, with the constraint's name.
    void reject(std::string_view reason);

    /// Sends an event if, and only if, this constraint rejects the set.
    template <detail::Described E>
    void raise(const E& event) {
        raise(ValueView::of(event));
    }
    void raise(ValueView event);

private:
    friend detail::Validator;

    [[gnu::always_inline]] Check(detail::Validator& validator, const Proposal& set,
                                 const detail::Shared<detail::WorldData>& world,
                                 const detail::Invocation& call)
        : Context{world, call}, validator_{&validator}, set_{set} {}

    detail::Validator* validator_;
    Proposal set_;
    mutable std::optional<detail::PlainReader> snapshot_;
};

/// Passed to an owner's gate when someone else's set tries to create or remove an owned row.
///
///     builder.owns<Purse>([](const takt::RowRequest& request, const Purse& purse) {
///         return purse.coins == 0;  // only empty purses come and go
///     });
struct RowRequest {
    bool creates = false;     ///< False if the row is being removed.
    Entity entity;            ///< Null unless the row is a component.
    ValueView key;            ///< Empty unless the row is in a table.
    std::string_view author;  ///< The name of the requesting rule, or "host".
};

}  // namespace takt
