#include "transaction/entity_allocator.hpp"

#include "state/own_stores.hpp"
#include "transaction/staged_row.hpp"

#include <algorithm>

namespace takt::detail {
namespace {

constexpr Living living;

}  // namespace

[[gnu::always_inline]] inline std::uint32_t EntityAllocator::lowest_free() const {
    const WorldData& world = transaction_.staged();
    const Column& alive = world.store(living_slot).column;
    for (std::uint64_t next = search_from_; next < UINT32_MAX;) {
        const auto index = static_cast<std::uint32_t>(next);
        const Page* page = alive.page(index / page_slots);
        if (page != nullptr && page->count == page_slots) {
            next = (next / page_slots + 1) * page_slots;
        } else if ((page != nullptr && page->present.test(index % page_slots)) || dying(index) ||
                   world.generation(index) == retired_generation) {
            ++next;
        } else {
            return index;
        }
    }
    throw Error{"a world holds at most 4,294,967,295 entities"};
}

Entity EntityAllocator::spawn(const std::string* name) {
    const std::uint32_t index = lowest_free();
    ColumnRow{transaction_, living_slot, index}.insert(&living);
    search_from_ = index + 1;
    if (name != nullptr) {
        const std::uint64_t key = name_key(*name, index);
        ColumnRow{transaction_, name_slot, index}.insert(name);
        KeyedRow{transaction_, name_index_slot, &key}.insert(&living);
    }
    return {index, transaction_.staged().generation(index)};
}

void EntityAllocator::destroy(Entity entity) {
    WorldData& world = transaction_.edit();
    if (const void* name = world.store(name_slot).column.find(entity.index)) {
        const std::uint64_t key = name_key(*static_cast<const std::string*>(name), entity.index);
        KeyedRow{transaction_, name_index_slot, &key}.erase();
    }
    const std::size_t stores = world.stores().size();
    for (Slot slot = 0; slot != stores; ++slot) {
        const Store& store = world.store(slot);
        const Page* const page = store.column.page(entity.index / page_slots);
        if (page != nullptr && store.per_entity && page->has(entity.index % page_slots)) {
            transaction_.log().make_room();
            ColumnRow{transaction_, slot, entity.index}.erase(world.write(slot).column);
        }
    }
    const ColumnRow generation{transaction_, generation_slot, entity.index};
    const std::uint32_t next = entity.generation + 1;
    if (entity.generation == 0) {
        generation.insert(&next);
    } else {
        void* const number = generation.open();
        transaction_.log().overwrite(generation_slot, generation.mark(), whole_row, number, next);
    }
    if (entity.index / page_slots >= dying_.size()) {
        dying_.resize(entity.index / page_slots + 1);
    }
    dying_[entity.index / page_slots].set(entity.index % page_slots);
    destroyed_.push_back(entity.index);
}

void EntityAllocator::forget_from(std::size_t position) {
    const UndoLog& log = transaction_.log();
    for (std::size_t i = log.size(); i-- != position;) {
        if (log[i].slot != living_slot) {
            continue;
        }
        const std::uint32_t index = log[i].index();
        if (log[i].what == UndoEntry::What::inserted) {
            search_from_ = std::min(search_from_, index);
        } else if (dying(index)) {
            dying_[index / page_slots].reset(index % page_slots);
            destroyed_.pop_back();
        }
    }
}

void EntityAllocator::commit() {
    for (const std::uint32_t index : destroyed_) {
        dying_[index / page_slots].reset(index % page_slots);
        search_from_ = std::min(search_from_, index);
    }
    destroyed_.clear();
    if (transaction_.staged().free_from != search_from_) {
        transaction_.edit().free_from = search_from_;
    }
}

}  // namespace takt::detail
