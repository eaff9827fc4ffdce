#include "transaction/birth.hpp"

#include "state/own_stores.hpp"
#include "transaction/handles.hpp"
#include "types/canonical.hpp"
#include "types/digest.hpp"

namespace takt::detail {
namespace {

/// A sum over stores, since their order depends on how the world was built.
void note_rows(Birth& birth, const WorldData& world, std::span<const Entity> sorted_siblings) {
    const auto take_link = [&](Entity& link) {
        if (link && !std::ranges::binary_search(sorted_siblings, link)) {
            birth.links.push_back(link);
        }
        link = {};
        return true;
    };
    for (const Shared<Store>& store : world.stores()) {
        const void* const row = store->per_entity && store->tag <= own_tag
                                    ? store->column.find(birth.entity.index)
                                    : nullptr;
        if (row == nullptr) {
            continue;
        }
        const TypeInfo& type = info_of(store->type);
        Value blanked;
        if (type.has_entity) {
            blanked = Value{ValueView{type, row}};
            edit_handles(type, blanked.edit().data(), take_link);
        }
        birth.rows +=
            digest_words({type.name_hash, hash_value(type, blanked ? blanked.data() : row)});
    }
    if (birth.links.size() > max_links) {
        birth.links.clear();
    }
}

}  // namespace

void note_births(const Moment& moment, const SetRecord& set, std::span<const Entity> spawned,
                 const WorldData& world) {
    boost::container::small_vector<Entity, 8> siblings{spawned.begin(), spawned.end()};
    std::ranges::sort(siblings);
    const std::uint64_t cause = digest_words(
        {moment.stage->name_hash, moment.time, moment.plan->rules[set.origin].name_hash});
    for (const Entity entity : spawned) {
        note_rows(moment.births->emplace_back(Birth{entity, set.actor, cause}), world,
                  {siblings.data(), siblings.size()});
    }
}

}  // namespace takt::detail
