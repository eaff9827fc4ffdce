// What a world and a context can be asked. The first argument is a handle or a `World`.

#include "python/native/reading.hpp"

#include "python/native/values.hpp"

#include <takt/bundled_libraries.hpp>
#include <takt/json.hpp>

#include <sstream>

namespace takt::python {
namespace {

py::object get_row(py::handle source, py::handle place, py::handle object) {
    Target& target = target_of(object);
    const Address address = address_of(place, target);
    return to_python(*target.value, reader_of(source).try_get(address));
}

py::object is_alive(py::handle source, py::handle entity) {
    return py::bool_{reader_of(source).alive(entity_from(entity))};
}

py::object find_named(py::handle source, py::handle name) {
    return to_python(reader_of(source).find(text_from(name)));
}

py::object name_of_entity(py::handle source, py::handle entity) {
    return text_to_python(reader_of(source).name_of(entity_from(entity)));
}

std::size_t count_rows(py::handle source, const Type& type) {
    const Reader& world = reader_of(source);
    const bool is_table = type.kind() == Kind::table;
    const std::size_t count = is_table ? world.table(type).size() : world.count(type);
    if (count == 0 && !PyLong_CheckExact(source.ptr())) {
        refuse_namesake(type, world.types(is_table ? Role::table : Role::component));
    }
    return count;
}

py::object count_of(py::handle source, py::handle object) {
    return py::int_{object.is_none() ? reader_of(source).entity_count()
                                     : count_rows(source, type_in(object))};
}

py::object tick_of(py::handle source) {
    return py::int_{reader_of(source).tick()};
}

py::object entity_of_call(py::handle handle) {
    return to_python(Call::of(handle).rule().entity());
}

py::object any_entity(py::handle source, py::handle rng, py::handle component, py::handle except) {
    const Type& type = type_in(component);
    const Entity other_than = entity_from(except);
    return to_python(reader_of(source).random_entity(type, rng_of(rng), other_than));
}

/// Returns the entities or the keys, and the rows. A resource has one row, and no entity.
py::tuple rows_of(py::handle source, Shape& shape) {
    const Reader& world = reader_of(source);
    const std::size_t count = count_rows(source, shape.type);
    if (shape.kind != Kind::table) {
        if (const ValueView row = world.try_get(Address::resource(shape.type)); row && count == 0) {
            const Values one{shape, 1};
            one.at(0).assign(row);
            return py::make_tuple(py::none{}, one);
        }
        return py::make_tuple(array_of<std::int64_t>(world.entities(shape.type)),
                              Values{shape, world.column(shape.type)});
    }
    const auto table = world.table(shape.type);
    const Values keys{*shape.key, count};
    const Values values{*shape.element, count};
    std::size_t next = 0;
    for (const auto& [key, value] : table) {
        keys.at(next).assign(key);
        values.at(next++).assign(value);
    }
    return py::make_tuple(keys, values);
}

py::list range_of(py::handle source, const Shape& shape, py::handle low, py::handle high,
                  bool backwards, std::size_t most) {
    const auto table = reader_of(source).table(shape.type);
    const Value first = low.is_none() ? Value{} : value_from(*shape.key, low);
    const Value last = high.is_none() ? Value{} : value_from(*shape.key, high);
    py::list rows;
    if (first && last && !comes_before(first, last)) {
        return rows;
    }
    auto begin = first ? table.lower_bound(first) : table.begin();
    for (auto end = last ? table.lower_bound(last) : table.end(); begin != end && most != 0;
         --most) {
        const auto [key, value] = backwards ? *--end : *begin++;
        rows.append(py::make_tuple(to_python(*shape.key, key), to_python(*shape.element, value)));
    }
    return rows;
}

py::list names_of_all(py::handle source, const Entities& entities) {
    const Reader& world = reader_of(source);
    py::list names;
    for (const std::int64_t bits :
         std::span{entities.data(), static_cast<std::size_t>(entities.size())}) {
        const std::string_view name = world.name_of(entity_of_bits(bits));
        names.append(name.empty() ? py::none{} : text_to_python(name));
    }
    return names;
}

bool any_has_name(py::handle source, const Entities& entities) {
    const Reader& world = reader_of(source);
    return std::any_of(entities.data(), entities.data() + entities.size(), [&](std::int64_t bits) {
        return !world.name_of(entity_of_bits(bits)).empty();
    });
}

py::list unseen_events(py::handle handle, Shape& shape) {
    py::list events;
    for (const ValueView& event : Call::of(handle).rule().events(shape.type)) {
        events.append(to_python(shape, event));
    }
    return events;
}

py::list last_receipts(py::handle handle) {
    py::list receipts;
    for (const AgentReceipt& each : Call::of(handle).rule().receipts()) {
        receipts.append(py::make_tuple(each.accepted, to_string(each.code),
                                       text_to_python(each.reason), each.rule,
                                       to_python(each.result)));
    }
    return receipts;
}

py::object call_library(const Library::Function& function, py::handle source, py::handle rng,
                        const py::tuple& given) {
    if (given.size() > function.parameters.size()) {
        throw py::type_error{function.name + " takes a world and at most " +
                             std::to_string(function.parameters.size()) + " more arguments"};
    }
    std::vector<Value> arguments;
    for (const Type& type : function.parameters) {
        arguments.push_back(arguments.size() < given.size()
                                ? value_from(shape_of(type), given[arguments.size()])
                                : Value{type});
    }
    return to_python(
        function.call(reader_of(source), function.draws ? &rng_of(rng) : nullptr, arguments));
}

/// A derived view, and the Python form of its latest value.
class View {
public:
    View(Shape& shape, const py::tuple& plan)
        : shape_{shape},
          view_{[&shape,
                 build = Callback{std::make_shared<Environment>(), plan}](const Reader& world) {
              return as_rule([&] {
                  return value_from(shape, build(Call{build.environment(), &world}));
              });
          }} {}

