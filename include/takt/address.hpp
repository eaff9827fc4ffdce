#pragma once

#include <takt/entity.hpp>
#include <takt/value.hpp>

namespace takt {

class Address;

namespace detail {
inline std::uint32_t offset_of(const Address& address);
}

/// The three ways in which a world stores rows.
enum class Role : std::uint8_t { component, resource, table };

/// Passed in place of an entity to address the single resource of a type.
///
///     set.add(takt::resource, &Treasury::coins, tax);
inline constexpr struct ResourcePlace {
} resource;

/// An entity whose update is skipped, not rejected, if it has been destroyed.
struct IfAlive {
    Entity entity;
};

///     set.subtract(takt::if_alive(target), &Health::points, 5);
constexpr IfAlive if_alive(Entity entity) {
    return {entity};
}

/// Identifies a row, or one of its fields, by run-time type. Code that knows the C++ types passes
/// an entity, `takt::resource` or `Table::row(key)` instead.
///
///     set.add(takt::Address::component(purse, ann).field("coins"), takt::ValueView::of(5));
class Address {
public:
    /// Each returns the address of a whole row.
    static Address component(Type type, Entity entity);
    static Address component(Type type, IfAlive entity);
    static Address resource(Type type);
    static Address table(Type table, ValueView key);

    /// Returns the address of one field of this row.
    [[nodiscard]] Address field(std::string_view name) const&;
    [[nodiscard]] Address field(std::string_view name) &&;

    /// Returns whether the row is a component, a resource or a table row.
    [[nodiscard]] Role role() const { return role_; }

    /// Returns the type of the component, resource or table.
    [[nodiscard]] const Type& type() const { return type_; }

    /// Returns the type of the addressed row or field.
    [[nodiscard]] Type value_type() const;

    /// Returns the row's entity, or null unless the row is a component.
    [[nodiscard]] Entity entity() const { return entity_; }

    /// Points a component's address at another entity, which is faster than making a new address.
    void set_entity(Entity entity) { entity_ = role_ == Role::component ? entity : Entity{}; }

    /// Returns the row's key, or an empty view unless the row is in a table.
    [[nodiscard]] ValueView key() const { return key_; }

    /// Returns the field's name, which is empty if the whole row is addressed.
    [[nodiscard]] std::string_view field() const&;

    /// Returns whether the address was made with `if_alive`.
    [[nodiscard]] bool skips_if_gone() const { return if_alive_; }

private:
    friend std::uint32_t detail::offset_of(const Address& address);

    Address(Role role, Type type);

    Role role_;
    bool if_alive_ = false;
    std::uint32_t offset_ = detail::whole_row;
    Entity entity_;
    Type type_;
    Value key_;
};

inline std::uint32_t detail::offset_of(const Address& address) {
    return address.offset_;
}

}  // namespace takt
