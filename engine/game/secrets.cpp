#include "game/secrets.hpp"

#include "base/types/children.hpp"
#include "game/moves.hpp"
#include "state/json_parts.hpp"
#include "state/own_stores.hpp"

namespace takt::detail {
namespace {

bool has_secret_fields(const std::vector<GameRules::Secret>& secrets, const TypeInfo& type) {
    const auto is_of_type = [&](const GameRules::Secret& secret) {
        return info_of(secret.type) == type && secret.offset != whole_row;
    };
    const auto holds_one = [&](const Member& part) {
        return part.type != nullptr && has_secret_fields(secrets, *part.type);
    };
    return std::ranges::any_of(secrets, is_of_type) ||
           std::ranges::any_of(type.members, holds_one) ||
           (type.element != nullptr && has_secret_fields(secrets, *type.element));
}

}  // namespace

bool has_secrets(const GameRules& game, const Type& type) {
    return !game.secrets.empty() &&
           (has_secret_fields(game.secrets, info_of(type)) ||
            std::ranges::count(game.secrets, type, &GameRules::Secret::type) != 0);
}

Viewpoint::Row Viewpoint::row_of(const Store& store, RowId id, const void* value) const {
    const TypeInfo& type = info_of(store.type);
    return {
        type,
        view_of(row_type(type), value),
        {world_, viewer_,
         store.per_entity ? Entity{id.index, storage_of(world_)->generation(id.index)} : Entity{},
         id.key == nullptr ? ValueView{} : view_of(*type.key, id.key)}};
}

bool Viewpoint::hides(const TypeInfo& type, std::uint32_t offset, const Viewing& viewing,
                      ValueView value) const {
    const Entity* const key = viewing.key ? viewing.key.try_as<Entity>() : nullptr;
    const bool is_nobodys = viewing.key ? key != nullptr && !*key : !viewing.entity;
    return std::ranges::any_of(secrets_, [&](const GameRules::Secret& secret) {
        if (info_of(secret.type) != type || secret.offset != offset) {
            return false;
        }
        const auto sees = [&](Entity viewer) {
            return secret.sees && secret.sees({world_, viewer, viewing.entity, viewing.key}, value);
        };
        try {
            // A spectator is the null entity, and must not pass as the owner of an unowned row.
            return !sees(viewer_) || (!viewer_ && is_nobodys &&
                                      !std::ranges::all_of(players_in(plan_, world_), sees));
        } catch (...) {
            return true;
        }
    });
}

// Visibility rules read the unmasked value, so that one secret field can decide who sees another.
void Viewpoint::blank(ValueView original, ValueRef copy, const Viewing& viewing) const {
    const TypeInfo& type = info_of(original);
    if (!has_children(type.kind) || !has_secret_fields(secrets_, type)) {
        return;
    }
    for (std::size_t i = 0; i != original.size(); ++i) {
        if (type.kind == Kind::record &&
            hides(type, static_cast<std::uint32_t>(type.members[i].offset), viewing, original)) {
            copy.at(i).assign(Value{type_from(type)}.at(i));
        } else {
            blank(original.at(i), copy.at(i), viewing);
        }
    }
}

void Viewpoint::mask_store(const Store& original, WorldData& copy, Slot slot) const {
    if (!has_secrets(plan_.settings.game, original.type)) {
        return;
    }
    const bool has_fields = has_secret_fields(secrets_, info_of(original.type));
    RetiredRows retired;
    for_each_row(original, [&](RowId id, const void* value) {
        const Row row = row_of(original, id, value);
        if (hides(row)) {
            copy.write(slot).erase(id, retired);
        } else if (has_fields) {
            blank(row.value, ref_of(info_of(row.value), copy.write(slot).write(id, retired)),
                  row.viewing);
        }
    });
}

World Viewpoint::masked() const {
    World view = world_;
    WorldData& copy = writable(storage_of(view));
    copy.seed = {};
    copy.clock.random_edit_count = 0;
    for (std::size_t slot = 0; slot != copy.stores().size(); ++slot) {
        const Store& store = *storage_of(world_)->stores()[slot];
        if (store.tag < own_tag) {
            mask_store(store, copy, static_cast<Slot>(slot));
        } else if (store.tag > own_tag) {
            copy.write(static_cast<Slot>(slot)).column.clear();
        }
    }
    return view;
}

Omits Viewpoint::omissions(const Viewing& viewing) const {
    return [this, viewing](ValueView record, const Member& field) {
        return hides(info_of(record), static_cast<std::uint32_t>(field.offset), viewing, record);
    };
}

Omits Viewpoint::omissions(const Event& event) const {
    return omissions(Viewing{world_, viewer_, event.actor, {}});
}

Value Viewpoint::masked(const Event& event) const {
    const Row row{info_of(event.value), event.value, {world_, viewer_, event.actor, {}}};
    if (hides(row)) {
        return {};
    }
    Value copy = event.value;
    secrets_.empty() ? void() : blank(row.value, copy.edit(), row.viewing);
    return copy;
}

std::string Viewpoint::json_of(const Row& row) const {
    return secrets_.empty() ? to_json(row.value) : json_without(row.value, omissions(row.viewing));
}

std::optional<std::string> Viewpoint::json(const Event& event) const {
    const Row row{info_of(event.value), event.value, {world_, viewer_, event.actor, {}}};
    return hides(row) ? std::nullopt : std::optional{json_of(row)};
}

std::string Viewpoint::entity_json(Entity entity, const std::vector<Type>& components) const {
    JsonObject rows;
    for (const Type& type : components) {
        const Row row{info_of(type),
                      world_.try_get(Address::component(type, entity)),
                      {world_, viewer_, entity, {}}};
        if (row.value && !hides(row)) {
            rows.add_json(type.name(), json_of(row));
        }
    }
    return JsonObject{}
        .add("id", entity)
        .add("name", world_.name_of(entity))
        .add_json("components", rows.text())
        .text();
}

std::string Viewpoint::row_json(const Store& store, RowId id, const void* value) const {
    const Row row = row_of(store, id, value);
    return hides(row)          ? ""
           : id.key == nullptr ? json_of(row)
                               : '[' + to_json(row.viewing.key) + ',' + json_of(row) + ']';
}

// A table whose rows are all secret is omitted, so it looks like an empty table.
std::string Viewpoint::store_json(const Store& store) const {
    std::string rows;
    for_each_row(store, [&](RowId id, const void* value) {
        std::string row = row_json(store, id, value);
        rows.empty() ? rows = std::move(row) : row.empty() ? rows : rows.append(",").append(row);
    });
    return rows.empty() || store.tag != tag_of(Role::table) ? rows : '[' + rows + ']';
}

std::string Viewpoint::json() const {
    const auto stores_json = [&](Role role) {
        JsonObject stores;
        for (const Type& type : world_.types(role)) {
            const std::string text =
                store_json(*storage_of(world_)->find(info_of(type), tag_of(role)));
            text.empty() ? stores : stores.add_json(type.name(), text);
        }
        return stores.text();
    };
    const std::vector<Type> components = world_.types(Role::component);
    std::string text = R"({"resources":)" + stores_json(Role::resource) + R"(,"entities":[)";
    world_.each([&](Entity entity) {
        text.append(text.back() == '[' ? "" : ",").append(entity_json(entity, components));
    });
    return text.append(R"(],"tables":)").append(stores_json(Role::table)) += '}';
}

}  // namespace takt::detail
