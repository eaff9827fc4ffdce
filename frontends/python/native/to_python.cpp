#include "python/native/convert.hpp"

namespace takt::python {
namespace {

py::object record_to_python(Shape& shape, ValueView value, Form form) {
    shape.require_class();
    static const py::handle no_arguments = py::tuple{}.release();
    const py::object& cls = form == Form::editable ? shape.editable : shape.bound;
    py::object record = checked(PyBaseObject_Type.tp_new(reinterpret_cast<PyTypeObject*>(cls.ptr()),
                                                         no_arguments.ptr(), nullptr));
    for (const Shape::Part& part : shape.parts) {
        const ValueView field{part.shape->type,
                              static_cast<const std::byte*>(value.data()) + part.offset};
        if (PyObject_GenericSetAttr(record.ptr(), part.attribute.ptr(),
                                    to_python(*part.shape, field, form).ptr()) != 0) {
            throw py::error_already_set{};
        }
    }
    return record;
}

py::object list_to_python(const Shape& shape, ValueView value, Form form) {
    py::list list{value.size()};
    for (std::size_t i = 0; i != list.size(); ++i) {
        list[i] = to_python(*shape.element, value.at(i), form);
    }
    return form == Form::shared ? py::object{py::tuple{list}} : py::object{std::move(list)};
}

py::object map_to_python(const Shape& shape, ValueView value, Form form) {
    py::object map = py::dict{};
    for (std::size_t i = 0; i != value.size(); ++i) {
        map[to_python(*shape.key, value.key_at(i), Form::shared)] =
            to_python(*shape.element, value.at(i), form);
    }
    return form == Form::shared ? checked(PyDictProxy_New(map.ptr())) : map;
}

}  // namespace

py::object text_to_python(std::string_view text) {
    return checked(
        PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "surrogateescape"));
}

py::object to_python(Entity entity) {
    if (!entity) {
        return py::none{};
    }
    const py::object bits = checked(PyLong_FromLongLong(bits_of_entity(entity)));
    const py::object arguments = checked(PyTuple_Pack(1, bits.ptr()));
    return checked(PyLong_Type.tp_new(reinterpret_cast<PyTypeObject*>(package().entity.ptr()),
                                      arguments.ptr(), nullptr));
}

py::object to_python(ValueView value) {
    return value ? to_python(shape_of(value.type()), value) : py::none{};
}

py::object to_python(Shape& shape, ValueView value, Form form) {
    if (!value) {
        return py::none{};
    }
    switch (shape.kind) {
        case Kind::boolean:
            return py::bool_{value.as<bool>()};
        case Kind::u64:
            return py::int_{value.as<std::uint64_t>()};
        case Kind::f32:
            return py::float_{value.as<float>()};
        case Kind::f64:
            return py::float_{value.as<double>()};
        case Kind::fixed:
            return py::float_{value.as<Fixed>().to_double()};
        case Kind::decimal:
            return package().decimal(to_string(value));
        case Kind::entity:
            return to_python(value.as<Entity>());
        case Kind::string:
            return text_to_python(value.as<std::string>());
        case Kind::enumeration: {
            const py::object name = text_to_python(to_string(value));
            return shape.bound ? py::object{shape.bound[name]} : name;
        }
        case Kind::array:
        case Kind::vector:
            return list_to_python(shape, value, form);
        case Kind::map:
            return map_to_python(shape, value, form);
        case Kind::optional:
            return value.size() == 0 ? py::none{} : to_python(*shape.element, value.at(0), form);
        case Kind::any:
            return to_python(ValueView{*static_cast<const Value*>(value.data())});
        case Kind::variant:
            return to_python(shape_of(value.at(0).type()), value.at(0), form);
        case Kind::record:
            return record_to_python(shape, value, form);
        default:
            return py::int_{static_cast<std::int64_t>(value.units())};
    }
}

}  // namespace takt::python
