// Finds the row that an update targets, and describes it in rejection messages.

#include "state/own_stores.hpp"
#include "transaction/validator.hpp"

#include <takt/json.hpp>

namespace takt::detail {

void Validator::bind_anew(Binding& binding, const TypeInfo& type, Role role) {
    const Slot slot = transaction_.edit().ensure(type, tag_of(role), role == Role::component);
    layout_ = transaction_.staged().layout();
    const TypeRules& rules = plan_.of(type);
    if (role == Role::component && !rules.invariants.empty()) {
        guarded_slots_ = std::max<Slot>(guarded_slots_, slot + 1U);
        invariants_by_slot_.resize(guarded_slots_);
        const bool is_lone =
            rules.invariants.size() == 1 && rules.invariants.front()->columns.size() == 1;
        invariants_by_slot_[slot] = {&rules.invariants,
                                     is_lone ? rules.invariants.front() : nullptr};
    }
    binding = {&type, &rules, slot};
}

Validator::Next Validator::miss_entity(const UpdateRecord& update) {
    const Entity entity = update.entity();
    if (is_provisional(entity)) {
        reject(Code::foreign_handle, update.author, foreign_handle_reason);
    } else if (update.mode.if_alive) {
        return Next::skip;
    } else {
        reject(Code::gone, update.author,
               entity ? "entity " + to_string(entity) + " is gone" : "the entity handle is null");
    }
    return Next::stop;
}

// Works on a copy, since the original may be a queued action that has not been recorded yet.
bool Validator::copy_resolved(const UpdateRecord& update, const TypeInfo& type, void*& value) {
    value = buffer_.arena.copy(type, value);
    return handles_.resolve(type, value) ||
           reject(Code::foreign_handle, update.author, foreign_handle_reason);
}

std::string Validator::describe_row(const UpdateRecord& update) const {
    std::string text = update.type->name;
    if (update.mode.role == Role::table) {
        text += '[' + to_json(view_of(*update.type->key, update.key)) + ']';
    }
    if (update.offset != whole_row) {
        text += '.' + field_at(row_type(*update.type), update.offset).name;
    }
    if (update.mode.role == Role::component) {
        text += " of " + label_of(transaction_.staged(), update.entity());
    }
    return text;
}

bool Validator::reject_row(Code code, const UpdateRecord& update, std::string_view problem) {
    return reject(code, update.author, describe_row(update).append(" ").append(problem));
}

bool Validator::reject_absent(UpdateRecord& update) {
    const Next next = update.mode.role == Role::component ? locate_entity(update) : Next::proceed;
    return next == Next::proceed ? reject_row(Code::absent, update, "does not exist")
                                 : next == Next::skip;
}

bool Validator::reject_sum(Code code, const UpdateRecord& update) {
    return reject_row(
        code, update,
        code == Code::overflow ? "would overflow" : "cannot take an amount that is not finite");
}

bool Validator::reject_conflict(const UpdateRecord& update, Writer earlier) {
    const auto describe = [&](Writer writer) {
        const std::string origin = label_of(plan_.rules[writer.origin]);
        return writer.actor ? origin + " for " + label_of(transaction_.staged(), writer.actor)
                            : origin;
    };
    return reject(Code::write_conflict, update.author,
                  "write conflict on " + describe_row(update) + ": " +
                      describe({set_->origin, set_->actor}) + " would overwrite " +
                      describe(earlier));
}

}  // namespace takt::detail
