#pragma once

#include <takt/detail/staged_writer.hpp>

#include <boost/unordered/unordered_flat_map.hpp>

#include <span>

namespace takt::detail {

inline constexpr std::string_view foreign_handle_reason =
    "a provisional handle is valid only in the set that spawned it";

/// The entities that the set in hand has spawned, and the provisional handles that stood for them.
class Handles {
public:
    void add(Entity provisional, Entity real) {
        provisional_.add() = provisional;
        spawned_.add() = real;
    }

    /// Forgets all but the first `count`.
    [[gnu::always_inline]] void truncate(std::size_t count) {
        provisional_.truncate(count);
        spawned_.truncate(count);
        if (indexed_ > count) [[unlikely]] {
            index_ = {};
            indexed_ = 0;
        }
    }

    [[nodiscard]] std::span<const Entity> spawned() const { return spawned_; }

    /// Makes a provisional handle real. False if it is not one of this set's.
    bool resolve(Entity& entity) const {
        if (!provisional_.empty() && entity == provisional_.end()[-1]) {
            entity = spawned_.end()[-1];
        }
        return !is_provisional(entity) || make_real(entity);
    }

    /// The same for every handle inside a value.
    bool resolve(const TypeInfo& type, void* value) const;

private:
    bool make_real(Entity& entity) const;
    bool resolve_keys(const TypeInfo& map, void* value) const;

    Pile<Entity> provisional_;
    Pile<Entity> spawned_;

    // Only a set that spawns many, and refers back among them, has them indexed.
    mutable boost::unordered_flat_map<std::uint64_t, Entity> index_;
    mutable std::size_t indexed_ = 0;
};

}  // namespace takt::detail
