#pragma once

// The fast path for an add, subtract or set on a component or resource: check, save the old bytes
// in the undo log, store. Acceptors inline it with static types, and the validator uses it too.

#include <takt/detail/undo_log.hpp>

#include <algorithm>

namespace takt::detail {

/// Adds or subtracts `amount` in place. Unless this returns `Code::none`, discard `number`.
template <class Number>
[[gnu::always_inline]] inline Code add_to(Number& number, Number amount, bool subtracts) {
    if constexpr (std::is_floating_point_v<Number>) {
        if (!__builtin_isfinite(amount)) {
            return Code::does_not_fit;
        }
        const Number old = std::exchange(number, subtracts ? number - amount : number + amount);
        return __builtin_isfinite(old) && !__builtin_isfinite(number) ? Code::overflow : Code::none;
    } else if (subtracts) {
        return __builtin_sub_overflow(number, amount, &number) ? Code::overflow : Code::none;
    } else {
        return __builtin_add_overflow(number, amount, &number) ? Code::overflow : Code::none;
    }
}

bool holds_provisional_inside(const TypeInfo& type, const void* value);

/// Returns whether `value` contains a provisional handle: one whose spawn is not yet accepted.
[[gnu::always_inline]] inline bool holds_provisional(const TypeInfo& type, const void* value) {
    if (!type.has_entity) {
        return false;
    }
    for (const std::size_t offset : type.entity_offsets) {
        if (is_provisional(load<Entity>(static_cast<const std::byte*>(value) + offset))) {
            return true;
        }
    }
    return type.entity_offsets.empty() && holds_provisional_inside(type, value);
}

/// The overload for a C++ value, whose fields are walked at compile time.
template <class T>
bool holds_provisional(const T& value) {
    if constexpr (std::is_same_v<T, Entity>) {
        return is_provisional(value);
    } else if constexpr (Described<T> && std::is_class_v<T>) {
        return [&]<auto... Field>(const Description<Field...>* /*unused*/) {
            return (holds_provisional(value.*Field) || ...);
        }
        (static_cast<const decltype(takt_describe(Tag<T>{}))*>(nullptr));
    } else if constexpr (sizeof value < sizeof(Entity) || built_in_kind<T>() != Kind::any ||
                         std::is_enum_v<T> || is_decimal<T>) {
        return false;
    } else {
        return holds_provisional(info_of<T>(), &value);
    }
}

/// An event awaiting delivery to handlers and readers. Its value lives in an arena until commit.
struct PendingEvent {
    ValueView value;
    Entity actor;
    RuleId origin;
};

/// A store of components or resources, and the rule that wants to write it.
struct StoreTarget {
    const TypeInfo& type;
    Role role;
    RuleId author;
};

/// A column open for direct writes, valid until user code next runs. Each write returns the row, or
/// null if it changed nothing. The validator then takes the slow path, which finds the store,
/// checks ownership, copies a shared page or explains the rejection.
struct OpenColumn {
    Column* column = nullptr;             ///< Null if the column could not be opened.
    const Column* generations = nullptr;  ///< Null if every generation is 0.
    UndoLog* log = nullptr;
    Slot slot = no_slot;

    template <class Number>
    [[gnu::always_inline]] void* add(Entity entity, std::uint32_t offset, Number amount,
                                     bool subtracts) const {
        void* const row = ready(entity);
        if (row == nullptr) [[unlikely]] {
            return nullptr;
        }
        void* const field = static_cast<std::byte*>(row) + offset;
        auto number = load<Number>(field);
        if (add_to(number, amount, subtracts) != Code::none) [[unlikely]] {
            return nullptr;
        }
        log->overwrite(slot, PackedRowId::of(entity.index), offset, field, number);
        return row;
    }

    /// `value` must be trivially copyable, and contain no provisional handle.
    template <class T>
    [[gnu::always_inline]] void* set(Entity entity, std::uint32_t offset, const T& value) const {
        void* const row = ready(entity);
        if (row != nullptr) [[likely]] {
            log->overwrite(slot, PackedRowId::of(entity.index), offset, part_of(row, offset),
                           value);
        }
        return row;
    }

