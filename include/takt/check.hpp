#pragma once

#include <takt/detail/rule.hpp>
#include <takt/proposal.hpp>
#include <takt/world.hpp>

namespace takt {

/// What a constraint works on: one set that has just been applied. It reads the staged state, with
/// that set in it.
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
    /// The set that is being checked.
    [[nodiscard]] const Proposal& set() const { return set_; }

    /// The stage's snapshot. The first call in a stage copies the pages that the stage has written.
    [[nodiscard]] const Reader& snapshot() const;

    /// The entities whose component `T` this set wrote, created or removed, itself or through an
    /// acceptor, in index order. For a table, the keys.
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

    /// The same for any type in any role, a resource included.
    [[nodiscard]] std::vector<Address> written(const Type& type, Role role) const;

    /// Rejects the set with a reason. Returning false does so with the constraint's name.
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
    mutable std::optional<Reader> snapshot_;
};

/// What an owner is asked: whether someone else's set may create or remove one of its rows.
///
///     builder.owns<Purse>([](const takt::RowRequest& request, const Purse& purse) {
///         return purse.coins == 0;  // only empty purses come and go
///     });
struct RowRequest {
    bool creates = false;     ///< Else it removes.
    Entity entity;            ///< Null unless the row is a component.
    ValueView key;            ///< Empty unless the row is in a table.
    std::string_view author;  ///< The name of the rule that asks, or "host".
};

}  // namespace takt
