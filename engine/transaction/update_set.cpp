// The parts of UpdateSet that are not worth inlining, and its functions over run-time types.

#include <takt/update_set.hpp>

#include "types/numbers.hpp"

namespace takt {

using detail::TypeInfo;
using detail::UpdateRecord;

void detail::reject(SetRecord& set, Arena& arena, Code code, RuleId rule, std::string_view reason,
                    std::string_view detail) {
    if (!set.rejected()) {
        set.outcome = arena.keep(Outcome{code, rule, arena.copy(reason), arena.copy(detail)});
    }
}

Entity UpdateSet::spawn_bare(std::string_view name) {
    const auto lane_tag =
        static_cast<std::uint32_t>((lane_->signature * 0xD6E8FEB86659FD93U) >> 33U);
    Record& update = blank(Verb::spawn);
    update.entity_bits = detail::bits_of({lane_->spawns++, lane_tag | detail::provisional_bit});
    if (!name.empty()) {
        update.value = lane_->arena.keep(std::string{name});
    }
    finish(update);
    return update.entity();
}

void UpdateSet::destroy(Entity entity) {
    Record& update = blank(Verb::destroy);
    update.entity_bits = detail::bits_of(entity);
    finish(update);
}

void UpdateSet::destroy(IfAlive entity) {
    Record& update = blank(Verb::destroy);
    update.entity_bits = detail::bits_of(entity.entity);
    update.mode.if_alive = true;
    finish(update);
}

void UpdateSet::misfit(const TypeInfo& type, std::uint32_t offset) {
    const TypeInfo& row = detail::row_type(type);
    const std::string field = offset == detail::whole_row ? "" : '.' + field_at(row, offset).name;
    refuse(Code::does_not_fit, "the value does not fit " + type.name + field + " (" +
                                   detail::part_type(row, offset).name + ')');
}

void UpdateSet::finish_comparison(Record& update, Is comparison, void* value,
                                  std::string_view reason) {
    if (value != nullptr) {
        update.requirement =
            lane_->arena.keep(detail::Requirement{value, lane_->arena.copy(reason), comparison});
        finish(update);
    }
}

UpdateRecord& UpdateSet::begin(Verb verb, const Address& address) {
    const bool whole_rows_only = verb == Verb::insert || verb == Verb::remove;
    if (whole_rows_only && detail::offset_of(address) != detail::whole_row) {
        throw Error{"insert and remove work on a whole row of " + address.type().name() +
                    ", not on its field " + std::string{address.field()}};
    }
    Record& update = blank(verb);
    update.type = &detail::info_of(address.type());
    update.offset = detail::offset_of(address);
    update.mode.role = address.role();
    update.mode.if_alive = address.skips_if_gone();
    lane_->arena.retain(*update.type);
    if (address.role() == Role::table) {
        update.key = lane_->arena.copy(detail::info_of(address.key()), address.key().data());
    } else {
        update.entity_bits = detail::bits_of(address.entity());
    }
    return update;
}

void* UpdateSet::operand(const Record& update, ValueView value) {
    const TypeInfo& wanted = detail::part_type(detail::row_type(*update.type), update.offset);
    const Kind given = detail::info_of(value).kind;
    if (detail::info_of(value) == wanted || !detail::is_number(wanted.kind) ||
        !detail::is_number(given)) {
        return lane_->arena.copy(wanted, detail::data_as(value, wanted));
    }
    void* converted = lane_->arena.allocate(wanted.size, wanted.alignment);
    bool fits = true;
    if (detail::is_integer(wanted.kind) && detail::is_integer(given)) {
        fits = detail::store_units(wanted.kind, converted, detail::load_units(given, value.data()));
    } else {
        // Text is the one form that every kind of number reads and writes exactly.
        try {
            ValueRef{wanted, converted}.parse(to_string(value));
        } catch (const Error&) {
            fits = false;
        }
    }
    if (!fits) {
        misfit(*update.type, update.offset);
        return nullptr;
    }
    return converted;
}

void UpdateSet::store_amount(Record& update, ValueView amount) {
    const TypeInfo& field = detail::part_type(detail::row_type(*update.type), update.offset);
    if (!detail::is_number(field.kind)) {
        throw Error{"add and subtract need a number, and this part of " + update.type->name +
                    " is a " + field.name + ": use set instead"};
    }
    update.mode.set_number(field.kind);
    void* converted = operand(update, amount);
    update.value = converted;
    if (converted != nullptr && field.kind != Kind::decimal) {
        update.amount = 0;
        std::memcpy(&update.amount, converted, field.size);
    }
}

void UpdateSet::write_dynamic(Verb verb, const Address& address, ValueView value) {
    Record& update = begin(verb, address);
    if (verb == Verb::add || verb == Verb::subtract) {
        store_amount(update, value);
    } else {
        update.value = operand(update, value);
    }
    if (!set_->rejected() || validator_ != nullptr) {
        finish(update);
    }
}

UpdateRecord& UpdateSet::message(Verb verb, ValueView value) {
    if (detail::info_of(value).kind != Kind::record) {
        throw Error{"an event or operation is a record, and " + detail::info_of(value).name +
                    " is not"};
    }
    Record& update = blank(verb);
    update.type = &detail::info_of(value);
    update.value = lane_->arena.copy(detail::info_of(value), value.data());
    return update;
}

void UpdateSet::set(const Address& address, ValueView value) {
    write_dynamic(Verb::set, address, value);
}

void UpdateSet::add(const Address& address, ValueView amount) {
    write_dynamic(Verb::add, address, amount);
}

void UpdateSet::subtract(const Address& address, ValueView amount) {
    write_dynamic(Verb::subtract, address, amount);
}

void UpdateSet::insert(const Address& address, ValueView row) {
    write_dynamic(Verb::insert, address, row);
}

void UpdateSet::remove(const Address& address) {
    finish(begin(Verb::remove, address));
}

void UpdateSet::require(const Address& address, Is comparison, ValueView value,
                        std::string_view reason) {
    Record& update = begin(Verb::require, address);
    finish_comparison(update, comparison, operand(update, value), reason);
}

void UpdateSet::require_unchanged(const Address& address) {
    finish(begin(Verb::require_unchanged, address));
}

void UpdateSet::emit(ValueView event) {
    finish(message(Verb::emit, event));
}

void UpdateSet::apply(ValueView operation) {
    finish(message(Verb::apply, operation));
}

}  // namespace takt
