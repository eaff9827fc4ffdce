// The updates of one set, and the same updates of many sets at once, from columns. Arguments are
// converted before the set is looked up, because converting can run Python code.

#include "python/native/reading.hpp"
#include "python/native/values.hpp"

namespace takt::python {
namespace {

using Mask = py::array_t<bool, py::array::c_style | py::array::forcecast>;

void make(const Call& call, UpdateSet set, Verb verb, const Address& address, ValueView value) {
    if (verb == Verb::insert && address.role() == Role::component && !address.skips_if_gone()) {
        call.environment.give(set, address.entity(), address.type(), value);
    } else if (!set.make_update(verb, address, value) && call.staged != nullptr) {
        set.require(false, {});  // The set keeps its first reason, and this leaves the acceptor.
    }
}

bool takes_value(Verb verb) {
    return verb <= Verb::insert;
}

Value operand_from(const Target& target, py::handle object) {
    return naming(
        [&] { return target.field.empty() ? "" : target.stored->type.name() + '.' + target.field; },
        [&] { return value_from(*target.value, object); });
}

template <Verb V>
py::object update_row(py::handle handle, py::handle place, py::handle object, py::handle operand) {
    const Target& target = target_of(object);
    const Address address = address_of(place, target);
    const Value value = takes_value(V) ? operand_from(target, operand) : Value{};
    make(Call::of(handle), Call::set_of(handle), V, address, value);
    return py::none{};
}

py::object open_set(py::handle handle, py::handle actor) {
    const Entity given =
        actor.is(py::ellipsis{}) ? Call::of(handle).rule().entity() : entity_from(actor);
    Call& call = Call::of(handle);
    call.sets.push_back(call.rule().propose(given));
    return call.handle(call.sets.size() - 1);
}

py::object spawn_with(py::handle handle, py::handle name, py::handle components) {
    std::vector<Value> rows;
    for (const py::handle row : components) {
        rows.push_back(record_from(row));
    }
    UpdateSet set = Call::set_of(handle);
    const Entity entity = set.spawn(text_from(name));
    for (const Value& row : rows) {
        Call::of(handle).environment.give(set, entity, row.type(), row);
    }
    return to_python(entity);
}

py::object destroy_one(py::handle handle, py::handle place) {
    const bool skips = py::type::handle_of(place).is(package().if_alive);
    const Entity entity = entity_from(skips ? place.attr("entity") : place);
    skips ? Call::set_of(handle).destroy(if_alive(entity)) : Call::set_of(handle).destroy(entity);
    return py::none{};
}

py::object refuse_set(py::handle handle, py::handle reason) {
    Call::set_of(handle).require(false, text_from(reason));
    return py::none{};
}

py::object emit_one(py::handle handle, py::handle event) {
    const Value value = record_from(event);
    Call::set_of(handle).emit(value);
    return py::none{};
}

py::object apply_one(py::handle handle, py::handle operation) {
    const Value value = record_from(operation);
    if (Staged* const staged = Call::of(handle).staged) {
        return to_python(staged->apply(ValueView{value}));
    }
    Call::set_of(handle).apply(value);
    return py::none{};
}

py::object attempt_one(py::handle handle, py::handle operation) {
    const Value value = record_from(operation);
    const Attempt attempt =
        Call::need(Call::of(handle).staged, "only an acceptor can try an operation")
            .try_apply(ValueView{value});
    return py::make_tuple(static_cast<bool>(attempt), to_string(attempt.code()),
                          text_to_python(attempt.reason()), "", to_python(attempt.result()));
}

void compare_one(py::handle handle, py::handle place, py::handle object, std::uint8_t comparison,
                 py::handle operand, std::string_view reason) {
    const Target& target = target_of(object);
    const Address address = address_of(place, target);
    const Value value = operand_from(target, operand);
    Call::set_of(handle).require(address, static_cast<Is>(comparison), value, reason);
}

py::object open_sets(py::handle handle, const Entities& actors) {
    Call& call = Call::of(handle);
    const std::size_t first = call.sets.size();
    call.sets.reserve(first + static_cast<std::size_t>(actors.size()));
    for (const std::int64_t bits :
         std::span{actors.data(), static_cast<std::size_t>(actors.size())}) {
        call.sets.push_back(call.rule().propose(entity_of_bits(bits)));
    }
    return call.handle(first);
}

/// Consecutive sets of one call, or those of them that a mask selects.
class Sets {
public:
    Sets(py::handle handle, std::size_t count, std::optional<Mask> where)
        : handle_{py::reinterpret_borrow<py::object>(handle)},
          count_{count},
          where_{std::move(where)} {
        if (where_ && static_cast<std::size_t>(where_->size()) != count) {
            throw py::value_error{"expected a mask of " + std::to_string(count) +
                                  " values, but got " + std::to_string(where_->size())};
        }
    }

