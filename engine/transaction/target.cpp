// Finds the row that an update is about, and names it in messages.

#include "state/own_stores.hpp"
#include "transaction/validator.hpp"

#include <takt/json.hpp>

namespace takt::detail {

const Validator::Binding& Validator::bind(const TypeInfo& type, Role role) {
    Binding& cached = bindings_[(type.name_hash + tag_of(role)) % bindings_.size()];
    if (cached.type == &type && cached.role == role) {
        return cached;
    }
    const Slot slot = transaction_.edit().ensure(type, tag_of(role), role == Role::component);
    const TypeRules& rules = plan_.of(type);
    if (role == Role::component && !rules.invariants.empty()) {
        invariants_by_slot_.resize(std::max<std::size_t>(invariants_by_slot_.size(), slot + 1U));
        invariants_by_slot_[slot] = &rules.invariants;
    }
    return cached = {&type, &rules, role, slot};
}

Validator::Next Validator::locate(UpdateRecord& update, Target& target) {
    const Binding& binding = bind(*update.type, update.mode.role);
    target.rules = binding.rules;
    target.slot = binding.slot;
    if (update.mode.role == Role::component) {
        if (const Next next = locate_entity(update); next != Next::proceed) {
            return next;
        }
        target.row = {update.entity().index};
    } else if (update.mode.role == Role::resource) {
        target.row = {};
    } else if (resolve_handles(update, *update.type->key, update.key)) {
        target.row = {0, update.key};
    } else {
        return Next::stop;
    }
    target.staged = transaction_.staged().store(target.slot).locate(target.row);
    return Next::proceed;
}

Validator::Next Validator::locate_entity(UpdateRecord& update) {
    if (is_provisional(update.entity())) {
        Entity real = update.entity();
        if (!handles_.resolve(real)) {
            reject(Code::foreign_handle, update.author, foreign_handle_reason);
            return Next::stop;
        }
        update.entity_bits = bits_of(real);
    }
    const Entity entity = update.entity();
    if (transaction_.staged().alive(entity)) {
        return Next::proceed;
    }
    if (update.mode.if_alive) {
        return Next::skip;
    }
    reject(Code::gone, update.author,
           entity ? "entity " + to_string(entity) + " is gone" : "the entity handle is null");
    return Next::stop;
}

bool Validator::resolve_handles(const UpdateRecord& update, const TypeInfo& type, void* value) {
    return handles_.resolve(type, value) ||
           reject(Code::foreign_handle, update.author, foreign_handle_reason);
}

std::string Validator::describe_row(const UpdateRecord& update) const {
    std::string text = update.type->name;
    if (update.mode.role == Role::table) {
        text += '[' + to_json({*update.type->key, update.key}) + ']';
    }
    if (update.offset != whole_row) {
        text += '.' + field_at(row_type(*update.type), update.offset).name;
    }
    if (update.mode.role == Role::component) {
        text += " of " + label_of(transaction_.staged(), update.entity());
    }
    return text;
}

bool Validator::reject_row(Code code, const UpdateRecord& update, std::string_view problem) {
    return reject(code, update.author, describe_row(update).append(" ").append(problem));
}

}  // namespace takt::detail
