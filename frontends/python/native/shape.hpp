#pragma once

#include "python/native/package.hpp"

namespace takt::python {

/// How the values of one type look in Python. Shapes are made once, under the GIL, and never freed.
struct Shape {
    struct Part {
        std::string name;
        std::size_t offset = 0;
        Shape* shape = nullptr;
        py::object attribute{};  ///< A record's field has another name if this one is a keyword.
    };

    Type type;
    Kind kind;
    std::vector<Part> parts{};  ///< The fields of a record, or the alternatives of a variant.
    Shape* key = nullptr;
    Shape* element = nullptr;

    /// A record's class, or an enumeration's members by name. Null until it is bound.
    py::object bound{};
    py::object editable{};  ///< The subclass of a record's class whose fields can be assigned.

    /// Makes and binds a class for a record that Python did not declare.
    void require_class();
};

Shape& shape_of(const Type& type);

/// What a class, a table or one of their fields stands for.
struct Target {
    Shape* stored;
    Shape* value;  ///< The shape of the row, or of the field.
    std::string field;
    std::optional<Address> component;  ///< Its address as a component, with no entity yet.

    [[nodiscard]] Address in_row(Address row) const {
        return field.empty() ? std::move(row) : std::move(row).field(field);
    }
};

/// Throws a `TypeError` if the object is no target.
Target& target_of(py::handle object);

inline const Type& type_in(py::handle object) {
    return target_of(object).stored->type;
}

/// Throws `Error` if another of `known` has the name of `type`, whose class must then be stale.
void refuse_namesake(const Type& type, const std::vector<Type>& known);

std::vector<Type> types_in(py::handle objects);

}  // namespace takt::python
