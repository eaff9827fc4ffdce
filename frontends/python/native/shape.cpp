#include "python/native/shape.hpp"

#include <boost/unordered/unordered_flat_map.hpp>

namespace takt::python {
namespace {

Type scalar_type(const std::string& name) {
    for (const Type& type :
         {type_of<bool>(), type_of<std::int8_t>(), type_of<std::int16_t>(), type_of<std::int32_t>(),
          type_of<std::int64_t>(), type_of<std::uint8_t>(), type_of<std::uint16_t>(),
          type_of<std::uint32_t>(), type_of<std::uint64_t>(), type_of<float>(), type_of<double>(),
          type_of<Entity>(), type_of<std::string>()}) {
        if (type.name() == name) {
            return type;
        }
    }
    throw Error{"there is no type " + name};
}

const char* name_of_kind(Kind kind) {
    constexpr std::array names{"bool",    "i8",       "i16",     "i32",    "i64",   "u8",
                               "u16",     "u32",      "u64",     "f32",    "f64",   "fixed",
                               "decimal", "entity",   "string",  "enum",   "array", "vector",
                               "map",     "optional", "variant", "record", "table", "any"};
    return names.at(static_cast<std::size_t>(kind));
}

void bind_class(Shape& shape, py::object cls, py::object editable, const py::list& attributes) {
    for (std::size_t i = 0; i != shape.parts.size(); ++i) {
        shape.parts[i].attribute = py::module_::import("sys").attr("intern")(attributes[i]);
    }
    shape.bound = std::move(cls);
    shape.editable = std::move(editable);
}

template <class... Argument>
auto making(Type (*make)(Argument...)) {
    return [make](std::conditional_t<std::is_same_v<Argument, const Type&>, const Shape&,
                                     Argument>... given) {
        const auto unwrapped = []<class T>(const T& each) -> const auto& {
            if constexpr (std::is_same_v<T, Shape>) {
                return each.type;
            } else {
                return each;
            }
        };
        return &shape_of(make(unwrapped(given)...));
    };
}

Shape* record_shape(std::string name, const std::vector<std::pair<std::string, Shape*>>& parts) {
    std::vector<Field> fields;
    fields.reserve(parts.size());
    for (const auto& [field, shape] : parts) {
        fields.push_back({field, shape->type});
    }
    return &shape_of(Type::record(std::move(name), fields));
}

Shape* variant_shape(const std::vector<Shape*>& alternatives) {
    std::vector<Type> types;
    std::ranges::transform(alternatives, std::back_inserter(types), &Shape::type);
    return &shape_of(Type::variant(types));
}

py::list parts_of(const Shape& shape) {
    py::list parts;
    for (const Shape::Part& part : shape.parts) {
        parts.append(py::make_tuple(
            part.name, py::cast(part.shape, py::return_value_policy::reference), part.offset));
    }
    return parts;
}

}  // namespace

void Shape::require_class() {
    if (!bound) {
        package().class_of(py::cast(this, py::return_value_policy::reference));
    }
}

// Each type stores its own name, so the name's address identifies the type.
Shape& shape_of(const Type& type) {
    static auto& shapes = *new boost::unordered_flat_map<const void*, Shape*>;
    if (const auto found = shapes.find(&type.name()); found != shapes.end()) {
        return *found->second;
    }
    Shape& shape = *(shapes[&type.name()] = new Shape{type, type.kind()});
    if (shape.kind == Kind::record || shape.kind == Kind::variant) {
        for (const Field& field : type.fields()) {
            shape.parts.push_back({field.name,
                                   shape.kind == Kind::record ? type.offset_of(field.name) : 0,
                                   &shape_of(field.type)});
        }
    } else if (shape.kind != Kind::enumeration) {
        shape.key = type.key() ? &shape_of(type.key()) : nullptr;
        shape.element = type.element() ? &shape_of(type.element()) : nullptr;
    }
    return shape;
}

// The map keeps each object alive, so no other can take its address.
Target& target_of(py::handle object) {
    static auto& targets = *new boost::unordered_flat_map<const PyObject*, Target*>;
    if (const auto found = targets.find(object.ptr()); found != targets.end()) [[likely]] {
        return *found->second;
    }
    const auto [stored, field] = package().target_of(object).cast<std::pair<Shape*, std::string>>();
    Target target{stored, stored->kind == Kind::table ? stored->element : stored, field, {}};
    if (!field.empty()) {
        target.value = std::ranges::find(target.value->parts, field, &Shape::Part::name)->shape;
    }
    if (stored->kind == Kind::record) {
        target.component = target.in_row(Address::component(stored->type, Entity{}));
    }
    return *(targets[object.inc_ref().ptr()] = new Target{std::move(target)});
}

void refuse_namesake(const Type& type, const std::vector<Type>& known) {
    if (std::ranges::any_of(known, [&](const Type& other) {
            return other != type && other.name() == type.name();
        })) {
        throw Error{"this " + type.name() +
                    " is not the model's own class of that name: it has been declared again"};
    }
}

std::vector<Type> types_in(py::handle objects) {
    std::vector<Type> types;
    for (const py::handle object : objects) {
        types.push_back(object.is(package().entity) ? type_of<Entity>() : type_in(object));
    }
    return types;
}

void bind_types(py::module_& module) {
    constexpr auto shared = py::return_value_policy::reference;
    py::class_<Shape, std::unique_ptr<Shape, py::nodelete>>{module, "Type"}
        .def_static(
            "scalar", [](const std::string& name) { return &shape_of(scalar_type(name)); }, shared)
        .def_static("record", record_shape, shared)
        .def_static("variant", variant_shape, shared)
        .def_static("enumeration", making(Type::enumeration), shared)
        .def_static("array", making(Type::array), shared)
        .def_static("vector", making(Type::vector), shared)
        .def_static("map", making(Type::map), shared)
        .def_static("optional", making(Type::optional), shared)
        .def_static("table", making(Type::table), shared)
        .def_static("decimal", making(Type::decimal), shared)
        .def_property_readonly("name", [](const Shape& shape) { return shape.type.name(); })
        .def_property_readonly("kind", [](const Shape& shape) { return name_of_kind(shape.kind); })
        .def_property_readonly("places", [](const Shape& shape) { return shape.type.places(); })
        .def_property_readonly("size", [](const Shape& shape) { return shape.type.size(); })
        .def_property_readonly(
            "key", [](const Shape& shape) { return shape.key; }, shared)
        .def_property_readonly(
            "element", [](const Shape& shape) { return shape.element; }, shared)
        .def_property_readonly(
            "bound", [](const Shape& shape) { return shape.bound ? shape.bound : py::none{}; })
        .def_property_readonly(
            "editable",
            [](const Shape& shape) { return shape.editable ? shape.editable : py::none{}; })
        .def_property_readonly("parts", parts_of)
        .def("bind", bind_class);
}

}  // namespace takt::python
