#include <takt/check.hpp>

#include "transaction/validator.hpp"

#include <algorithm>
#include <functional>

namespace takt {

const Reader& Check::snapshot() const {
    if (!snapshot_) {
        snapshot_.emplace(detail::storage_of(validator_->transaction().snapshot()), observer());
    }
    return *snapshot_;
}

std::vector<Address> Check::written(const Type& type, Role role) const {
    if (observer() != nullptr) {
        observer()->on_read(detail::info_of(type), detail::tag_of(role));
    }
    const detail::Transaction& transaction = validator_->transaction();
    const detail::Slot slot = data().slot_of(detail::info_of(type), detail::tag_of(role));
    const auto before = [&](detail::RowId a, detail::RowId b) {
        return role == Role::table ? detail::key_before(*detail::info_of(type).key, a.key, b.key)
                                   : a.index < b.index;
    };
    std::vector<detail::RowId> rows;
    for (const detail::UndoEntry& change : transaction.writes_of_set()) {
        if (change.slot == slot) {
            rows.push_back(change.row());
        }
    }
    std::ranges::sort(rows, before);
    rows.erase(std::unique(rows.begin(), rows.end(), std::not_fn(before)), rows.end());

    std::vector<Address> addresses;
    for (const detail::RowId row : rows) {
        if (role == Role::table) {
            addresses.push_back(
                Address::table(type, detail::view_of(*detail::info_of(type).key, row.key)));
        } else if (role == Role::resource) {
            addresses.push_back(Address::resource(type));
        } else {
            // Destroying the entity incremented the generation of its index.
            Entity entity{row.index, data().generation(row.index)};
            entity.generation -= data().alive(entity) ? 0U : 1U;
            addresses.push_back(Address::component(type, entity));
        }
    }
    return addresses;
}

void Check::reject(std::string_view reason) {
    validator_->reject(Code::constraint, detail::ContextAccess::rule(*this).id, reason);
}

void Check::raise(ValueView event) {
    validator_->raise(event);
}

}  // namespace takt
