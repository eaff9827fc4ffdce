#pragma once

// The native half of the Python package. Only the package's own modules call it, and they give it
// its documentation and its type hints.

#include <takt/takt.hpp>

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

namespace takt::python {

namespace py = pybind11;

/// What the Python half defines. It is never destroyed, as the interpreter may end first.
struct Package {
    py::object entity;     ///< The class `Entity`.
    py::object decimal;    ///< The class `decimal.Decimal`.
    py::object error;      ///< The class `Error`.
    py::object rejected;   ///< The exception that leaves an acceptor whose set was rejected.
    py::object if_alive;   ///< The class of what `if_alive` returns.
    py::object resource;   ///< The place of a resource.
    py::object target_of;  ///< Returns the `Type` and the field name of a class, table or field.
    py::object class_of;   ///< Makes and binds the class for a record `Type`.
    py::object typed;      ///< Returns the `Type` for a result, and the result to convert.
    py::object log;
    py::object reworded;  ///< Puts a message of the engine in the words of Python.
};

Package& package();

/// A Python object that any thread may copy or drop without the GIL.
class Held {
public:
    Held() = default;
    explicit Held(py::object object)
        : object_{new py::object{std::move(object)}, [](py::object* held) {
                      const py::gil_scoped_acquire gil;
                      delete held;
                  }} {}

    const py::object& operator*() const { return *object_; }

private:
    std::shared_ptr<py::object> object_;
};

/// Takes over a new reference from the C API, or throws its error.
inline py::object checked(PyObject* result) {
    if (result == nullptr) {
        throw py::error_already_set{};
    }
    return py::reinterpret_steal<py::object>(result);
}

/// Makes the exception that is being handled the current Python exception.
void raise_in_python();

/// Adds a function whose parameters are all `py::handle`. Rules call these for each entity, and
/// this costs a fifth of pybind11's dispatch.
template <auto Function>
void def_fast(py::module_& module, const char* name) {
    constexpr std::size_t arity = []<class... P>(py::object (*)(P...)) {
        return sizeof...(P);
    }(Function);
    _PyCFunctionFast call = [](PyObject*, PyObject* const* given, Py_ssize_t count) -> PyObject* {
        try {
            if (count != arity) {
                throw py::type_error{"wrong number of arguments"};
            }
            return [&]<std::size_t... I>(std::index_sequence<I...>) {
                return Function(py::handle{given[I]}...).release().ptr();
            }
            (std::make_index_sequence<arity>{});
        } catch (...) {
            raise_in_python();
            return nullptr;
        }
    };
    static PyMethodDef method{name, std::bit_cast<PyCFunction>(call), METH_FASTCALL, nullptr};
    module.add_object(name, checked(PyCFunction_New(&method, nullptr)));
}

/// Entities, as the bits of their handles, with -1 for null.
using Entities = py::array_t<std::int64_t, py::array::c_style | py::array::forcecast>;

inline Entity entity_of_bits(std::int64_t bits) {
    return bits == -1 ? Entity{} : std::bit_cast<Entity>(bits);
}

inline std::int64_t bits_of_entity(Entity entity) {
    return entity ? std::bit_cast<std::int64_t>(entity) : -1;
}

/// Returns an array that takes over the memory of `items`.
template <class Element, class Item>
py::array_t<Element> array_of(std::vector<Item> items) {
    static_assert(sizeof(Element) == sizeof(Item));
    auto kept = std::make_unique<std::vector<Item>>(std::move(items));
    const py::capsule owner{kept.get(),
                            [](void* held) { delete static_cast<std::vector<Item>*>(held); }};
    const std::vector<Item>& all = *kept.release();
    return py::array_t<Element>(static_cast<py::ssize_t>(all.size()),
                                reinterpret_cast<const Element*>(all.data()), owner);
}

/// Returns the logger that writes to Python's `logging`.
std::shared_ptr<spdlog::logger> python_logger();

void bind_types(py::module_& module);
void bind_values(py::module_& module);
void bind_reading(py::module_& module);
void bind_updating(py::module_& module);
void bind_judging(py::module_& module);
void bind_random(py::module_& module);
void bind_models(py::module_& module);

void bind_simulations(py::module_& module);
void bind_collecting(py::module_& module);
void bind_matches(py::module_& module);
void bind_serving(py::module_& module);
void bind_explaining(py::module_& module);
void bind_experiments(py::module_& module);
void bind_arrow(py::module_& module);

}  // namespace takt::python
