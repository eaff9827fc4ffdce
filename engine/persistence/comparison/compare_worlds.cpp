#include "persistence/comparison/differences.hpp"
#include "state/own_stores.hpp"

#include <takt/json.hpp>

namespace takt::detail {
namespace {

template <class T>
void compare_own(const char* type, const char* field, const T& a, const T& b, Divergence& into) {
    compare_values(ValueView::of(a), ValueView::of(b), {type, {}, {}, field, {}, {}}, into);
    if (a != b && std::ranges::count(into.types, type) == 0) {
        into.types.emplace_back(type);
    }
}

void compare_clocks(const WorldData& a, const WorldData& b, Divergence& into) {
    compare_own("seed", "", std::array{a.seed.low, a.seed.high},
                std::array{b.seed.low, b.seed.high}, into);
    compare_own("clock", "tick", a.clock.tick, b.clock.tick, into);
    compare_own("clock", "step", a.clock.step, b.clock.step, into);
    compare_own("clock", "total_ns", a.clock.total.count(), b.clock.total.count(), into);
    compare_own("clock", "accumulator_ns", a.clock.accumulator.count(), b.clock.accumulator.count(),
                into);
    compare_own("clock", "drawing_edits", a.clock.random_edit_count, b.clock.random_edit_count,
                into);
    compare_own("disabled systems", "", a.disabled, b.disabled, into);
}

/// The corresponding stores of two worlds. Either may be null.
struct StorePair {
    std::array<const Store*, 2> stores{};
    std::array<std::uint64_t, 2> hashes{};
};

void compare_columns(const StorePair& pair, const Difference& whole,
                     const std::array<const World*, 2>& worlds, Divergence& into) {
    const Store& any = *(pair.stores[0] != nullptr ? pair.stores[0] : pair.stores[1]);
    std::vector<std::uint32_t> indices;
    for (const Store* store : pair.stores) {
        if (store != nullptr) {
            const std::ptrdiff_t middle = std::ssize(indices);
            store->column.for_each_index([&](std::uint32_t index) { indices.push_back(index); });
            std::inplace_merge(indices.begin(), indices.begin() + middle, indices.end());
        }
    }
    indices.erase(std::unique(indices.begin(), indices.end()), indices.end());
    for (const std::uint32_t index : indices) {
        const auto row = [&](const Store* store) {
            return store == nullptr ? ValueView{}
                                    : view_of(info_of(store->type), store->column.find(index));
        };
        if (same_value(row(pair.stores[0]), row(pair.stores[1]))) {
            continue;
        }
        Difference place = whole;
        if (any.per_entity) {
            const World& holder = *worlds[row(pair.stores[0]) ? 0 : 1];
            place.entity = {index, storage_of(holder)->generation(index)};
            place.row = row_of(holder, place.entity);
        } else if (any.tag != tag_of(Role::resource)) {
            place.row = std::to_string(index);
            place.field = any.tag == own_tag ? "generation" : "";
        }
        compare_values(row(pair.stores[0]), row(pair.stores[1]), std::move(place), into);
    }
}

void compare_tables(const StorePair& pair, const Difference& whole, Divergence& into) {
    std::map<std::string, std::size_t> positions;
    std::vector<std::pair<const std::string*, std::array<ValueView, 2>>> rows;
    for (const std::size_t side : {0U, 1U}) {
        if (const Store* store = pair.stores[side]) {
            const TypeInfo& table = info_of(store->type);
            for_each_row(*store, [&](RowId row, const void* value) {
                const auto [entry, fresh] =
                    positions.emplace(to_json(view_of(*table.key, row.key)), rows.size());
                if (fresh) {
                    rows.push_back({&entry->first, {}});
                }
                rows[entry->second].second[side] = view_of(*table.element, value);
            });
        }
    }
    for (const auto& [key, values] : rows) {
        compare_values(values[0], values[1], {whole.type, {}, *key, {}, {}, {}}, into);
    }
}

}  // namespace

void compare_worlds(const LoadedWorld& a, const LoadedWorld& b, Divergence& into) {
    Divergence found;
    const std::array worlds{&a.world, &b.world};
    MailboxReaders readers = a.readers;
    readers.insert(b.readers.begin(), b.readers.end());
    std::map<std::pair<StoreTag, std::string_view>, StorePair> pairs;
    for (const std::size_t side : {0U, 1U}) {
        const WorldData& world = *storage_of(*worlds[side]);
        for (std::size_t slot = 0; slot != world.stores().size(); ++slot) {
            const Store& store = *world.stores()[slot];
            if (const std::uint64_t hash = hash_store(world, static_cast<Slot>(slot)); hash != 0) {
                StorePair& pair = pairs[{store.tag, store.type.name()}];
                pair.stores[side] = &store;
                pair.hashes[side] = hash;
            }
        }
    }
    for (const auto& [key, pair] : pairs) {
        const TypeInfo& type = info_of(pair.stores[pair.stores[0] != nullptr ? 0 : 1]->type);
        const bool same_shape = pair.stores[0] != nullptr && pair.stores[1] != nullptr &&
                                type.shape_hash == info_of(pair.stores[1]->type).shape_hash;
        if (same_shape && pair.hashes[0] == pair.hashes[1]) {
            continue;
        }
        const Difference whole{name_of_store(type, key.first, readers), {}, {}, {}, {}, {}};
        const std::uint64_t before = found.fields.size() + found.unlisted_fields;
        type.kind == Kind::table ? compare_tables(pair, whole, found)
                                 : compare_columns(pair, whole, worlds, found);
        const bool differs = pair.hashes[0] != pair.hashes[1] ||
                             before != found.fields.size() + found.unlisted_fields;
        if (differs && std::ranges::count(found.types, whole.type) == 0) {
            found.types.push_back(whole.type);
        }
    }
    compare_clocks(*storage_of(a.world), *storage_of(b.world), found);
    into.fields = std::move(found.fields);
    into.unlisted_fields = found.unlisted_fields;
    into.fields_tick = a.world.tick();
    if (into.types.empty()) {
        into.types = std::move(found.types);
    }
}

}  // namespace takt::detail
