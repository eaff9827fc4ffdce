#pragma once

#include <takt/detail/staged_writer.hpp>
#include "base/types/children.hpp"

#include <boost/unordered/unordered_flat_map.hpp>

#include <algorithm>
#include <span>

namespace takt::detail {

inline constexpr std::string_view foreign_handle_reason =
    "a provisional handle is valid only in the set that spawned it";

/// Calls `edit(Entity&)` on each handle inside a value. Stops and returns false if `edit` does.
template <class Edit>
bool edit_handles(const TypeInfo& type, void* value, const Edit& edit) {
    if (!type.has_entity || !type.entity_offsets.empty()) {
        return std::ranges::all_of(type.entity_offsets, [&](std::size_t offset) {
            return edit(*reinterpret_cast<Entity*>(static_cast<std::byte*>(value) + offset));
        });
    }
    // Editing a key can change its position in the order, so the map is rebuilt.
    if (type.kind == Kind::map && type.key->has_entity) {
        const ValueRef target = ref_of(type, value);
        const Value source{target};
        target.resize(0);
        for (std::size_t i = 0; i != source.size(); ++i) {
            Value key{source.key_at(i)};
            if (!edit_handles(*type.key, key.edit().data(), edit)) {
                return false;
            }
            target.emplace(key).assign(source.at(i));
        }
    }
    for (std::size_t i = 0, count = child_count(type, value); i != count; ++i) {
        if (!edit_handles(child_type(type, value, i), child_of(type, value, i), edit)) {
            return false;
        }
    }
    return true;
}

/// Returns a copy of `value` with each handle replaced by `rename(handle)`.
template <class Rename>
Value with_handles(ValueView value, const Rename& rename) {
    Value copy{value};
    edit_handles(info_of(copy), copy.edit().data(), [&](Entity& handle) {
        handle = rename(handle);
        return true;
    });
    return copy;
}

/// Maps the current set's provisional handles to the real entities that the set has spawned.
class ProvisionalHandles {
public:
    void add(Entity provisional, Entity real) {
        provisional_.add() = provisional;
        spawned_.add() = real;
    }

    /// Forgets all but the first `count` spawns.
    [[gnu::always_inline]] void truncate(std::size_t count) {
        provisional_.truncate(count);
        spawned_.truncate(count);
        if (indexed_ > count) [[unlikely]] {
            index_ = {};
            indexed_ = 0;
        }
    }

    [[nodiscard]] std::span<const Entity> spawned() const { return spawned_; }

    /// Makes a provisional handle real. Returns false if the current set did not spawn it.
    bool resolve(Entity& entity) const {
        if (!provisional_.empty() && entity == provisional_.end()[-1]) {
            entity = spawned_.end()[-1];
        }
        return !is_provisional(entity) || make_real(entity);
    }

    /// Resolves every handle inside `value`.
    bool resolve(const TypeInfo& type, void* value) const;

private:
    bool make_real(Entity& entity) const;

    PodVector<Entity> provisional_;
    PodVector<Entity> spawned_;

    // A hash index, built only if a set spawns many entities and refers to the earlier ones.
    mutable boost::unordered_flat_map<std::uint64_t, Entity> index_;
    mutable std::size_t indexed_ = 0;
};

}  // namespace takt::detail
