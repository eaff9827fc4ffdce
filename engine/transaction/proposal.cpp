#include <takt/proposal.hpp>

#include "rules/plan.hpp"

namespace takt {
namespace {

using detail::UpdateRecord;

/// Returns whether the update changes a row that `owner` owns, or could by destroying an entity.
bool changes_owned_row(const detail::Plan& plan, const UpdateRecord& update,
                       const detail::Rule& owner) {
    if (update.verb == Verb::destroy) {
        return !owner.owned.empty();
    }
    return update.verb <= Verb::remove && plan.of(*update.type).owner == &owner;
}

}  // namespace

const std::string& Update::author() const {
    return plan_->rules[record_->author].name;
}

Type Update::type() const {
    return record_->type == nullptr ? Type{} : detail::type_from(*record_->type);
}

bool Update::has_row() const {
    return verb() <= Verb::remove || verb() == Verb::require || verb() == Verb::require_unchanged;
}

std::optional<Address> Update::address() const {
    if (!has_row()) {
        return std::nullopt;
    }
    const Address row = [&] {
        if (record_->mode.role == Role::table) {
            return Address::table(type(), detail::view_of(*record_->type->key, record_->key));
        }
        if (record_->mode.role == Role::resource) {
            return Address::resource(type());
        }
        return record_->mode.if_alive ? Address::component(type(), if_alive(entity()))
                                      : Address::component(type(), entity());
    }();
    if (record_->offset == detail::whole_row) {
        return row;
    }
    return row.field(field_at(detail::row_type(*record_->type), record_->offset).name);
}

Entity Update::entity() const {
    const bool has_entity = verb() < Verb::emit && record_->mode.role == Role::component;
    return has_entity ? record_->entity() : Entity{};
}

ValueView Update::value() const {
    const auto part = [&](const void* data) {
        return detail::view_of(detail::part_type(detail::row_type(*record_->type), record_->offset),
                               data);
    };
    switch (verb()) {
        case Verb::add:
        case Verb::subtract:
            return part(record_->amount_data());
        case Verb::require:
            return part(record_->requirement->operand);
        case Verb::spawn:
            return detail::view_of(detail::info_of<std::string>(), record_->value);
        case Verb::remove:
        case Verb::destroy:
        case Verb::require_unchanged:
            return {};
        default:
            return part(record_->value);
    }
}

Proposal::Updates& Proposal::Updates::operator++() {
    link_ = &(*link_)->next;
    skip_erased();
    return *this;
}

void Proposal::Updates::skip_erased() {
    while (link_ != last_link_ && (*link_)->mode.erased) {
        link_ = &(*link_)->next;
    }
}

const std::string& Proposal::origin() const {
    return plan_->rules[set_->origin].name;
}

Proposal::Updates Proposal::updates() const {
    Updates range;
    range.plan_ = plan_;
    range.link_ = &set_->first;
    range.last_link_ = set_->tail;
    range.skip_erased();
    return range;
}

ValueView Proposal::operation(const Type& type) const {
    for (const UpdateRecord* update = set_->first; update != nullptr; update = update->next) {
        if (update->verb == Verb::apply && *update->type == detail::info_of(type) &&
            !update->mode.erased) {
            return detail::view_of(detail::info_of(type), update->value);
        }
    }
    return {};
}

bool Proposal::may_change(const UpdateRecord& update) {
    const std::vector<detail::Rule>& rules = plan_->rules;
    const auto any_update = [&](auto test) {
        const UpdateRecord* other = set_->first;
        while (other != nullptr && !test(*other)) {
            other = other->next;
        }
        return other != nullptr;
    };
    if (!any_update([&](const UpdateRecord& other) { return &other == &update; })) {
        throw Error{label_of(rules[author_]) + " changed an update through the wrong set"};
    }
    if (access_ != nullptr) {
        access_->check(update);
    }
    for (auto id = rules[update.author].parent_system; id != detail::no_rule;
         id = rules[id].group) {
        const detail::Rule& owner = rules[id];
        const auto is_guarded = [&](const UpdateRecord& other) {
            return is_within(rules, other.author, id) && !other.mode.erased &&
                   changes_owned_row(*plan_, other, owner);
        };
        if (!owner.owned.empty() && !is_within(rules, author_, id) && any_update(is_guarded)) {
            detail::reject(*set_, buffer_->arena, Code::not_owner, id,
                           label_of(rules[author_]) + " may not alter the updates of " +
                               label_of(owner) + ", which owns rows that they change");
            return false;
        }
    }
    return true;
}

void Proposal::erase(const Update& update) {
    if (may_change(*update.record_)) {
        update.record_->mode.erased = true;
    }
}

void Proposal::replace(const Update& update, ValueView value) {
    UpdateRecord& record = *update.record_;
    if (record.verb == Verb::spawn || !update.value()) {
        throw Error{"only an update that has a value can be given another: erase this one instead"};
    }
    if (!may_change(record)) {
        return;
    }
    if (record.verb == Verb::add || record.verb == Verb::subtract) {
        UpdateRecord changed = record;
        store_amount(changed, value);
        record = set_->rejected() ? record : changed;
    } else if (void* converted = operand(record, value)) {
        (record.verb == Verb::require ? record.requirement->operand : record.value) = converted;
    }
    record.author = author_;
}

}  // namespace takt
