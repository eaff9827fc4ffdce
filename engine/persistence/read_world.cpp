// Builds a world from a section, and rejects any world that the engine could not have produced.

#include "persistence/catalog.hpp"
#include "persistence/world_codec.hpp"
#include "state/own_stores.hpp"

#include <takt/text.hpp>

#include <algorithm>

namespace takt::detail {
namespace {

class WorldReader {
public:
    WorldReader(ValueReader& in, LoadedWorld& saved)
        : in_{in}, saved_{saved}, world_{writable(storage_of(saved.world))} {}

    void read() {
        read_clock();
        read_disabled();
        indices_ = static_cast<std::uint32_t>(std::min<std::size_t>(in_.count(), UINT32_MAX));
        for (std::uint32_t index = 0; index != indices_; ++index) {
            read_entity(index);
        }
        index_names();
        for (std::size_t left = in_.count(3); left != 0; --left) {
            read_store();
        }
    }

private:
    void read_clock() {
        Clock& clock = world_.clock;
        clock.tick = in_.number_up_to(INT64_MAX);
        clock.step = in_.number_up_to(INT64_MAX);
        const std::uint64_t total = in_.number_up_to(INT64_MAX);
        clock.total = Duration{total};
        clock.accumulator = Duration{in_.number_up_to(total)};
        clock.random_edit_count = in_.number();
    }

    void read_disabled() {
        std::set<std::string> names;
        for (std::size_t left = in_.count(); left != 0; --left) {
            const std::string_view stored = in_.text();
            if (const auto name = in_.catalog() == nullptr
                                      ? std::string{stored}
                                      : in_.catalog()->bind_system(stored, in_.place())) {
                names.insert(*name);
            }
        }
        world_.disabled.assign(names.begin(), names.end());
    }

    void read_entity(std::uint32_t index) {
        static constexpr Living living;
        const std::uint64_t packed = in_.number_up_to(std::uint64_t{provisional_bit - 1} * 3);
        const auto generation = static_cast<std::uint32_t>(packed / 3);
        if (packed == 0) {
            in_.fail("an entity is gone that never lived");
        }
        if (generation != 0) {
            world_.write(generation_slot).column.insert(index, &generation);
        }
        if (packed % 3 != 0) {
            world_.write(living_slot).column.insert(index, &living);
        }
        if (packed % 3 == 2) {
            const std::string name{in_.text()};
            world_.write(name_slot).column.insert(index, &name);
            name_keys_.push_back(name_key(name, index));
        }
    }

    // Sorting the keys builds the tree several times faster, and makes equal names adjacent.
    void index_names() {
        static constexpr Living living;
        std::ranges::sort(name_keys_);
        Store& index = world_.write(name_index_slot);
        for (std::size_t i = 0; i != name_keys_.size(); ++i) {
            const std::uint64_t key = name_keys_[i];
            const auto& name = *static_cast<const std::string*>(
                world_.store(name_slot).column.find(static_cast<std::uint32_t>(key)));
            const bool may_repeat = i != 0 && name_keys_[i - 1] >> 32U == key >> 32U;
            if (name.empty() || (may_repeat && find_name(world_, name))) {
                in_.fail("the name " + in_quotes(name) + " is empty or taken");
            }
            index.insert({0, &key}, &living);
        }
    }

    void read_store() {
        const Binding& binding = in_.type(true);
        const TypeInfo& stored = info_of(binding.stored);
        const TypeInfo& type = binding.target ? info_of(binding.target) : stored;
        StoreTag tag = in_.number();
        const bool kept = (tag < own_tag || read_reader(tag, binding.target)) && binding.target;
        const bool is_receipts = tag > own_tag && stored.name == info_of<ReceiptList>().name;
        const Kind kind = tag == tag_of(Role::table) ? Kind::table
                          : is_receipts              ? Kind::vector
                                                     : Kind::record;
        if (stored.kind != kind || type.kind != kind) {
            in_.fail(stored.name + " cannot have rows in this role");
        }
        const bool per_entity = tag == tag_of(Role::component) || is_receipts;
        Store forgotten{type_from(type), tag, per_entity};
        Store& store = kept ? add_store(type, tag, per_entity) : forgotten;
        const std::size_t rows = in_.count(row_type(stored).min_encoded_size + 1);
        kind == Kind::table ? read_table(stored, store, rows) : read_column(stored, store, rows);
    }

