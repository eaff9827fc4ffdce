#pragma once

#include <takt/detail/type_info.hpp>
#include <takt/entity.hpp>

#include <boost/container/flat_map.hpp>

#include <span>

namespace takt::detail {

inline constexpr std::string_view foreign_handle_reason =
    "a provisional handle is valid only in the set that spawned it";

/// The entities that the set in hand has spawned, and the provisional handles that stood for them.
class Handles {
public:
    void add(Entity provisional, Entity real) {
        real_of_.emplace(bits_of(provisional), real);
        spawned_.push_back(real);
    }

    void clear() {
        real_of_.clear();
        spawned_.clear();
    }

    [[nodiscard]] std::span<const Entity> spawned() const { return spawned_; }

    /// Makes a provisional handle real. False if it is not one of this set's.
    bool resolve(Entity& entity) const { return !is_provisional(entity) || make_real(entity); }

    /// The same for every handle inside a value.
    bool resolve(const TypeInfo& type, void* value) const {
        for (const std::size_t offset : type.entity_offsets) {
            if (!resolve(*reinterpret_cast<Entity*>(static_cast<std::byte*>(value) + offset))) {
                return false;
            }
        }
        return !type.has_entity || !type.entity_offsets.empty() || resolve_inside(type, value);
    }

private:
    bool make_real(Entity& entity) const;
    bool resolve_inside(const TypeInfo& type, void* value) const;
    bool resolve_keys(const TypeInfo& map, void* value) const;

    boost::container::flat_map<std::uint64_t, Entity> real_of_;
    std::vector<Entity> spawned_;
};

}  // namespace takt::detail
