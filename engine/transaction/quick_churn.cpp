#include "transaction/quick_churn.hpp"

#include "transaction/exception_text.hpp"
#include "transaction/handles.hpp"
#include "transaction/invariants.hpp"

#include <algorithm>

namespace takt::detail {
namespace {

/// Also true where only a search of its containers could tell.
bool may_hold_provisional(const TypeInfo& type, const void* row) {
    return type.has_entity &&
           (type.entity_offsets.empty() ||
            std::ranges::any_of(type.entity_offsets, [&](std::size_t offset) {
                return is_provisional(load<Entity>(static_cast<const std::byte*>(row) + offset));
            }));
}

}  // namespace

const QuickChurn::Open& QuickChurn::open_anew(const TypeInfo& type) {
    const Slot slot = world_->slot_of(type, tag_of(Role::component));
    const TypeRules& rules = plan_.of(type);
    has_invariants_ = has_invariants_ || !rules.invariants.empty();
    opened_.push_back(
        {&type, &rules, slot == no_slot ? nullptr : &world_->write(slot).column, slot});
    return opened_.back();
}

inline const QuickChurn::Open& QuickChurn::open(const TypeInfo& type) {
    for (const Open& each : opened_) {
        if (each.type == &type) {
            return each;
        }
    }
    return open_anew(type);
}

[[gnu::always_inline]] inline bool QuickChurn::insert(const UpdateRecord& update,
                                                      const Spawned& spawned) {
    const Open& rows = open(*update.type);
    // A type's first row has its name checked.
    if (rows.column == nullptr || rows.column->size() == 0 ||
        plan_.is_foreign(*rows.rules, update.author) ||
        may_hold_provisional(*update.type, update.value)) [[unlikely]] {
        return false;
    }
    const bool is_new = spawned.real && update.entity() == spawned.provisional;
    const Entity entity = is_new ? spawned.real : update.entity();
    if (!(is_new || world_->alive(entity)) || rows.column->find(entity.index) != nullptr)
        [[unlikely]] {
        return false;
    }
    transaction_.insert(rows.slot, *rows.column, entity.index, update.value);
    return true;
}

[[gnu::always_inline]] inline bool QuickChurn::remove(const UpdateRecord& update) {
    const Open& rows = open(*update.type);
    const Entity entity = update.entity();
    const void* old = rows.column == nullptr ? nullptr : rows.column->find(entity.index);
    if (old == nullptr || !world_->current(entity) || plan_.is_foreign(*rows.rules, update.author))
        [[unlikely]] {
        return false;
    }
    transaction_.erase(rows.slot, *rows.column, entity.index, old);
    return true;
}

// Leaves alone what the set has just spawned, which `insert` takes to be alive.
inline bool QuickChurn::destroy(const UpdateRecord& update, const Spawned& spawned) {
    const Entity entity = update.entity();
    const auto needs_consent = [&](const TypeInfo* type) {
        const Store* store = world_->find(*type, tag_of(Role::component));
        return store != nullptr && store->column.find(entity.index) != nullptr &&
               plan_.is_foreign(plan_.of(*type), update.author);
    };
    if (!world_->alive(entity) || entity == spawned.real ||
        (!plan_.owned.empty() && std::ranges::any_of(plan_.owned, needs_consent))) {
        return false;
    }
    entities_.destroy(entity);
    return true;
}

bool QuickChurn::invariants_hold() const {
    const UndoLog& log = transaction_.log();
    for (std::size_t i = transaction_.set_start(); i != log.size(); ++i) {
        const auto rows = std::ranges::find(opened_, log[i].slot, &Open::slot);
        if (rows == opened_.end()) {
            continue;
        }
        const std::uint32_t index = log[i].row().index;
        for (const Rule* invariant : rows->rules->invariants) {
            if (!invariant_holds(*invariant, *world_, {index, world_->generation(index)})) {
                return false;
            }
        }
    }
    return true;
}

[[gnu::always_inline]] inline bool QuickChurn::accept(const SetRecord& set) {
    Spawned spawned;
    for (const UpdateRecord* update = set.first; update != nullptr; update = update->next) {
        if (update->mode.erased || update->mode.role != Role::component) [[unlikely]] {
            return false;
        }
        bool applied = false;
        if (update->verb == Verb::insert) {
            applied = insert(*update, spawned);
        } else if (update->verb == Verb::remove) {
            applied = remove(*update);
        } else if (update->verb == Verb::destroy) {
            applied = destroy(*update, spawned);
        } else if (update->verb == Verb::spawn && update->value == nullptr && !set.wants_receipt) {
            spawned = {update->entity(), entities_.spawn(nullptr)};
            applied = true;
        }
        if (!applied) [[unlikely]] {
            return false;
        }
    }
    return !has_invariants_ || invariants_hold();
}

std::size_t QuickChurn::accept_leading(std::span<SetRecord* const> sets) {
    world_ = &transaction_.edit();
    opened_.clear();
    has_invariants_ = false;
    std::size_t done = 0;
    try {
        for (; done != sets.size(); ++done) {
            const SetRecord& set = *sets[done];
            transaction_.begin_set(set);
            if (set.outcome != nullptr || !accept(set)) {
                break;
            }
        }
    } catch (...) {
        exception_text();  // The Validator will meet it again, and report it.
    }
    if (done != sets.size()) {
        entities_.forget_set();
        transaction_.undo_set();
    }
    transaction_.end_set();
    return done;
}

}  // namespace takt::detail
