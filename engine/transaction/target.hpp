#pragma once

// Finding the row that an update is about. The common case is inline, and the rest in target.cpp.

#include "transaction/validator.hpp"

namespace takt::detail {

inline std::size_t Validator::cache_line_for(const TypeInfo& type, Role role) {
    return (reinterpret_cast<std::uintptr_t>(&type) / 16 + tag_of(role)) % binding_cache_size;
}

inline const Validator::Binding& Validator::bind(const TypeInfo& type, Role role) {
    const Binding& cached = bindings_[cache_line_for(type, role)];
    return cached.type == &type && cached.role == role ? cached : bind_anew(type, role);
}

inline Validator::Next Validator::locate(UpdateRecord& update, Target& target) {
    const Binding& binding = bind(*update.type, update.mode.role);
    const WorldData& world = transaction_.staged();
    const Entity entity = update.entity();
    target = {binding.rules, binding.slot, {entity.index}, nullptr};
    if (update.mode.role == Role::component && world.current(entity)) [[likely]] {
        target.staged = world.store(binding.slot).column.find(entity.index);
    }
    return target.staged != nullptr ? Next::proceed : locate_slowly(update, target);
}

inline bool Validator::is_foreign(const TypeRules& rules, RuleId author) const {
    return rules.owner != nullptr && plan_.rules[author].principal != rules.owner->id;
}

}  // namespace takt::detail
