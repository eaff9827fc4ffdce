#pragma once

#include "python/native/shape.hpp"

namespace takt::python {

/// How a value is given to Python. Each is a copy.
enum class Form : std::uint8_t {
    plain,     ///< Records are frozen.
    editable,  ///< A record's fields can be assigned.
    shared,    ///< Several calls see the one copy, so lists and maps are frozen too.
};

/// Returns `None` for an empty view.
py::object to_python(Shape& shape, ValueView value, Form form = Form::plain);
py::object to_python(ValueView value);
py::object to_python(Entity entity);

/// Assigns an object to `into`. Throws a `TypeError` or a `ValueError` that names the field.
void from_python(Shape& shape, py::handle object, ValueRef into);
Value value_from(Shape& shape, py::handle object);

/// Runs `convert`, and starts the message of its error with what `place` returns, unless that is
/// "".
template <class Place, class Convert>
auto naming(const Place& place, const Convert& convert) {
    const auto message = [&](const std::exception& error) {
        const std::string name = place();
        return name + (name.empty() ? "" : ": ") + error.what();
    };
    try {
        return convert();
    } catch (const py::type_error& error) {
        throw py::type_error{message(error)};
    } catch (const py::value_error& error) {
        throw py::value_error{message(error)};
    }
}

/// Converts an instance of a record's class.
Value record_from(py::handle object);

/// Converts the result of an acceptor or a metric, whose type follows from the object.
Value result_from(py::handle object);

Entity entity_from(py::handle object);
std::string_view text_from(py::handle object);

/// Invalid UTF-8 becomes lone surrogates, which `from_python` turns back into the same bytes.
py::object text_to_python(std::string_view text);

}  // namespace takt::python
