#include "transaction/handles.hpp"

#include "types/children.hpp"

#include <takt/value.hpp>

#include <algorithm>

namespace takt::detail {

bool holds_provisional_inside(const TypeInfo& type, const void* value) {
    for (std::size_t i = 0, count = child_count(type, value); i != count; ++i) {
        if (holds_provisional(child_type(type, value, i), child_of(type, value, i)) ||
            (type.kind == Kind::map &&
             holds_provisional(*type.key, type.container.key(value, i)))) {
            return true;
        }
    }
    return false;
}

bool Handles::make_real(Entity& entity) const {
    constexpr std::size_t few = 16;
    if (provisional_.size() <= few) {
        const Entity* const found = std::ranges::find(provisional_, entity);
        if (found != provisional_.end()) {
            entity = spawned_[static_cast<std::size_t>(found - provisional_.begin())];
        }
        return found != provisional_.end();
    }
    for (; indexed_ != provisional_.size(); ++indexed_) {
        index_.emplace(bits_of(provisional_[indexed_]), spawned_[indexed_]);
    }
    const auto found = index_.find(bits_of(entity));
    if (found != index_.end()) {
        entity = found->second;
    }
    return found != index_.end();
}

bool Handles::resolve(const TypeInfo& type, void* value) const {
    if (!type.has_entity || !type.entity_offsets.empty()) {
        return std::ranges::all_of(type.entity_offsets, [&](std::size_t offset) {
            return resolve(*reinterpret_cast<Entity*>(static_cast<std::byte*>(value) + offset));
        });
    }
    if (type.kind == Kind::map && type.key->has_entity && !resolve_keys(type, value)) {
        return false;
    }
    for (std::size_t i = 0, count = child_count(type, value); i != count; ++i) {
        if (!resolve(child_type(type, value, i), child_of(type, value, i))) {
            return false;
        }
    }
    return true;
}

// A key that changes has another place in the order, so the map is filled anew.
bool Handles::resolve_keys(const TypeInfo& map, void* value) const {
    const ValueRef target{map, value};
    const Value source{target};
    target.resize(0);
    for (std::size_t i = 0; i != source.size(); ++i) {
        Value key{source.key_at(i)};
        if (!resolve(*map.key, key.edit().data())) {
            return false;
        }
        target.emplace(key).assign(source.at(i));
    }
    return true;
}

}  // namespace takt::detail
