#include "transaction/entity_slots.hpp"

#include "state/own_stores.hpp"

#include <algorithm>

namespace takt::detail {
namespace {

/// An index that has reached this generation is never used again, so no handle ever comes back.
constexpr std::uint32_t retired = provisional_bit - 1;

constexpr Living living;

}  // namespace

std::uint32_t EntitySlots::lowest_free() const {
    const WorldData& world = transaction_.staged();
    const Column& alive = world.store(living_slot).column;
    for (std::uint64_t next = search_from_; next < UINT32_MAX;) {
        const auto index = static_cast<std::uint32_t>(next);
        const Page* page = alive.page(index / page_slots);
        if (page != nullptr && page->count == page_slots) {
            next = (next / page_slots + 1) * page_slots;
        } else if (alive.find(index) != nullptr || dying(index) ||
                   world.generation(index) == retired) {
            ++next;
        } else {
            return index;
        }
    }
    throw Error{"a world holds at most 4,294,967,295 entities"};
}

RowId EntitySlots::name_row(const std::string& name, std::uint32_t index) {
    return {0, name_keys_.keep(name_key(name, index))};
}

Entity EntitySlots::spawn(const std::string* name) {
    const std::uint32_t index = lowest_free();
    search_from_ = index;
    transaction_.insert(living_slot, {index}, &living);
    if (name != nullptr) {
        transaction_.insert(name_slot, {index}, name);
        transaction_.insert(name_index_slot, name_row(*name, index), &living);
    }
    return {index, transaction_.staged().generation(index)};
}

void EntitySlots::destroy(Entity entity) {
    const RowId row{entity.index};
    if (const void* name = transaction_.staged().store(name_slot).find(row)) {
        transaction_.erase(name_index_slot,
                           name_row(*static_cast<const std::string*>(name), entity.index));
    }
    for (std::size_t slot = 0; slot != transaction_.staged().stores().size(); ++slot) {
        const Store& store = *transaction_.staged().stores()[slot];
        if (store.per_entity && store.find(row) != nullptr) {
            transaction_.erase(static_cast<Slot>(slot), row);
        }
    }
    const std::uint32_t next = entity.generation + 1;
    if (entity.generation == 0) {
        transaction_.insert(generation_slot, row, &next);
    } else {
        transaction_.write_number(generation_slot, row, whole_row, next);
    }
    dying_.resize(std::max<std::size_t>(dying_.size(), entity.index + 1));
    dying_[entity.index] = true;
    destroyed_.push_back(entity.index);
}

void EntitySlots::forget_set() {
    const UndoLog& log = transaction_.log();
    for (std::size_t i = log.size(); i-- != transaction_.set_start();) {
        if (log[i].slot != living_slot) {
            continue;
        }
        const std::uint32_t index = log[i].row().index;
        if (log[i].what == UndoEntry::What::inserted) {
            search_from_ = std::min(search_from_, index);
        } else if (dying(index)) {
            dying_[index] = false;
            destroyed_.pop_back();
        }
    }
}

void EntitySlots::commit() {
    for (const std::uint32_t index : destroyed_) {
        dying_[index] = false;
        search_from_ = std::min(search_from_, index);
    }
    destroyed_.clear();
    name_keys_.reset();
    if (transaction_.staged().free_from != search_from_) {
        transaction_.edit().free_from = search_from_;
    }
}

}  // namespace takt::detail