    void update(std::uint8_t verb, py::handle object, py::handle places, bool skips,
                const Values* values, std::uint8_t comparison, std::string_view reason) const {
        const Target& target = target_of(object);
        const bool is_table = target.stored->kind == Kind::table;
        const Values* const rows =
            places.is(package().resource) ? nullptr : places.cast<const Values*>();
        rows != nullptr
            ? rows->require(is_table ? *target.stored->key : shape_of(type_of<Entity>()), count_)
            : void();
        values != nullptr ? values->require(*target.value, count_) : void();
        std::optional<Address> address;
        if (!is_table) {
            address = rows == nullptr ? target.in_row(Address::resource(target.stored->type))
                      : skips ? target.in_row(Address::component(target.stored->type, if_alive({})))
                              : target.component;
        }
        const Call& call = Call::of(handle_);
        each([&](UpdateSet set, std::size_t i) {
            if (is_table) {
                address = target.in_row(
                    Address::table(target.stored->type,
                                   Call::need(rows, "a table's row needs a key").repeated(i)));
            } else if (rows != nullptr) {
                address->set_entity(*static_cast<const Entity*>(rows->repeated(i).data()));
            }
            const ValueView value = values == nullptr ? ValueView{} : values->repeated(i);
            static_cast<Verb>(verb) == Verb::require
                ? set.require(*address, static_cast<Is>(comparison), value, reason)
                : make(call, set, static_cast<Verb>(verb), *address, value);
        });
    }

    void send(bool is_event, const Values& values) const {
        values.require(values.shape(), count_);
        each([&](UpdateSet set, std::size_t i) {
            is_event ? set.emit(values.repeated(i)) : set.apply(values.repeated(i));
        });
    }

    [[nodiscard]] py::array spawn() const {
        std::vector<std::int64_t> spawned(count_, -1);
        each([&](UpdateSet set, std::size_t i) { spawned[i] = bits_of_entity(set.spawn()); });
        return array_of<std::int64_t>(std::move(spawned));
    }

    void destroy(const Values& entities, bool skips) const {
        entities.require(shape_of(type_of<Entity>()), count_);
        each([&](UpdateSet set, std::size_t i) {
            const Entity entity = entities.repeated(i).as<Entity>();
            skips ? set.destroy(if_alive(entity)) : set.destroy(entity);
        });
    }

    void refuse(std::string_view reason) const {
        each([&](UpdateSet set, std::size_t /*unused*/) { set.require(false, reason); });
    }

    void prioritise(const Values& priorities) const {
        priorities.require(shape_of(type_of<std::int32_t>()), count_);
        each([&](UpdateSet set, std::size_t i) {
            set.set_priority(priorities.repeated(i).as<std::int32_t>());
        });
    }

private:
    template <class Visit>
    void each(const Visit& visit) const {
        const Call& call = Call::of(handle_);
        const UpdateSet* const sets = call.sets.data() + call.position_of(handle_, count_);
        const bool* const chosen = where_ ? where_->data() : nullptr;
        for (std::size_t i = 0; i != count_; ++i) {
            if (chosen == nullptr || chosen[i]) {
                visit(sets[i], i);
            }
        }
    }

    py::object handle_;
    std::size_t count_;
    std::optional<Mask> where_;
};

}  // namespace

void bind_updating(py::module_& module) {
    def_fast<open_set>(module, "propose");
    def_fast<update_row<Verb::add>>(module, "add");
    def_fast<update_row<Verb::subtract>>(module, "subtract");
    def_fast<update_row<Verb::set>>(module, "assign");
    def_fast<update_row<Verb::insert>>(module, "insert");
    def_fast<update_row<Verb::remove>>(module, "remove");
    def_fast<update_row<Verb::require_unchanged>>(module, "require_unchanged");
    def_fast<spawn_with>(module, "spawn");
    def_fast<destroy_one>(module, "destroy");
    def_fast<refuse_set>(module, "refuse");
    def_fast<emit_one>(module, "emit");
    def_fast<apply_one>(module, "apply");
    def_fast<attempt_one>(module, "try_apply");
    module.def("compare", compare_one).def("propose_each", open_sets);
    module.def("prioritise", [](py::handle handle, std::int32_t priority) {
        Call::set_of(handle).set_priority(priority);
    });
    module.def("priority", [](py::handle handle) { return Call::set_of(handle).priority(); });
    module.def("actor", [](py::handle handle) { return to_python(Call::set_of(handle).actor()); });
    py::class_<Sets>{module, "Sets"}
        .def(py::init<py::handle, std::size_t, std::optional<Mask>>())
        .def("update", &Sets::update)
        .def("send", &Sets::send)
        .def("spawn", &Sets::spawn)
        .def("destroy", &Sets::destroy)
        .def("refuse", &Sets::refuse)
        .def("prioritise", &Sets::prioritise);
}

}  // namespace takt::python
