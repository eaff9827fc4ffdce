#include "state/own_stores.hpp"

#include "base/types/digest.hpp"

#include <takt/text.hpp>

namespace takt::detail {

template <>
const TypeInfo& info_of<Value>() {
    static const TypeInfo& type = []() -> const TypeInfo& {
        TypeInfo any = basic_info<Value>(Kind::any);
        any.name = "any";
        return keep_forever(std::move(any));
    }();
    return type;
}

StoreTag backlog_tag(std::uint64_t system_hash, std::uint64_t component_hash) {
    return mailbox_tag(digest_words({system_hash, component_hash}));
}

std::uint64_t name_key(std::string_view name, std::uint32_t index) {
    return (digest(name) << 32U) | index;
}

Entity find_name(const WorldData& world, std::string_view name) {
    const std::uint64_t first = name_key(name, 0);
    TreeCursor cursor{world.store(name_index_slot).tree.root()};
    for (cursor.seek(&first, false); cursor.row() != nullptr; cursor.step(true)) {
        const auto key = load<std::uint64_t>(cursor.row()->key());
        if (key - first > UINT32_MAX) {
            break;
        }
        const auto index = static_cast<std::uint32_t>(key);
        if (*static_cast<const std::string*>(world.store(name_slot).column.find(index)) == name) {
            return {index, world.generation(index)};
        }
    }
    return {};
}

std::string label_of(const WorldData& world, Entity entity) {
    const void* name = world.store(name_slot).column.find(entity.index);
    if (name == nullptr || !world.current(entity)) {
        return to_string(entity);
    }
    return in_quotes(*static_cast<const std::string*>(name));
}

void throw_name_collision(const TypeInfo& type) {
    throw Error{"two different types are named " + in_quotes(type.name) +
                ": rename one with TAKT_DESCRIBE_AS, or define a run-time type only once"};
}

}  // namespace takt::detail
