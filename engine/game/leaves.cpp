#include "game/leaves.hpp"

#include "base/types/children.hpp"
#include "state/own_stores.hpp"

#include <takt/json.hpp>

namespace takt::detail {
namespace {

void add_leaves(Leaves& leaves, ValueView value, const std::string& path, const std::string& row) {
    const TypeInfo& type = info_of(value);
    if (!has_children(type.kind)) {
        leaves.emplace(path + row, value);
        return;
    }
    for (std::size_t i = 0; i != value.size(); ++i) {
        const std::string part = type.kind == Kind::record ? '.' + type.members[i].name
                                 : type.kind == Kind::map  ? '[' + to_json(value.key_at(i)) + ']'
                                                           : '[' + std::to_string(i) + ']';
        add_leaves(leaves, value.at(i), path + part, row);
    }
}

}  // namespace

Leaves leaves_of(const World& world) {
    Leaves leaves;
    const WorldData& data = *storage_of(world);
    for (const Shared<Store>& store : data.stores()) {
        if (store->tag >= own_tag) {
            continue;
        }
        const TypeInfo& type = info_of(store->type);
        for_each_row(*store, [&](RowId id, const void* value) {
            const std::string row =
                store->per_entity   ? " of " + label_of(data, {id.index, data.generation(id.index)})
                : id.key != nullptr ? " at " + to_json(view_of(*type.key, id.key))
                                    : "";
            add_leaves(leaves, view_of(row_type(type), value), type.name, row);
        });
    }
    return leaves;
}

// Skips integers over three characters: they are times or amounts, not cards, squares or counts.
ValueMutator::ValueMutator(const World& world, Rng& rng) : world_{world}, rng_{rng} {
    for (const auto& [place, leaf] : leaves_of(world)) {
        const Kind kind = info_of(leaf).kind;
        if (std::string text = to_string(leaf); !is_integer(kind) || text.size() <= 3) {
            texts_[is_integer(kind) ? Kind::i64 : kind].push_back(std::move(text));
        }
    }
    entities_.emplace_back();
    world.each([&](Entity entity) { entities_.push_back(entity); });
}

void ValueMutator::vary(ValueRef value) {
    const TypeInfo& type = info_of(value);
    if (!has_children(type.kind)) {
        return rng_.chance(0.5) ? vary_leaf(value) : void();
    }
    if ((type.kind == Kind::vector || type.kind == Kind::optional) && value.size() == 0) {
        value.resize(rng_.uniform(0U, 1U));
    }
    for (std::size_t i = 0; i != value.size(); ++i) {
        vary(value.at(i));
    }
}

void ValueMutator::vary_leaf(ValueRef leaf) {
    const TypeInfo& type = info_of(leaf);
    const auto any_of = [&](const auto& options) {
        return options[rng_.uniform(0U, options.size() - 1)];
    };
    if (type.kind == Kind::entity) {
        leaf.as<Entity>() = any_of(entities_);
        return;
    }
    const std::vector<std::string>& met = texts_[is_integer(type.kind) ? Kind::i64 : type.kind];
    try {
        leaf.parse(type.kind == Kind::enumeration     ? any_of(type.members).name
                   : type.kind == Kind::boolean       ? (leaf.as<bool>() ? "false" : "true")
                   : !met.empty() && rng_.chance(0.5) ? any_of(met)
                                                      : std::to_string(rng_.uniform(-1, 12)));
    } catch (const Error&) {
        return;  // The new value does not fit, so the field keeps its old value.
    }
}

// A hidden field holds its default in a view, and a hidden row is absent.
void ValueMutator::vary_hidden(ValueRef value, ValueView seen) {
    if (seen == value) {
        return;
    }
    if (!seen || !has_children(info_of(value).kind) || seen.size() != value.size()) {
        return vary(value);
    }
    for (std::size_t i = 0; i != value.size(); ++i) {
        vary_hidden(value.at(i), seen.at(i));
    }
}

World ValueMutator::with_other_secrets(const World& view) {
    World other = world_;
    WorldData& copy = writable(storage_of(other));
    RetiredRows retired;
    for (Slot slot = 0; slot != copy.stores().size(); ++slot) {
        const Store& real = storage_of(world_)->store(slot);
        if (real.tag >= own_tag) {
            continue;
        }
        const TypeInfo& type = row_type(info_of(real.type));
        const Store* const seen = storage_of(view)->find(info_of(real.type), real.tag);
        for_each_row(real, [&](RowId id, const void* /*value*/) {
            vary_hidden(ref_of(type, copy.write(slot).write(id, retired)),
                        view_of(type, seen->find(id)));
        });
    }
    return other;
}

}  // namespace takt::detail
