#include "transaction/handles.hpp"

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

bool ProvisionalHandles::make_real(Entity& entity) const {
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

bool ProvisionalHandles::resolve(const TypeInfo& type, void* value) const {
    return edit_handles(type, value, [this](Entity& entity) { return resolve(entity); });
}

}  // namespace takt::detail
