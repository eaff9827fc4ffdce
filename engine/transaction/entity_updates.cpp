// Applies spawn and destroy updates.

#include "state/own_stores.hpp"
#include "transaction/validator.hpp"

#include <takt/text.hpp>

namespace takt::detail {

bool Validator::spawn(Validator& self, UpdateRecord& update) {
    const auto* name = static_cast<const std::string*>(update.value);
    if (name != nullptr && find_name(self.transaction_.staged(), *name)) [[unlikely]] {
        return self.reject(Code::name_taken, update.author,
                           "the name " + in_quotes(*name) + " is taken");
    }
    const Entity real = self.entities_.spawn(name);
    self.handles_.add(update.entity(), real);
    update.entity_bits = bits_of(real);
    return true;
}

bool Validator::destroy_entity(Validator& self, UpdateRecord& update) {
    if (const Next next = self.locate_entity(update); next != Next::proceed) {
        return next == Next::skip;
    }
    for (const TypeInfo* type : self.plan_.owned) {
        const Store* store = self.transaction_.staged().find(*type, tag_of(Role::component));
        const void* row = store == nullptr ? nullptr : store->column.find(update.entity().index);
        if (row != nullptr && self.plan_.is_foreign(self.plan_.of(*type), update.author) &&
            !self.owner_allows(update, *type, row)) {
            return false;
        }
    }
    self.entities_.destroy(update.entity());
    return true;
}

}  // namespace takt::detail
