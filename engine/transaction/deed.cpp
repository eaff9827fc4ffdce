#include "transaction/deed.hpp"

#include "transaction/handles.hpp"

#include <takt/json.hpp>

namespace takt::detail {
namespace {

/// Swaps the provisional handles that `handles` knows. A set with any other is rejected anyway.
void rename(Deed& deed, const Handles& handles) {
    if (!handles.spawned().empty()) {
        rename_handles(deed, [&](Entity entity) {
            handles.resolve(entity);
            return entity;
        });
    }
}

void redo(UpdateSet& set, const Deed& deed) {
    switch (deed.verb) {
        case Verb::add:
            return set.add(*deed.address, deed.value);
        case Verb::subtract:
            return set.subtract(*deed.address, deed.value);
        case Verb::set:
            return set.set(*deed.address, deed.value);
        case Verb::insert:
            return set.insert(*deed.address, deed.value);
        case Verb::remove:
            return set.remove(*deed.address);
        case Verb::require:
            return set.require(*deed.address, deed.comparison, deed.value, deed.reason);
        case Verb::require_unchanged:
            return set.require_unchanged(*deed.address);
        case Verb::emit:
            return set.emit(ValueView{deed.value});
        case Verb::apply:
            return set.apply(ValueView{deed.value});
        default:
            return deed.if_alive ? set.destroy(if_alive(deed.entity)) : set.destroy(deed.entity);
    }
}

}  // namespace

void rename_handles(Deed& deed, const std::function<Entity(Entity)>& rename) {
    deed.entity = rename(deed.entity);
    if (deed.value && info_of(deed.value).has_entity) {
        deed.value = with_handles(deed.value, rename);
    }
    if (!deed.address || deed.address->role() == Role::resource) {
        return;
    }
    const Address& old = *deed.address;
    const Entity entity = rename(old.entity());
    const Address row = old.role() == Role::table
                            ? Address::table(old.type(), with_handles(old.key(), rename))
                        : old.skips_if_gone() ? Address::component(old.type(), if_alive(entity))
                                              : Address::component(old.type(), entity);
    deed.address = old.field().empty() ? row : row.field(old.field());
}

Deed deed_of(const Plan& plan, UpdateRecord& record) {
    const Update update{plan, record};
    Deed deed{.verb = record.verb, .address = update.address(), .value = Value{update.value()}};
    if (record.verb == Verb::spawn || record.verb == Verb::destroy) {
        deed.entity = record.entity();
        deed.if_alive = record.mode.if_alive;
    } else if (record.verb == Verb::require) {
        deed.comparison = record.requirement->comparison;
        deed.reason = record.requirement->reason;
    }
    return deed;
}

std::vector<Deed> deeds_of(const Plan& plan, const SetRecord& set) {
    std::vector<Deed> deeds;
    Handles numbered;
    for (UpdateRecord* update = set.first; update != nullptr; update = update->next) {
        if (update->verb == Verb::spawn) {
            numbered.add(update->entity(),
                         {static_cast<std::uint32_t>(numbered.spawned().size()), provisional_bit});
        }
        rename(deeds.emplace_back(deed_of(plan, *update)), numbered);
    }
    return deeds;
}

void redo(UpdateSet& set, const std::vector<Deed>& deeds) {
    Handles fresh;
    for (const Deed& deed : deeds) {
        if (deed.verb == Verb::spawn) {
            fresh.add(deed.entity,
                      set.spawn(deed.value ? deed.value.as<std::string>() : std::string{}));
        } else {
            Deed renamed = deed;
            rename(renamed, fresh);
            redo(set, renamed);
        }
    }
}

std::string to_string(const Deed& deed) {
    constexpr std::array verbs{
        "add",     "subtract",          "set",  "insert", "remove", "spawn", "destroy",
        "require", "require_unchanged", "emit", "apply"};
    constexpr std::array comparisons{" ==", " !=", " <", " <=", " >", " >="};
    const auto name = [](Entity entity) {
        return is_provisional(entity) ? "new entity " + std::to_string(entity.index)
                                      : takt::to_string(entity);
    };
    std::string text = verbs.at(static_cast<std::size_t>(deed.verb));
    if (const std::optional<Address>& at = deed.address) {
        text += ' ' + at->type().name() +
                (at->role() == Role::table ? '[' + to_json(at->key()) + ']' : "");
        text.append(at->field().empty() ? "" : ".").append(at->field());
        text += at->role() == Role::component ? " of " + name(at->entity()) : "";
    } else if (deed.verb == Verb::destroy) {
        text += ' ' + name(deed.entity);
    } else if (deed.verb != Verb::spawn) {
        text += ' ' + info_of(deed.value).name;
    }
    text += deed.if_alive || (deed.address && deed.address->skips_if_gone()) ? " if alive" : "";
    text +=
        deed.verb == Verb::require ? comparisons.at(static_cast<std::size_t>(deed.comparison)) : "";
    return deed.value ? text + ' ' + to_json(deed.value) : text;
}

}  // namespace takt::detail
