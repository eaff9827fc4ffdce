#include "python/native/values.hpp"

namespace takt::python {
namespace {

Value vector_of(const Shape& element, std::size_t count) {
    Value vector{Type::vector(element.type)};
    vector.edit().resize(count);
    return vector;
}

ValueRef field_of(const Values& values, std::size_t row, const Shape& field, std::size_t offset) {
    return {field.type, static_cast<std::byte*>(values.at(row).data()) + offset};
}

py::array bytes_of(const py::object& self) {
    const auto& values = self.cast<const Values&>();
    return py::array_t<std::uint8_t>(
        static_cast<py::ssize_t>(values.size() * values.shape().type.size()),
        static_cast<const std::uint8_t*>(values.at(0).data()), self);
}

py::list objects_of(const Values& values, Shape& field, std::size_t offset) {
    py::list objects{values.size()};
    for (std::size_t row = 0; row != values.size(); ++row) {
        const ValueView value = field_of(values, row, field, offset);
        const bool repeats = row != 0 && !has_children(field.kind) &&
                             value == field_of(values, row - 1, field, offset);
        objects[row] = repeats ? py::object{objects[row - 1]} : to_python(field, value);
    }
    return objects;
}

Values taken_from(const Values& values, const Entities& positions) {
    Values taken{values.shape(), static_cast<std::size_t>(positions.size())};
    for (std::size_t row = 0; row != taken.size(); ++row) {
        taken.at(row).assign(values.at(static_cast<std::size_t>(positions.data()[row])));
    }
    return taken;
}

void assign_objects(const Values& values, Shape& field, std::size_t offset,
                    const py::tuple& objects) {
    for (std::size_t row = 0; row != values.size(); ++row) {
        const ValueRef into = field_of(values, row, field, offset);
        if (objects.size() == 1 && row != 0) {
            into.assign(field_of(values, 0, field, offset));
        } else {
            naming([&] { return objects.size() == 1 ? "" : "row " + std::to_string(row); },
                   [&] { from_python(field, objects[row], into); });
        }
    }
}

}  // namespace

Values::Values(Shape& element, std::size_t count) : Values{element, vector_of(element, count)} {}

Values::Values(Shape& element, Value vector)
    : shape_{&element},
      vector_{std::make_shared<Value>(std::move(vector))},
      size_{vector_->size()},
      stride_{element.type.size()},
      first_{size_ == 0 ? nullptr : static_cast<std::byte*>(vector_->edit().at(0).data())} {}

void Values::require(const Shape& element, std::size_t count) const {
    if (shape_->type != element.type || (size_ != count && size_ != 1)) {
        throw py::value_error{"expected 1 or " + std::to_string(count) + " values of " +
                              element.type.name() + ", but got " + std::to_string(size_)};
    }
}

void bind_values(py::module_& module) {
    py::class_<Values>{module, "Values"}
        .def(py::init<Shape&, std::size_t>())
        .def("__len__", &Values::size)
        .def_property_readonly("type", &Values::shape, py::return_value_policy::reference)
        .def("bytes", bytes_of)
        .def("objects", objects_of)
        .def("assign", assign_objects)
        .def("take", taken_from);
    module.def("text_of", [](Shape& shape, py::handle object) {
        return py::bytes{to_string(value_from(shape, object))};
    });
}

}  // namespace takt::python