    py::object get(py::handle source) {
        const Reader& world = reader_of(source);
        std::shared_ptr<const Value> value;
        {
            const py::gil_scoped_release others_may_be_building_it;
            value = world.derived(view_);
        }
        if (value != latest_) {
            converted_ = to_python(shape_, *value, Form::shared);
            latest_ = value;
        }
        return converted_;
    }

private:
    Shape& shape_;
    DerivedView view_;
    std::shared_ptr<const Value> latest_;
    py::object converted_;
};

void bind_worlds(py::module_& module) {
    py::class_<World>{module, "World"}
        .def("hash", &World::hash)
        .def(
            "types",
            [](const World& world) {
                std::vector<std::pair<Shape*, bool>> shapes;
                for (const Role role : {Role::component, Role::resource, Role::table}) {
                    for (const Type& type : world.types(role)) {
                        shapes.emplace_back(&shape_of(type), role == Role::resource);
                    }
                }
                return shapes;
            },
            py::return_value_policy::reference)
        .def("json", [](const World& world) {
            std::ostringstream text;
            write_json(text, world);
            return text_to_python(text.str());
        });
}

}  // namespace

Address address_of(py::handle place, const Target& target) {
    if (target.stored->kind == Kind::table) {
        return target.in_row(
            Address::table(target.stored->type, value_from(*target.stored->key, place)));
    }
    if (place.is(package().resource)) {
        return target.in_row(Address::resource(target.stored->type));
    }
    if (py::type::handle_of(place).is(package().if_alive)) {
        return target.in_row(
            Address::component(target.stored->type, if_alive(entity_from(place.attr("entity")))));
    }
    Address address = *target.component;
    address.set_entity(entity_from(place));
    return address;
}

void bind_reading(py::module_& module) {
    bind_worlds(module);
    def_fast<get_row>(module, "get");
    def_fast<is_alive>(module, "alive");
    def_fast<find_named>(module, "find");
    def_fast<name_of_entity>(module, "name_of");
    def_fast<count_of>(module, "count");
    def_fast<tick_of>(module, "tick");
    def_fast<entity_of_call>(module, "entity");
    def_fast<any_entity>(module, "random_entity");
    module.def("rows", rows_of)
        .def("range_of", range_of)
        .def("names", names_of_all)
        .def("has_names", any_has_name);
    module.def("events", unseen_events).def("receipts", last_receipts);
    module.def("elapsed",
               [](py::handle handle) { return Call::of(handle).rule().elapsed().count(); });
    module.def("given", [](py::handle handle, const Shape& shape) {
        return to_python(Call::of(handle).rule().given(shape.type));
    });
    py::class_<View>{module, "View"}
        .def(py::init<Shape&, const py::tuple&>())
        .def("get", &View::get);
    py::class_<Library::Function>{module, "Function"}
        .def_readonly("name", &Library::Function::name)
        .def_readonly("draws", &Library::Function::draws)
        .def("__call__", call_library);
    module.def("libraries", [] {
        py::dict all;
        for (const Library& library : bundled_libraries()) {
            py::dict types;
            for (const auto& [alias, type] : library.types) {
                types[py::str{alias}] =
                    py::cast(&shape_of(type), py::return_value_policy::reference);
            }
            all[py::str{library.name}] =
                py::make_tuple<py::return_value_policy::copy>(types, library.functions);
        }
        return all;
    });
}

}  // namespace takt::python
