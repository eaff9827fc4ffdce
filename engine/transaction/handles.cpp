#include "transaction/handles.hpp"

#include "types/children.hpp"

#include <takt/value.hpp>

namespace takt::detail {

bool Handles::make_real(Entity& entity) const {
    const auto found = real_of_.find(bits_of(entity));
    if (found == real_of_.end()) {
        return false;
    }
    entity = found->second;
    return true;
}

bool Handles::resolve_inside(const TypeInfo& type, void* value) const {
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
