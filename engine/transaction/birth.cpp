#include "transaction/birth.hpp"

#include "base/types/canonical.hpp"
#include "base/types/digest.hpp"
#include "state/own_stores.hpp"
#include "transaction/handles.hpp"

namespace takt::detail {
namespace {

/// Fills in `rows` and `links`. The digest is a sum, since the order of stores depends on history.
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
            blanked = Value{view_of(type, row)};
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

void note_births(const StageContext& stage_context, const SetRecord& set,
                 std::span<const Entity> spawned, const WorldData& world) {
    boost::container::small_vector<Entity, 8> siblings{spawned.begin(), spawned.end()};
    std::ranges::sort(siblings);
    const std::uint64_t cause = digest_words({stage_context.stage->name_hash, stage_context.time,
                                              stage_context.plan->rules[set.origin].name_hash});
    for (const Entity entity : spawned) {
        note_rows(stage_context.births->emplace_back(Birth{entity, set.actor, cause}), world,
                  {siblings.data(), siblings.size()});
    }
}

}  // namespace takt::detail
