// How resolvers, acceptors and constraints inspect, alter or reject an update set.

#include "python/native/reading.hpp"

namespace takt::python {
namespace {

Check& check_of(py::handle handle) {
    return Call::need(Call::of(handle).check, "only a constraint can do this");
}

const Proposal& inspected(py::handle handle) {
    const Check* const check = Call::of(handle).check;
    return check != nullptr ? check->set() : Call::proposal_of(handle);
}

py::list updates_in(py::handle handle) {
    py::list updates;
    for (const Update update : inspected(handle).updates()) {
        const std::optional<Address> address = update.address();
        Shape* const shape = update.type() ? &shape_of(update.type()) : nullptr;
        updates.append(py::make_tuple(
            static_cast<int>(update.verb()), py::cast(shape, py::return_value_policy::reference),
            std::string{address ? address->field() : ""}, to_python(update.entity()),
            to_python(address ? address->key() : ValueView{}), to_python(update.value())));
    }
    return updates;
}

Update update_at(py::handle handle, std::size_t position) {
    for (const Update update : Call::proposal_of(handle).updates()) {
        if (position-- == 0) {
            return update;
        }
    }
    throw py::index_error{"the set has no such update"};
}

void replace_at(py::handle handle, std::size_t position, py::handle object) {
    const Value value = value_from(shape_of(update_at(handle, position).value().type()), object);
    Call::proposal_of(handle).replace(update_at(handle, position), value);
}

void reject_with(py::handle handle, std::string_view reason) {
    const Call& call = Call::of(handle);
    call.check != nullptr
        ? call.check->reject(reason)
        : Call::need(call.staged, "only an acceptor or a constraint can reject").reject(reason);
}

py::list written_places(py::handle handle, const Shape& shape) {
    const bool is_table = shape.kind == Kind::table;
    py::list places;
    for (const Address& row :
         check_of(handle).written(shape.type, is_table ? Role::table : Role::component)) {
        places.append(is_table ? to_python(row.key()) : to_python(row.entity()));
    }
    return places;
}

py::object row_before(py::handle handle, py::handle place, py::handle object) {
    const Address address = address_of(place, target_of(object));
    return to_python(check_of(handle).snapshot().try_get(address));
}

}  // namespace

void bind_judging(py::module_& module) {
    module.def("updates", updates_in).def("replace", replace_at).def("reject", reject_with);
    module.def("written", written_places).def("before", row_before);
    module.def("origin", [](py::handle handle) { return inspected(handle).origin(); });
    module.def("operation", [](py::handle handle, Shape& shape) {
        return to_python(shape, inspected(handle).operation(shape.type));
    });
    module.def("erase", [](py::handle handle, std::size_t position) {
        Call::proposal_of(handle).erase(update_at(handle, position));
    });
    module.def("drop", [](py::handle handle, std::string_view reason) {
        Call::proposal_of(handle).drop(reason);
    });
    module.def("join", [](py::handle handle, py::handle other) {
        Call::proposal_of(handle).join(Call::proposal_of(other));
    });
    module.def("raise_event", [](py::handle handle, py::handle event) {
        const Value value = record_from(event);
        check_of(handle).raise(value);
    });
}

}  // namespace takt::python