    /// Reads a mailbox's system name and updates `tag`. Returns false if the mailbox is forgotten.
    bool read_reader(StoreTag& tag, const Type& rows) {
        if (tag != mailbox_tag(tag)) {
            in_.fail("a store has no known role");
        }
        const std::string_view reader = in_.text();
        const std::optional<StoreTag> now =
            in_.catalog() == nullptr || !rows
                ? tag
                : in_.catalog()->bind_mailbox(tag, reader, info_of(rows), in_.place());
        tag = now.value_or(tag);
        if (!reader.empty()) {
            saved_.readers.emplace(tag, reader);
        }
        return now.has_value();
    }

    Store& add_store(const TypeInfo& type, StoreTag tag, bool per_entity) {
        const auto [known, fresh] = types_.emplace(type.name, &type);
        if (*known->second != type || world_.slot_of(type, tag) != no_slot) {
            in_.fail("two stores would both hold " + type.name);
        }
        return world_.write(world_.ensure(type, tag, per_entity));
    }

    void read_column(const TypeInfo& stored, Store& store, std::size_t rows) {
        const TypeInfo& type = info_of(store.type);
        const bool is_list =
            store.tag > own_tag && !store.per_entity && type.name != info_of<Backlog>().name;
        const std::uint64_t end = store.tag == tag_of(Role::resource) ? 1
                                  : is_list                           ? rows
                                                                      : indices_;
        Value row;
        for (std::uint64_t next = 0; rows != 0; --rows) {
            const std::uint64_t position = next + in_.number_up_to(UINT32_MAX);
            const auto index = static_cast<std::uint32_t>(position);
            if (position >= end ||
                (store.per_entity && world_.store(living_slot).find({index}) == nullptr)) {
                in_.fail("a row of " + type.name + " belongs to nothing");
            }
            if (type.run_time && store.column.page(index / page_slots) == nullptr) {
                in_.spend_bytes(UInt128{type.size} * std::min<std::uint64_t>(end, page_slots) +
                                index / 32);
            }
            in_.value(stored, type, row);
            store.column.insert(index, row.data());
            next = position + 1;
        }
    }

    void read_table(const TypeInfo& stored, Store& store, std::size_t rows) {
        const TypeInfo& table = info_of(store.type);
        const auto read_part = [&](const char* name, const TypeInfo& from, const TypeInfo& to,
                                   Value& part) {
            if (from.shape_hash == to.shape_hash) {
                return in_.value(from, to, part);
            }
            const Value old = in_.value(from, from);
            part = Value{type_from(to)};
            in_.catalog()->convert_table_part(table, name, old, part.edit());
        };
        Value key;
        Value value;
        for (; rows != 0; --rows) {
            read_part("key", *stored.key, *table.key, key);
            read_part("value", *stored.element, *table.element, value);
            if (store.tree.find(key.data()) != nullptr) {
                in_.fail("table " + table.name + " would have the key " + to_string(key) +
                         " twice");
            }
            store.insert({0, key.data()}, value.data());
        }
    }

    ValueReader& in_;
    LoadedWorld& saved_;
    WorldData& world_;
    std::uint32_t indices_ = 0;
    std::vector<std::uint64_t> name_keys_;
    std::map<std::string_view, const TypeInfo*> types_;
};

}  // namespace

LoadedWorld read_world(ValueReader& in) {
    const auto hash = in.fixed<std::uint64_t>();
    const auto low = in.fixed<std::uint64_t>();
    LoadedWorld saved{World{Seed{low, in.fixed<std::uint64_t>()}}, hash};
    WorldReader{in, saved}.read();
    in.expect_end();
    // Fuzzing skips this check: a fuzzer cannot fix the hash, but must reach the code after it.
#ifndef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
    if ((in.catalog() == nullptr || in.catalog()->migrated().empty()) &&
        saved.world.hash() != hash) {
        in.fail("the world does not have the hash that it was saved with");
    }
#endif
    return saved;
}

void read_actions(ValueReader& in, InputQueue& actions) {
    const TypeInfo* checked = nullptr;
    Value action;
    actions.clear();
    for (std::size_t left = in.count(4); left != 0; --left) {
        const Entity actor = in.entity();
        const Binding& binding = in.type(true);
        const TypeInfo& type = info_of((binding.target ? binding.target : binding.stored));
        if (info_of(binding.stored).kind != Kind::record || type.kind != Kind::record) {
            in.fail(type.name + " cannot be an action");
        }
        in.value(info_of(binding.stored), type, action);
        if (binding.target && std::exchange(checked, &type) != &type && in.catalog() != nullptr &&
            in.catalog()->plan()->of(type).translators.empty()) {
            throw Error{std::string{in.place()} + " holds the action " + type.name +
                        ", which no rule translates"};
        }
        if (binding.target) {
            actions.add(actor, action);
        }
    }
}

}  // namespace takt::detail
