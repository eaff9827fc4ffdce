#include <takt/address.hpp>

#include <takt/error.hpp>

namespace takt {

Address::Address(Role role, Type type) : role_{role}, type_{std::move(type)} {
    if (role == Role::table && type_.kind() != Kind::table) {
        throw Error{type_.name() + " is not a table: use Address::component or Address::resource"};
    }
    if (role != Role::table && type_.kind() != Kind::record) {
        throw Error{type_.name() + " cannot be a component or a resource: only a record can"};
    }
}

Address Address::component(Type type, Entity entity) {
    Address address{Role::component, std::move(type)};
    address.entity_ = entity;
    return address;
}

Address Address::component(Type type, IfAlive entity) {
    Address address = component(std::move(type), entity.entity);
    address.if_alive_ = true;
    return address;
}

Address Address::resource(Type type) {
    return {Role::resource, std::move(type)};
}

Address Address::table(Type table, ValueView key) {
    Address address{Role::table, std::move(table)};
    const detail::TypeInfo& key_type = *detail::info_of(address.type_).key;
    address.key_ = Value{detail::view_of(key_type, detail::data_as(key, key_type))};
    return address;
}

Address Address::field(std::string_view name) const& {
    return Address{*this}.field(name);
}

Address Address::field(std::string_view name) && {
    const detail::TypeInfo& row = detail::row_type(detail::info_of(type_));
    if (offset_ != detail::whole_row || row.kind != Kind::record) {
        throw Error{"only the fields of a row that is a record can be addressed, not " +
                    std::string{name} + " in " + type_.name()};
    }
    offset_ = static_cast<std::uint32_t>(detail::member_named(row, name).offset);
    return std::move(*this);
}

std::string_view Address::field() const& {
    if (offset_ == detail::whole_row) {
        return {};
    }
    return detail::field_at(detail::row_type(detail::info_of(type_)), offset_).name;
}

Type Address::value_type() const {
    return detail::type_from(detail::part_type(detail::row_type(detail::info_of(type_)), offset_));
}

}  // namespace takt
