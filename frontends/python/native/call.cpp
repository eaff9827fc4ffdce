#include "python/native/call.hpp"

#include <takt/text.hpp>

namespace takt::python {
namespace {

thread_local Call* innermost = nullptr;
std::uint32_t last_call_number = 0;

std::uint64_t bits_of_handle(py::handle handle) {
    return PyLong_CheckExact(handle.ptr()) ? PyLong_AsUnsignedLongLongMask(handle.ptr()) : 0;
}

void raise_error(const char* message) {
    PyErr_Clear();
    if (PyObject* const text =
            PyObject_CallFunction(package().reworded.ptr(), "s", valid_utf8(message).c_str())) {
        PyErr_SetObject(package().error.ptr(), py::reinterpret_steal<py::object>(text).ptr());
    }
}

}  // namespace

void Environment::learn_from(const Schedule& rules) {
    for (const Type& type : rules.types()) {
        if (auto give = rules.usage_of(type).on_init) {
            initialisers.emplace_back(type, std::move(give));
        }
    }
}

void Environment::give(UpdateSet& set, Entity entity, const Type& type, ValueView row) const {
    for (const auto& [owned, initialise] : initialisers) {
        if (owned == type) {
            return initialise(set, entity, row);
        }
    }
    set.insert(Address::component(type, entity), row);
}

Call::Call(const Environment& rules, const Reader* world)
    : environment{rules},
      reader{world},
      outer_{std::exchange(innermost, this)},
      number_{++last_call_number} {}

Call::~Call() {
    innermost = outer_;
}

Call& Call::of(py::handle handle) {
    if (innermost == nullptr || bits_of_handle(handle) >> 32U != innermost->number_) [[unlikely]] {
        throw Error{
            "a context or an update set works only within the call that it was given to, and on "
            "its thread"};
    }
    return *innermost;
}

std::size_t Call::position_of(py::handle handle, std::size_t count) const {
    const std::size_t position = bits_of_handle(handle) & UINT32_MAX;
    if (count > sets.size() || position > sets.size() - count) [[unlikely]] {
        throw Error{"this rule cannot make updates"};
    }
    return position;
}

UpdateSet Call::set_of(py::handle handle) {
    const Call& call = of(handle);
    return call.sets[call.position_of(handle)];
}

Proposal& Call::proposal_of(py::handle handle) {
    const Call& call = of(handle);
    return call.proposals.empty() ? throw Error{"only a resolver can alter a set"}
                                  : call.proposals[call.position_of(handle)];
}

void Call::halt_innermost() {
    if (innermost != nullptr) {
        innermost->halt_ = std::current_exception();
    }
}

void Call::rethrow_halt() const {
    if (halt_) [[unlikely]] {
        std::rethrow_exception(halt_);
    }
}

const Reader& reader_of(py::handle source) {
    return PyLong_CheckExact(source.ptr())
               ? Call::need(Call::of(source).reader, "this rule cannot read the world")
               : source.cast<const World&>();
}

Callback::Callback(std::shared_ptr<Environment> environment, const py::tuple& plan)
    : environment_{std::move(environment)}, plan_{plan} {
    environment_->calls_python = true;
    for (const py::handle step : py::tuple{plan[1]}) {
        sources_.push_back(py::isinstance<py::int_>(step) ? step.cast<int>() : once);
    }
}

Callback::Arguments::Arguments(const Callback& callback, const Call& call)
    : callback_{callback}, call_{call}, objects_(callback.sources_.size()) {
    PyObject* const steps = PyTuple_GET_ITEM((*callback.plan_).ptr(), 1);
    for (std::size_t i = 0; i != objects_.size(); ++i) {
        PyObject* const step = PyTuple_GET_ITEM(steps, static_cast<Py_ssize_t>(i));
        if (PyList_Check(step)) {
            Shape& shape = *target_of(PyList_GET_ITEM(step, 0)).stored;
            const ValueView row = Call::need(call.reader, "this rule cannot read a resource")
                                      .try_get(Address::resource(shape.type));
            objects_[i] = row ? to_python(shape, row, Form::shared)
                              : throw Error{"the world has no resource " + shape.type.name()};
        } else if (callback.sources_[i] == once) {
            objects_[i] = checked(PyObject_CallOneArg(step, call.handle().ptr()));
        }
    }
}

py::object Callback::Arguments::invoke() {
    boost::container::small_vector<PyObject*, 8> pointers;
    for (const py::object& object : objects_) {
        pointers.push_back(object.ptr());
    }
    PyObject* const result = PyObject_Vectorcall(PyTuple_GET_ITEM((*callback_.plan_).ptr(), 0),
                                                 pointers.data(), pointers.size(), nullptr);
    if (result == nullptr && PyErr_ExceptionMatches(package().rejected.ptr()) != 0) {
        PyErr_Clear();
        call_.rethrow_halt();
        throw Error{"a rule raised the rejection of another call"};
    }
    py::object owned = checked(result);
    call_.rethrow_halt();
    return owned;
}

void raise_in_python() {
    try {
        throw;
    } catch (const py::error_already_set& error) {
        PyErr_Restore(error.type().inc_ref().ptr(), error.value().inc_ref().ptr(),
                      error.trace().inc_ref().ptr());
    } catch (const py::builtin_exception& error) {
        error.set_error();
    } catch (const Interrupted& interrupt) {
        Call::halt_innermost();
        PyErr_SetObject(py::type::handle_of(*interrupt.value).ptr(), (*interrupt.value).ptr());
    } catch (const std::bad_alloc&) {
        Call::halt_innermost();
        PyErr_NoMemory();
    } catch (const std::exception& error) {
        raise_error(error.what());
    } catch (...) {  // The engine is leaving an acceptor whose set was rejected.
        Call::halt_innermost();
        PyErr_SetNone(package().rejected.ptr());
    }
}

void fail_as_rule() {
    try {
        throw;
    } catch (const py::error_already_set& error) {
        if (!error.matches(PyExc_Exception) || error.matches(PyExc_MemoryError)) {
            throw Interrupted{error};
        }
        throw Error{traceback_of(error)};
    }
}

std::string traceback_of(const py::error_already_set& error) {
    const py::object trace = error.trace() ? error.trace() : py::none{};
    const py::object lines = py::module_::import("traceback")
                                 .attr("format_exception")(error.type(), error.value(), trace);
    return py::str{""}
        .attr("join")(lines)
        .attr("rstrip")()
        .attr("encode")("utf-8", "replace")
        .cast<std::string>();
}

bool verdict_from(py::handle result) {
    if (result.is_none()) {
        throw py::type_error{"the function must return True or False, but it returned None"};
    }
    return py::bool_{py::reinterpret_borrow<py::object>(result)};
}

}  // namespace takt::python
