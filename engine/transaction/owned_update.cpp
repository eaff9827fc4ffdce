#include "transaction/owned_update.hpp"

#include "transaction/handles.hpp"

#include <takt/json.hpp>

namespace takt::detail {
namespace {

/// Replaces the provisional handles that `handles` knows. A set with any other is rejected anyway.
void rename(OwnedUpdate& update, const ProvisionalHandles& handles) {
    if (!handles.spawned().empty()) {
        rename_handles(update, [&](Entity entity) {
            handles.resolve(entity);
            return entity;
        });
    }
}

void redo(UpdateSet& set, const OwnedUpdate& update) {
    switch (update.verb) {
        case Verb::add:
            return set.add(*update.address, update.value);
        case Verb::subtract:
            return set.subtract(*update.address, update.value);
        case Verb::set:
            return set.set(*update.address, update.value);
        case Verb::insert:
            return set.insert(*update.address, update.value);
        case Verb::remove:
            return set.remove(*update.address);
        case Verb::require:
            return set.require(*update.address, update.comparison, update.value, update.reason);
        case Verb::require_unchanged:
            return set.require_unchanged(*update.address);
        case Verb::emit:
            return set.emit(ValueView{update.value});
        case Verb::apply:
            return set.apply(ValueView{update.value});
        default:
            return update.if_alive ? set.destroy(if_alive(update.entity))
                                   : set.destroy(update.entity);
    }
}

}  // namespace

void rename_handles(OwnedUpdate& update, const std::function<Entity(Entity)>& rename) {
    update.entity = rename(update.entity);
    if (update.value && info_of(update.value).has_entity) {
        update.value = with_handles(update.value, rename);
    }
    if (!update.address || update.address->role() == Role::resource) {
        return;
    }
    const Address& old = *update.address;
    const Entity entity = rename(old.entity());
    const Address row = old.role() == Role::table
                            ? Address::table(old.type(), with_handles(old.key(), rename))
                        : old.skips_if_gone() ? Address::component(old.type(), if_alive(entity))
                                              : Address::component(old.type(), entity);
    update.address = old.field().empty() ? row : row.field(old.field());
}

OwnedUpdate update_of(const Plan& plan, UpdateRecord& record) {
    const auto view = construct<Update>(plan, record);
    OwnedUpdate update{
        .verb = record.verb, .address = view.address(), .value = Value{view.value()}};
    if (record.verb == Verb::spawn || record.verb == Verb::destroy) {
        update.entity = record.entity();
        update.if_alive = record.mode.if_alive;
    } else if (record.verb == Verb::require) {
        update.comparison = record.requirement->comparison;
        update.reason = record.requirement->reason;
    }
    return update;
}

std::vector<OwnedUpdate> owned_updates_of(const Plan& plan, const SetRecord& set) {
    std::vector<OwnedUpdate> updates;
    ProvisionalHandles numbered;
    for (UpdateRecord* update = set.first; update != nullptr; update = update->next) {
        if (update->verb == Verb::spawn) {
            numbered.add(update->entity(),
                         {static_cast<std::uint32_t>(numbered.spawned().size()), provisional_bit});
        }
        rename(updates.emplace_back(update_of(plan, *update)), numbered);
    }
    return updates;
}

void redo(UpdateSet& set, const std::vector<OwnedUpdate>& updates) {
    ProvisionalHandles fresh;
    for (const OwnedUpdate& update : updates) {
        if (update.verb == Verb::spawn) {
            fresh.add(update.entity,
                      set.spawn(update.value ? update.value.as<std::string>() : std::string{}));
        } else {
            OwnedUpdate renamed = update;
            rename(renamed, fresh);
            redo(set, renamed);
        }
    }
}

std::string to_string(const OwnedUpdate& update) {
    constexpr std::array verbs{
        "add",     "subtract",          "set",  "insert", "remove", "spawn", "destroy",
        "require", "require_unchanged", "emit", "apply"};
    constexpr std::array comparisons{" ==", " !=", " <", " <=", " >", " >="};
    const auto name = [](Entity entity) {
        return is_provisional(entity) ? "new entity " + std::to_string(entity.index)
                                      : takt::to_string(entity);
    };
    std::string text = verbs.at(static_cast<std::size_t>(update.verb));
    if (const std::optional<Address>& at = update.address) {
        text += ' ' + at->type().name() +
                (at->role() == Role::table ? '[' + to_json(at->key()) + ']' : "");
        text.append(at->field().empty() ? "" : ".").append(at->field());
        text += at->role() == Role::component ? " of " + name(at->entity()) : "";
    } else if (update.verb == Verb::destroy) {
        text += ' ' + name(update.entity);
    } else if (update.verb != Verb::spawn) {
        text += ' ' + info_of(update.value).name;
    }
    text +=
        update.if_alive || (update.address && update.address->skips_if_gone()) ? " if alive" : "";
    text += update.verb == Verb::require
                ? comparisons.at(static_cast<std::size_t>(update.comparison))
                : "";
    return update.value ? text + ' ' + to_json(update.value) : text;
}

}  // namespace takt::detail
