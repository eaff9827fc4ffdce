// Applies add, subtract, set, insert, remove and both requires. Each is instantiated for each role.

#include "base/types/canonical.hpp"
#include "base/types/numbers.hpp"
#include "transaction/staged_row.hpp"
#include "transaction/validator.hpp"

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

[[gnu::always_inline]] inline bool Validator::add(UpdateRecord& update, Slot slot, PackedRowId row,
                                                  void* field) {
    return with_number(
        update.mode.number(), [&](auto zero) __attribute__((always_inline)) {
            auto number = load<decltype(zero)>(field);
            if (const Code code = add_to(number, update.amount_as<decltype(zero)>(),
                                         update.verb == Verb::subtract);
                code != Code::none) [[unlikely]] {
                return reject_sum(code, update);
            }
            transaction_.log().overwrite(slot, row, update.offset, field, number);
            return true;
        });
}

bool Validator::set(UpdateRecord& update, Slot slot, PackedRowId row, void* part) {
    const TypeInfo& type = targeted_type(update);
    if (!resolve_handles(update, type, update.value)) [[unlikely]] {
        return false;
    }
    transaction_.log().add(UndoEntry::What::wrote, slot, row, update.offset, type, part);
    if (type.trivial || type.move_may_throw || depth_ == 0) {
        assign(type, part, update.value);
    } else {  // An acceptor's record is never read again, so its value can be moved.
        destroy(type, part);
        type.lifetime.move(type, part, update.value);
    }
    return true;
}

template <Verb V, Role R>
bool Validator::apply_to_row(Validator& self, UpdateRecord& update) {
    Binding& binding = self.bind(*update.type, R);
    if (R != Role::table && V <= Verb::remove && self.stage_context_.trace == nullptr &&
        !self.plan_.is_foreign(*binding.rules, update.author)) {
        self.transaction_.writer().permit(*update.type, R, update.author, binding.slot);
    }
    // An existing row proves that its entity is alive, so only an insert must always check first.
    if constexpr (R == Role::component) {
        if (V == Verb::insert || !self.transaction_.staged().current(update.entity())) {
            if (const Next next = self.locate_entity(update); next != Next::proceed) {
                return next == Next::skip;
            }
        }
    } else if constexpr (R == Role::table) {
        if (!self.resolve_handles(update, *update.type->key, update.key)) {
            return false;
        }
    }
    auto row = [&] {
        if constexpr (R == Role::table) {
            return KeyedRow{self.transaction_, binding.slot, update.key};
        } else {
            return ColumnRow{self.transaction_, binding.slot,
                             R == Role::component ? update.entity().index : 0};
        }
    }();
    if constexpr (V == Verb::add || V == Verb::set) {
        return self.open_and_write<V>(update, binding, row);
    } else if constexpr (V == Verb::insert) {
        return self.insert(update, binding, row);
    } else if constexpr (V == Verb::remove) {
        return self.remove(update, binding, row);
    } else if constexpr (V == Verb::require) {
        return self.require(update, row.find());
    } else {
        return self.require_unchanged(update, binding.slot, row.id(), row.find());
    }
}

template <Verb V, class Row>
[[gnu::always_inline]] inline bool Validator::open_and_write(UpdateRecord& update, Binding& binding,
                                                             Row& row) {
    // An acceptor reads the staged state, so only a proposer's `set` can have a write conflict.
    if (V == Verb::set && depth_ == 0) {
        if (const auto earlier = history_.conflict(binding.slot, row.id(), update.offset)) {
            return set_with_conflict(*earlier, update, binding, row);
        }
    }
    void* const staged = row.open();
    if (staged == nullptr) [[unlikely]] {
        return reject_absent(update);
    }
    if (plan_.is_foreign(*binding.rules, update.author)) [[unlikely]] {
        return reject_foreign(update, *binding.rules);
    }
    void* const part = part_of(staged, update.offset);
    return V == Verb::add ? add(update, binding.slot, row.mark(), part)
                          : set(update, binding.slot, row.mark(), part);
}

