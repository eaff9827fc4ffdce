#include "python/native/convert.hpp"

#include <takt/text.hpp>

namespace takt::python {
namespace {

/// An object that cannot be converted. Each enclosing value adds to `path`.
struct Misfit {
    bool has_wrong_type;
    std::string problem;
    std::string path{};
};

std::string shown(py::handle object) {
    return py::module_::import("reprlib")
        .attr("repr")(object)
        .attr("encode")("utf-8", "replace")
        .cast<std::string>();
}

[[noreturn]] void refuse_type(const std::string& wanted, py::handle object) {
    throw Misfit{true, "expected " + wanted + ", but got " + shown(object)};
}

bool is_a(py::handle object, py::handle cls) {
    return PyObject_TypeCheck(object.ptr(), reinterpret_cast<PyTypeObject*>(cls.ptr())) != 0;
}

// An entity is an int in Python, but one given for a number is a swapped argument.
bool is_whole(py::handle object) {
    return PyLong_CheckExact(object.ptr()) ||
           (PyIndex_Check(object.ptr()) != 0 && !is_a(object, package().entity) &&
            !py::isinstance<py::array>(object));
}

bool is_real(py::handle object) {
    return PyFloat_Check(object.ptr()) || is_whole(object) || is_a(object, package().decimal) ||
           py::isinstance(object, py::module_::import("numpy").attr("floating"));
}

void store_exact_number(const Shape& shape, py::handle object, ValueRef into) {
    if (PyLong_CheckExact(object.ptr()) && shape.kind != Kind::decimal) {
        int overflow = 0;
        const long long whole = PyLong_AsLongLongAndOverflow(object.ptr(), &overflow);
        if (overflow == 0 && into.set_units(whole)) [[likely]] {
            return;
        }
    }
    if (!is_real(object) && !(shape.kind == Kind::decimal && PyUnicode_Check(object.ptr()))) {
        refuse_type(shape.kind == Kind::decimal ? "a Decimal" : "a whole number", object);
    }
    try {
        into.parse(
            text_from(py::str{is_whole(object) ? checked(PyNumber_Long(object.ptr())) : object}));
    } catch (const Error& error) {
        throw Misfit{false, error.what()};
    }
}

void store_real(const Shape& shape, py::handle object, ValueRef into) {
    if (!is_real(object)) {
        refuse_type("a number", object);
    }
    const double number = py::float_{py::reinterpret_borrow<py::object>(object)};
    if (shape.kind == Kind::f64) {
        into.as<double>() = number;
    } else if (shape.kind == Kind::f32) {
        into.as<float>() = static_cast<float>(number);
    } else if (into.as<Fixed>().to_double() != number) {  // An untouched field keeps all its bits.
        into.as<Fixed>() = Fixed::from_double(number);
    }
}

Entity checked_entity(py::handle object) {
    if (object.is_none()) {
        return {};
    }
    if (!is_a(object, package().entity) && (!is_whole(object) || PyBool_Check(object.ptr()))) {
        refuse_type(
            PyUnicode_Check(object.ptr()) ? "an entity (world.find looks up a name)" : "an entity",
            object);
    }
    const long long bits = PyLong_AsLongLong(object.ptr());
    return bits == -1 && PyErr_Occurred() != nullptr ? throw py::error_already_set{}
                                                     : entity_of_bits(bits);
}

void store(Shape& shape, py::handle object, ValueRef into);

template <class Name>
void store_part(Shape& shape, py::handle object, ValueRef into, const Name& name) {
    try {
        store(shape, object, into);
    } catch (Misfit& misfit) {
        misfit.path.insert(0, name());
        throw;
    }
}

void store_record(Shape& shape, py::handle object, ValueRef into) {
    shape.require_class();
    if (!is_a(object, shape.bound)) {
        refuse_type(Py_TYPE(object.ptr())->tp_name == shape.type.name()
                        ? "this model's own " + shape.type.name()
                        : "a " + shape.type.name(),
                    object);
    }
    if (is_a(object, shape.editable) && py::len(object.attr("__dict__")) != shape.parts.size()) {
        object.attr("_refuse_other_fields")();
    }
    for (const Shape::Part& part : shape.parts) {
        store_part(*part.shape, py::getattr(object, part.attribute),
                   {part.shape->type, static_cast<std::byte*>(into.data()) + part.offset},
                   [&] { return '.' + part.name; });
    }
}

void store_list(const Shape& shape, py::handle object, ValueRef into) {
    if (PySequence_Check(object.ptr()) == 0 || PyUnicode_Check(object.ptr())) {
        refuse_type("a list", object);
    }
    const py::tuple items{py::reinterpret_borrow<py::object>(object)};
    if (shape.kind == Kind::vector) {
        into.resize(items.size());
    } else if (into.size() != items.size()) {
        throw Misfit{false, "expected " + std::to_string(into.size()) + " elements, but got " +
                                std::to_string(items.size())};
    }
    for (std::size_t i = 0; i != items.size(); ++i) {
        store_part(*shape.element, items[i], into.at(i),
                   [&] { return '[' + std::to_string(i) + ']'; });
    }
}

void store_map(const Shape& shape, py::handle object, ValueRef into) {
    if (!py::hasattr(object, "items")) {
        refuse_type("a dict", object);
    }
    into.resize(0);
    for (const py::handle item : py::list{object.attr("items")()}) {
        const py::object name = item[py::int_{0}];
        const auto path = [&] { return '[' + shown(name) + ']'; };
        Value key{shape.key->type};
        store_part(*shape.key, name, key.edit(), path);
        store_part(*shape.element, py::object{item[py::int_{1}]}, into.emplace(key), path);
    }
}

void store_variant(const Shape& shape, py::handle object, ValueRef into) {
    for (const Shape::Part& part : shape.parts) {
        try {
            return into.select(part.name).assign(value_from(*part.shape, object));
        } catch (const py::type_error&) {
            continue;  // A later alternative may fit.
        }
    }
    refuse_type("one of " + join(names_of(shape.parts)), object);
}

void store_word(const Shape& shape, py::handle object, ValueRef into) {
    const py::object name = shape.kind == Kind::string ? py::reinterpret_borrow<py::object>(object)
                                                       : py::getattr(object, "name", object);
    if (!PyUnicode_Check(name.ptr())) {
        refuse_type(shape.kind == Kind::string ? "a string" : "a value of " + shape.type.name(),
                    object);
    }
    try {
        into.parse(std::string{
            py::bytes{checked(PyUnicode_AsEncodedString(name.ptr(), "utf-8", "surrogateescape"))}});
    } catch (const Error& error) {
        throw Misfit{false, error.what()};
    }
}

void store(Shape& shape, py::handle object, ValueRef into) {
    switch (shape.kind) {
        case Kind::boolean:
            if (!PyBool_Check(object.ptr()) &&
                !py::isinstance(object, py::module_::import("numpy").attr("bool_"))) {
                refuse_type("True or False", object);
            }
            into.as<bool>() = PyObject_IsTrue(object.ptr()) == 1;
            return;
        case Kind::f32:
        case Kind::f64:
        case Kind::fixed:
            return store_real(shape, object, into);
        case Kind::entity:
            into.as<Entity>() = checked_entity(object);
            return;
        case Kind::string:
        case Kind::enumeration:
            return store_word(shape, object, into);
        case Kind::array:
        case Kind::vector:
            return store_list(shape, object, into);
        case Kind::map:
            return store_map(shape, object, into);
        case Kind::optional:
            into.resize(object.is_none() ? 0 : 1);
            return object.is_none() ? void() : store(*shape.element, object, into.at(0));
        case Kind::any:
            *static_cast<Value*>(into.data()) = object.is_none() ? Value{} : record_from(object);
            return;
        case Kind::variant:
            return store_variant(shape, object, into);
        case Kind::record:
            return store_record(shape, object, into);
        default:
            return store_exact_number(shape, object, into);
    }
}

[[noreturn]] void raise_misfit(const Misfit& misfit, const std::string& whole) {
    const std::string message =
        (misfit.path.empty() ? "" : whole + misfit.path + ": ") + misfit.problem;
    misfit.has_wrong_type ? throw py::type_error{message} : throw py::value_error{message};
}

}  // namespace

void from_python(Shape& shape, py::handle object, ValueRef into) {
    try {
        store(shape, object, into);
    } catch (const Misfit& misfit) {
        raise_misfit(misfit, shape.kind == Kind::record ? shape.type.name() : "element ");
    }
}

Value value_from(Shape& shape, py::handle object) {
    Value value{shape.type};
    from_python(shape, object, value.edit());
    return value;
}

Value record_from(py::handle object) {
    if (PyType_Check(object.ptr())) {
        throw py::type_error{"expected a value, but got the class " + shown(object) + ": call it"};
    }
    return value_from(*target_of(py::type::handle_of(object)).stored, object);
}

Value result_from(py::handle object) {
    if (object.is_none()) {
        return {};
    }
    const auto [shape, plain] = package().typed(object).cast<std::pair<Shape*, py::object>>();
    return value_from(*shape, plain);
}

Entity entity_from(py::handle object) {
    try {
        return checked_entity(object);
    } catch (const Misfit& misfit) {
        raise_misfit(misfit, {});
    }
}

std::string_view text_from(py::handle object) {
    if (!PyUnicode_Check(object.ptr())) {
        throw py::type_error{"expected a string, but got " + shown(object)};
    }
    Py_ssize_t size = 0;
    const char* const text = PyUnicode_AsUTF8AndSize(object.ptr(), &size);
    return text == nullptr ? throw py::error_already_set{}
                           : std::string_view{text, static_cast<std::size_t>(size)};
}

}  // namespace takt::python
