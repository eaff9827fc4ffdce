// Handles an update to a row whose type is owned by a system other than the update's author.

#include "transaction/validator.hpp"

#include <takt/check.hpp>

namespace takt::detail {

bool Validator::reject_foreign(const UpdateRecord& update, const TypeRules& rules) {
    return reject(Code::not_owner, rules.owner->id,
                  label_of(plan_.rules[update.author]) + " may not change " + describe_row(update) +
                      ", which " + label_of(*rules.owner) + " owns");
}

bool Validator::owner_allows(const UpdateRecord& update, const TypeInfo& type, const void* row) {
    const TypeRules& rules = plan_.of(type);
    const RowRequest request{
        .creates = update.verb == Verb::insert,
        .entity = update.mode.role == Role::component ? update.entity() : Entity{},
        .key = update.mode.role == Role::table ? view_of(*type.key, update.key) : ValueView{},
        .author = plan_.rules[update.author].name};
    if (rules.gate != nullptr) {
        RuleContext context{transaction_.storage(), invocation_of(*rules.gate)};
        try {
            RowRequest lent = request;
            if ((*rules.gate)({.context = &context, .special_argument = &lent, .rows = &row})) {
                return true;
            }
        } catch (...) {
            return reject_for_throw(*rules.gate);
        }
    }
    UpdateRecord about_row = update;  // A destroy has no type of its own.
    about_row.type = &type;
    return reject(Code::owner_refused, rules.owner->id,
                  label_of(*rules.owner) + " does not let " + label_of(plan_.rules[update.author]) +
                      (request.creates ? " create " : " remove ") + describe_row(about_row));
}

}  // namespace takt::detail