/// Applies a `set` to a value that an earlier writer changed: merges it, or rejects the set.
template <class Row>
bool Validator::set_with_conflict(Writer earlier, UpdateRecord& update, Binding& binding,
                                  Row& row) {
    const void* const staged = row.find();
    if (staged == nullptr) {
        const Next next =
            update.mode.role == Role::component ? locate_entity(update) : Next::proceed;
        return next == Next::proceed ? reject_conflict(update, earlier) : next == Next::skip;
    }
    if (plan_.is_foreign(*binding.rules, update.author)) {
        return reject_foreign(update, *binding.rules);
    }
    const TypeInfo& part = targeted_type(update);
    if (!resolve_handles(update, part, update.value)) {
        return false;
    }
    const Rule* const merge = binding.rules->merge;
    if (merge == nullptr) {
        return reject_conflict(update, earlier);
    }
    const TypeInfo& type = row_type(*update.type);
    const void* in_snapshot = history_.in_snapshot(binding.slot, row.id());
    const Value fallback = in_snapshot == nullptr ? Value{type_from(type)} : Value{};
    Value proposed{view_of(type, staged)};
    assign(part, part_of(proposed.edit().data(), update.offset), update.value);

    const std::array rows{in_snapshot == nullptr ? fallback.data() : in_snapshot, staged,
                          proposed.data()};
    RuleContext context{transaction_.storage(), invocation_of(*merge)};
    Value merged;
    try {
        (*merge)({.context = &context, .rows = rows.data(), .result = &merged});
        const void* const value = part_of(data_as(merged, type), update.offset);
        void* const target = part_of(row.open(), update.offset);
        transaction_.log().add(UndoEntry::What::wrote, binding.slot, row.mark(), update.offset,
                               part, target);
        assign(part, target, value);
    } catch (...) {
        return reject_for_throw(*merge);
    }
    return true;
}

template <class Row>
[[gnu::always_inline]] inline bool Validator::insert(UpdateRecord& update, Binding& binding,
                                                     Row& row) {
    if (row.find() != nullptr) [[unlikely]] {
        return reject_row(Code::present, update, "already exists");
    }
    if (!resolve_handles(update, row_type(*update.type), update.value) ||
        (plan_.is_foreign(*binding.rules, update.author) &&
         !owner_allows(update, *update.type, update.value))) [[unlikely]] {
        return false;
    }
    if (transaction_.staged().store(binding.slot).size() == 0) [[unlikely]] {
        plan_.check_name(*update.type);
        transaction_.staged().check_name(*update.type);
    }
    row.insert(update.value);
    return true;
}

template <class Row>
[[gnu::always_inline]] inline bool Validator::remove(UpdateRecord& update, Binding& binding,
                                                     Row& row) {
    const void* const staged = row.find();
    if (staged == nullptr) [[unlikely]] {
        return reject_absent(update);
    }
    if (plan_.is_foreign(*binding.rules, update.author) &&
        !owner_allows(update, *update.type, staged)) [[unlikely]] {
        return false;
    }
    row.erase();
    return true;
}

bool Validator::require(UpdateRecord& update, const void* staged) {
    if (staged == nullptr) {
        return reject_absent(update);
    }
    const TypeInfo& type = targeted_type(update);
    Requirement& wanted = *update.requirement;
    return resolve_handles(update, type, wanted.operand) &&
           (compares(type, part_of(staged, update.offset), wanted) ||
            reject_as(Code::requirement, update.author, wanted.reason));
}

bool Validator::require_unchanged(UpdateRecord& update, Slot slot, RowId row, const void* staged) {
    if (staged == nullptr && update.mode.role == Role::component) {
        if (const Next next = locate_entity(update); next != Next::proceed) {
            return next == Next::skip;
        }
    }
    const void* in_snapshot = history_.in_snapshot(slot, row);
    return same_part(row_type(*update.type), update.offset, staged, in_snapshot) ||
           reject_row(Code::changed, update, "has changed since the snapshot");
}

constinit const Appliers Validator::appliers = [] {
    constexpr auto by_role = []<Verb V>() {
        return std::array<Applier, 4>{apply_to_row<V, Role::component>,
                                      apply_to_row<V, Role::resource>,
                                      apply_to_row<V, Role::table>};
    };
    return Appliers{{by_role.operator()<Verb::add>(),
                     by_role.operator()<Verb::add>(),  // Subtract shares the code of add.
                     by_role.operator()<Verb::set>(),
                     by_role.operator()<Verb::insert>(),
                     by_role.operator()<Verb::remove>(),
                     {spawn},
                     {destroy_entity},
                     by_role.operator()<Verb::require>(),
                     by_role.operator()<Verb::require_unchanged>(),
                     {emit},
                     {accept}}};
}();

}  // namespace takt::detail
