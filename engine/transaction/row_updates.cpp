// add, subtract, set, insert, remove and the two requires.

#include "state/own_stores.hpp"
#include "transaction/sum.hpp"
#include "transaction/validator.hpp"
#include "types/canonical.hpp"

namespace takt::detail {
namespace {

bool compares(const TypeInfo& type, const void* staged, const Requirement& wanted) {
    if (wanted.comparison == Is::equal || wanted.comparison == Is::not_equal) {
        return equal(type, staged, wanted.operand) == (wanted.comparison == Is::equal);
    }
    const std::partial_ordering order = compare_amounts(type, staged, wanted.operand);
    switch (wanted.comparison) {
        case Is::below:
            return std::is_lt(order);
        case Is::at_most:
            return std::is_lteq(order);
        case Is::above:
            return std::is_gt(order);
        default:
            return std::is_gteq(order);
    }
}

const TypeInfo& targeted_type(const UpdateRecord& update) {
    return part_type(row_type(*update.type), update.offset);
}

}  // namespace

bool Validator::apply_to_row(UpdateRecord& update) {
    Target target{};
    if (const Next next = locate(update, target); next != Next::proceed) {
        return next == Next::skip;
    }
    switch (update.verb) {
        case Verb::add:
        case Verb::subtract:
            return add(update, target);
        case Verb::set:
            return set(update, target);
        case Verb::insert:
            return insert(update, target);
        case Verb::remove:
            return remove(update, target);
        case Verb::require:
            return require(update, target);
        default:
            return require_unchanged(update, target);
    }
}

bool Validator::add(const UpdateRecord& update, const Target& target) {
    if (target.staged == nullptr) {
        return reject_row(Code::absent, update, "does not exist");
    }
    if (plan_.is_foreign(*target.rules, update.author)) {
        return reject_foreign(update, *target.rules);
    }
    return with_number(update.mode.number(), [&](auto number) {
        number = load<decltype(number)>(part_of(target.staged, update.offset));
        if (const Code code = add_amount(update, number); code != Code::none) {
            return reject_row(code, update,
                              code == Code::overflow ? "would overflow"
                                                     : "cannot take an amount that is not finite");
        }
        transaction_.write_number(target.slot, target.row, update.offset, number);
        return true;
    });
}

bool Validator::set(UpdateRecord& update, const Target& target) {
    // An acceptor has read the staged row, so it overwrites nothing unseen.
    const std::optional<Writer> earlier =
        depth_ == 0 ? history_.conflict(target.slot, target.row, update.offset) : std::nullopt;
    if (target.staged == nullptr) {
        return earlier ? reject_conflict(update, *earlier)
                       : reject_row(Code::absent, update, "does not exist");
    }
    if (plan_.is_foreign(*target.rules, update.author)) {
        return reject_foreign(update, *target.rules);
    }
    if (!resolve_handles(update, targeted_type(update), update.value)) {
        return false;
    }
    if (earlier) {
        return target.rules->merge != nullptr ? merge(update, target)
                                              : reject_conflict(update, *earlier);
    }
    transaction_.write(target.slot, target.row, update.offset, update.value);
    return true;
}

bool Validator::merge(const UpdateRecord& update, const Target& target) {
    const Rule& rule = *target.rules->merge;
    const TypeInfo& type = row_type(*update.type);
    const void* in_snapshot = history_.in_snapshot(target.slot, target.row);
    const Value fallback = in_snapshot == nullptr ? Value{Type{type}} : Value{};
    Value proposed{ValueView{type, target.staged}};
    assign(targeted_type(update), part_of(proposed.edit().data(), update.offset), update.value);

    const std::array rows{in_snapshot == nullptr ? fallback.data() : in_snapshot, target.staged,
                          proposed.data()};
    Context context{transaction_.storage(), invocation_of(rule)};
    Value merged;
    try {
        rule({.context = &context, .rows = rows.data(), .result = &merged});
        transaction_.write(target.slot, target.row, update.offset,
                           part_of(data_as(merged, type), update.offset));
    } catch (...) {
        return reject_for_throw(rule);
    }
    return true;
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

bool Validator::insert(UpdateRecord& update, const Target& target) {
    if (target.staged != nullptr) {
        return reject_row(Code::present, update, "already exists");
    }
    if (!resolve_handles(update, row_type(*update.type), update.value) ||
        (plan_.is_foreign(*target.rules, update.author) &&
         !owner_allows(update, *update.type, update.value))) {
        return false;
    }
    if (transaction_.staged().store(target.slot).size() == 0) {
        plan_.check_name(*update.type);
        transaction_.staged().check_name(*update.type);
    }
    transaction_.insert(target.slot, target.row, update.value);
    return true;
}

bool Validator::remove(const UpdateRecord& update, const Target& target) {
    if (target.staged == nullptr) {
        return reject_row(Code::absent, update, "does not exist");
    }
    if (plan_.is_foreign(*target.rules, update.author) &&
        !owner_allows(update, *update.type, target.staged)) {
        return false;
    }
    transaction_.erase(target.slot, target.row, target.staged);
    return true;
}

bool Validator::require(const UpdateRecord& update, const Target& target) {
    if (target.staged == nullptr) {
        return reject_row(Code::absent, update, "does not exist");
    }
    const TypeInfo& type = targeted_type(update);
    const Requirement& wanted = *update.requirement;
    return resolve_handles(update, type, wanted.operand) &&
           (compares(type, part_of(target.staged, update.offset), wanted) ||
            reject(Code::requirement, update.author, wanted.reason));
}

bool Validator::require_unchanged(const UpdateRecord& update, const Target& target) {
    const void* in_snapshot = history_.in_snapshot(target.slot, target.row);
    return same_part(row_type(*update.type), update.offset, target.staged, in_snapshot) ||
           reject_row(Code::changed, update, "has changed since the snapshot");
}

}  // namespace takt::detail
