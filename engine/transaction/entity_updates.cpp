// spawn and destroy.

#include "state/own_stores.hpp"
#include "text/words.hpp"
#include "transaction/validator.hpp"

namespace takt::detail {

bool Validator::spawn(UpdateRecord& update) {
    const auto* name = static_cast<const std::string*>(update.value);
    if (name != nullptr && find_name(transaction_.staged(), *name)) {
        return reject(Code::name_taken, update.author,
                      "the name " + in_quotes(*name) + " is taken");
    }
    const Entity real = entities_.spawn(name);
    handles_.add(update.entity(), real);
    update.entity_bits = bits_of(real);
    return true;
}

bool Validator::destroy(UpdateRecord& update) {
    if (const Next next = locate_entity(update); next != Next::proceed) {
        return next == Next::skip;
    }
    for (const TypeInfo* type : plan_.owned) {
        const Store* store = transaction_.staged().find(*type, tag_of(Role::component));
        const void* row = store == nullptr ? nullptr : store->column.find(update.entity().index);
        if (row != nullptr && plan_.is_foreign(plan_.of(*type), update.author) &&
            !owner_allows(update, *type, row)) {
            return false;
        }
    }
    entities_.destroy(update.entity());
    return true;
}

}  // namespace takt::detail
