#include "persistence/tick_codec.hpp"

#include "persistence/catalog.hpp"
#include "state/own_stores.hpp"

#include <algorithm>

namespace takt::detail {
namespace {

// These numbers are part of the format.
static_assert(static_cast<int>(Verb::remove) == 4 && static_cast<int>(Verb::apply) == 10 &&
              static_cast<int>(Is::at_least) == 5 && static_cast<int>(Role::table) == 2);

enum EditKind : std::uint8_t { of_rows, enables, disables };

bool has_row(Verb verb) {
    return verb <= Verb::remove || verb == Verb::require || verb == Verb::require_unchanged;
}

bool has_operand(Verb verb) {
    return verb < Verb::remove || verb == Verb::require;
}

void write_address(Encoder& out, const Address& address) {
    const TypeInfo& type = info_of(address.type());
    out.type(type);
    out.byte(static_cast<std::uint8_t>(address.role()));
    if (address.role() == Role::table) {
        out.value(*type.key, address.key().data());
    } else if (address.role() == Role::component) {
        out.entity(address.entity());
        out.byte(address.skips_if_gone() ? 1 : 0);
    }
    out.text(address.field());
}

void write_update(Encoder& out, const OwnedUpdate& update) {
    out.byte(static_cast<std::uint8_t>(update.verb));
    if (update.verb == Verb::spawn) {
        out.text(update.value ? std::string_view{update.value.as<std::string>()} : "");
    } else if (update.verb == Verb::destroy) {
        out.entity(update.entity);
        out.byte(update.if_alive ? 1 : 0);
    } else if (!update.address) {
        out.typed_value(update.value);
    } else {
        write_address(out, *update.address);
        if (update.value) {
            out.value(info_of(update.value), update.value.data());
        }
    }
    if (update.verb == Verb::require) {
        out.byte(static_cast<std::uint8_t>(update.comparison));
        out.text(update.reason);
    }
}

[[noreturn]] void cannot_migrate(const ValueReader& in, const TypeInfo& stored) {
    throw Error{std::string{in.place()} + " holds a host edit of " + stored.name +
                " that does not fit the type as it is now: load a keyframe instead"};
}

void read_row_update(ValueReader& in, OwnedUpdate& update) {
    const Binding& binding = in.type(true);
    const TypeInfo& stored = info_of(binding.stored);
    const auto role = static_cast<Role>(in.number_up_to(2));
    if (stored.kind != (role == Role::table ? Kind::table : Kind::record)) {
        in.fail(stored.name + " cannot have rows in this role");
    }
    if (!binding.target || binding.target.kind() != stored.kind ||
        (role == Role::table && in.catalog() != nullptr &&
         !in.catalog()->converts_alone(stored, info_of(binding.target)))) {
        cannot_migrate(in, stored);
    }
    const Type& type = binding.target;
    if (role == Role::component) {
        const Entity entity = in.entity();
        update.address = in.flag() ? Address::component(type, if_alive(entity))
                                   : Address::component(type, entity);
    } else {
        update.address = role == Role::resource
                             ? Address::resource(type)
                             : Address::table(type, in.value(*stored.key, *info_of(type).key));
    }
    const TypeInfo* from = &row_type(stored);
    const TypeInfo* to = &row_type(info_of(type));
    if (const std::string_view name = in.text(); !name.empty()) {
        const auto old = std::ranges::find(from->members, name, &Member::name);
        if (from->kind != Kind::record || old == from->members.end()) {
            in.fail("an edit names a field that " + stored.name + " does not have");
        }
        const Member* field = *from == *to               ? &*old
                              : to->kind == Kind::record ? in.catalog()->successor(*from, *to, *old)
                                                         : nullptr;
        if (field == nullptr) {
            cannot_migrate(in, stored);
        }
        update.address = update.address->field(field->name);
        from = old->type;
        to = field->type;
    }
    if (has_operand(update.verb)) {
        update.value = in.value(*from, *to);
    }
}

OwnedUpdate read_update(ValueReader& in, std::uint32_t& spawns) {
    OwnedUpdate update{
        .verb = static_cast<Verb>(in.number_up_to(static_cast<std::uint64_t>(Verb::apply)))};
    if (update.verb == Verb::spawn) {
        update.entity = {spawns++, provisional_bit};
        if (const std::string name{in.text()}; !name.empty()) {
            update.value = Value::of(name);
        }
    } else if (update.verb == Verb::destroy) {
        update.entity = in.entity();
        update.if_alive = in.flag();
    } else if (has_row(update.verb)) {
        read_row_update(in, update);
    } else if (update.value = in.typed_value(false); !update.value) {
        throw Error{std::string{in.place()} +
                    " holds a host edit with a forgotten event or operation"};
    }
    if (update.verb == Verb::require) {
        update.comparison =
            static_cast<Is>(in.number_up_to(static_cast<std::uint64_t>(Is::at_least)));
        update.reason = in.text();
    }
    return update;
}

bool same_rule(const Attribution& a, const Attribution& b) {
    return a.run == b.run && a.origin == b.origin && a.author == b.author;
}

}  // namespace

void write_edit(Encoder& out, const HostEdit& edit) {
    out.byte(edit.system.empty() ? of_rows : edit.disables ? disables : enables);
    if (!edit.system.empty()) {
        return out.text(edit.system);
    }
    out.number(edit.updates.size());
    for (const OwnedUpdate& update : edit.updates) {
        write_update(out, update);
    }
}

HostEdit read_edit(ValueReader& in) {
    HostEdit edit;
    if (const std::uint64_t kind = in.number_up_to(disables); kind != of_rows) {
        edit.system = in.text();
        edit.disables = kind == disables;
        return edit;
    }
    std::uint32_t spawns = 0;
    for (std::size_t left = in.count(2); left != 0; --left) {
        edit.updates.push_back(read_update(in, spawns));
    }
    return edit;
}

void write_writes(Encoder& out, std::span<const TracedWrite> writes) {
    out.number(writes.size());
    const Attribution* last = nullptr;
    for (const TracedWrite& write : writes) {
        const Attribution& by = write.attribution;
        const bool is_new = last == nullptr || !same_rule(*last, by);
        out.byte(static_cast<std::uint8_t>((is_new ? 4 : 0) | (write.before ? 2 : 0) |
                                           (write.after ? 1 : 0)));
        if (is_new) {
            for (const std::uint64_t number : {by.run, by.step, std::uint64_t{by.line}}) {
                out.number(number);
            }
            for (const std::string_view text : {by.stage, by.origin, by.author, by.file}) {
                out.text(text);
            }
        }
        last = &by;
        out.number(by.rank);
        out.entity(by.actor);
        out.type(info_of(write.type));
        out.number(write.tag);
        out.entity(write.entity);
        for (const Value* value : {&write.key, &write.before, &write.after}) {
            if (*value) {
                out.value(info_of(*value), value->data());
            }
        }
    }
}

std::vector<TracedWrite> read_writes(ValueReader& in) {
    std::vector<TracedWrite> writes;
    Attribution by;
    for (std::size_t left = in.count(8); left != 0; --left) {
        const std::uint64_t flags = in.number_up_to(7);
        if ((flags & 4U) != 0) {
            by.run = in.number();
            by.step = in.number();
            by.line = static_cast<std::uint32_t>(in.number_up_to(UINT32_MAX));
            for (std::string_view* text : {&by.stage, &by.origin, &by.author, &by.file}) {
                *text = in.text();
            }
        }
        by.rank = in.number();
        by.actor = in.entity();
        TracedWrite& write = writes.emplace_back();
        write.attribution = by;
        write.type = in.type(false).stored;
        write.tag = in.number_up_to(event_tag);
        write.entity = in.entity();
        const TypeInfo& type = info_of(write.type);
        if (type.kind == Kind::table) {
            write.key = in.value(*type.key, *type.key);
        }
        write.before = (flags & 2U) != 0 ? in.value(row_type(type), row_type(type)) : Value{};
        write.after = (flags & 1U) != 0 ? in.value(row_type(type), row_type(type)) : Value{};
    }
    in.expect_end();
    return writes;
}

}  // namespace takt::detail