    [[nodiscard, gnu::always_inline]] bool is_current(Entity entity) const {
        const void* row = generations == nullptr ? nullptr : generations->find(entity.index);
        return entity.generation == (row == nullptr ? 0 : load<std::uint32_t>(row));
    }

    [[nodiscard, gnu::always_inline]] void* ready(Entity entity) const {
        return __builtin_expect(is_current(entity) && log->has_room(), 1)
                   ? column->write_unshared(entity.index)
                   : nullptr;
    }
};

/// Holds the staged world's undo log, and caches which rules are permitted to write which stores.
class StagedWriter {
public:
    explicit StagedWriter(Shared<WorldData>& world) : world_{world} {}

    UndoLog log;
    PodVector<PendingEvent> events;  ///< The events that sets have emitted in this round.

    [[gnu::always_inline]] void send(ValueView event, const SetRecord& set) {
        PendingEvent& pending = events.add();
        pending.value = event;
        pending.actor = set.actor;
        pending.origin = set.origin;
    }

    /// Records that `author` may write a store: its declaration and the type's owner allow it.
    void permit(const TypeInfo& type, Role role, RuleId author, Slot slot) {
        if (find_permit(type, key_of(role, author)) != nullptr) {
            return;
        }
        if (permits_given_++ == most_permits) {
            forget_permits();
            ++permits_given_;
        }
        std::size_t place = (type.name_hash + author) % permit_places;
        while (permits_[place].type != nullptr) {
            ++place;
        }
        permits_[place] = {&type, key_of(role, author), slot};
    }

    void forget_permits() {
        if (std::exchange(permits_given_, 0) != 0) {
            permits_ = {};
        }
    }

    /// Returns an entity's component, or null. The author needs a permit, which also allows reads.
    [[nodiscard, gnu::always_inline]] const void* read(const StoreTarget& target,
                                                       Entity entity) const {
        const Permit* permit = find_permit(target.type, key_of(target.role, target.author));
        return permit == nullptr || !world_->current(entity)
                   ? nullptr
                   : world_->store(permit->slot).column.find(entity.index);
    }

    /// Returns a null `column` if the author has no permit, or the world or store is shared.
    [[nodiscard, gnu::always_inline]] OpenColumn open(const StoreTarget& target) {
        const Permit* permit = find_permit(target.type, key_of(target.role, target.author));
        if (permit == nullptr) [[unlikely]] {
            return {};
        }
        WorldData& world = *world_;
        const Slot slot = permit->slot;
        const Column& generations = world.store(generation_slot).column;
        const bool reused = target.role == Role::component && generations.size() != 0;
        return {world.write_unshared(slot), reused ? &generations : nullptr, &log, slot};
    }

private:
    struct Permit {
        const TypeInfo* type = nullptr;
        std::uint32_t key = 0;
        Slot slot = no_slot;
    };

    static constexpr std::size_t permit_places = 64;
    static constexpr std::size_t most_permits = 40;

    static std::uint32_t key_of(Role role, RuleId author) {
        return author + (static_cast<std::uint32_t>(role) << 16U);
    }

    [[nodiscard, gnu::always_inline]] const Permit* find_permit(const TypeInfo& type,
                                                                std::uint32_t key) const {
        const Permit* permit = &permits_[(type.name_hash + key) % permit_places];
        for (; __builtin_expect(permit->type != &type || permit->key != key, 0); ++permit) {
            if (permit->type == nullptr) {
                return nullptr;
            }
        }
        return permit;
    }

    Shared<WorldData>& world_;
    std::size_t permits_given_ = 0;

    /// An open-addressing hash table. The extra entries at the end save probes from wrapping.
    std::array<Permit, permit_places + most_permits> permits_{};
};

}  // namespace takt::detail
