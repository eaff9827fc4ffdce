// The parts of UpdateSet that are not worth inlining, and its functions over run-time types.

#include <takt/update_set.hpp>

#include "base/types/numbers.hpp"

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
    const auto buffer_tag =
        static_cast<std::uint32_t>((buffer_->signature * 0xD6E8FEB86659FD93U) >> 33U);
    Record& update = blank(Verb::spawn);
    update.entity_bits = detail::bits_of({buffer_->spawns++, buffer_tag | detail::provisional_bit});
    if (!name.empty()) {
        update.value = buffer_->arena.keep(std::string{name});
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

std::string UpdateSet::misfit_reason(const TypeInfo& type, std::uint32_t offset) {
    const TypeInfo& row = detail::row_type(type);
    const std::string field = offset == detail::whole_row ? "" : '.' + field_at(row, offset).name;
    return "the value does not fit " + type.name + field + " (" +
           detail::part_type(row, offset).name + ')';
}

void UpdateSet::misfit(const TypeInfo& type, std::uint32_t offset) {
    refuse(Code::does_not_fit, misfit_reason(type, offset));
}

void UpdateSet::finish_comparison(Record& update, Is comparison, void* value,
                                  std::string_view reason) {
    if (value != nullptr) {
        update.requirement = buffer_->arena.keep(
            detail::Requirement{value, buffer_->arena.copy(reason), comparison});
        finish(update);
    } else if (validator_ != nullptr) {
        throw detail::SetRejected{};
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
    buffer_->arena.retain(*update.type);
    if (address.role() == Role::table) {
        update.key = buffer_->arena.copy(detail::info_of(address.key()), address.key().data());
    } else {
        update.entity_bits = detail::bits_of(address.entity());
    }
    return update;
}

void* UpdateSet::operand(const Record& update, ValueView value) {
    const TypeInfo& wanted = detail::part_type(detail::row_type(*update.type), update.offset);
    const Kind given = detail::info_of(value).kind;
    if (detail::info_of(value) == wanted || !is_number(wanted.kind) || !is_number(given)) {
        return buffer_->arena.copy(wanted, detail::data_as(value, wanted));
    }
    void* converted = buffer_->arena.allocate(wanted.size, wanted.alignment);
    bool fits = true;
    if (is_integer(wanted.kind) && is_integer(given)) {
        fits = detail::store_units(wanted.kind, converted, detail::load_units(given, value.data()));
    } else {
        // Convert through text, the only form that every kind of number reads and writes exactly.
        try {
            detail::ref_of(wanted, converted).parse(to_string(value));
        } catch (const Error&) {
            fits = false;
        }
    }
    if (!fits) {
        detail::reject(*set_, buffer_->arena, Code::does_not_fit, author_,
                       misfit_reason(*update.type, update.offset));
        return nullptr;
    }
    return converted;
}

void UpdateSet::store_amount(Record& update, ValueView amount) {
    const TypeInfo& field = detail::part_type(detail::row_type(*update.type), update.offset);
    if (!is_number(field.kind)) {
        throw Error{"add and subtract need a number, and this part of " + update.type->name +
                    " is a " + field.name + ": use set instead"};
    }
    update.mode.set_number(field.kind);
    if (detail::info_of(amount) == field && field.size == sizeof update.amount) {
        update.amount = detail::load<std::uint64_t>(amount.data());
        return;
    }
    void* converted = operand(update, amount);
    update.value = converted;
    if (converted != nullptr && field.kind != Kind::decimal) {
        update.amount = 0;
        std::memcpy(&update.amount, converted, field.size);
    }
}

bool UpdateSet::make_update(Verb verb, const Address& address, ValueView value) {
    if (verb > Verb::remove && verb != Verb::require_unchanged) {
        throw Error{
            "make_update can add, subtract, set, insert, remove or require that a row is "
            "unchanged"};
    }
    Record& record = begin(verb, address);
    if (verb == Verb::add || verb == Verb::subtract) {
        store_amount(record, value);
    } else if (verb == Verb::set || verb == Verb::insert) {
        record.value = operand(record, value);
    }
    return !set_->rejected() && try_finish(record);
}

void UpdateSet::write_dynamic(Verb verb, const Address& address, ValueView value) {
    if (!make_update(verb, address, value) && validator_ != nullptr) {
        throw detail::SetRejected{};
    }
}

UpdateRecord& UpdateSet::message(Verb verb, ValueView value) {
    if (detail::info_of(value).kind != Kind::record) {
        throw Error{"an event or operation is a record, and " + detail::info_of(value).name +
                    " is not"};
    }
    Record& update = blank(verb);
    update.type = &detail::info_of(value);
    update.value = buffer_->arena.copy(detail::info_of(value), value.data());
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
