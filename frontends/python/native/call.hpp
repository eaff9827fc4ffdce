#pragma once

#include "python/native/convert.hpp"

#include <boost/container/small_vector.hpp>

namespace takt::python {

/// What the rules of one built model share.
struct Environment {
    bool calls_python = false;

    /// How to add each component whose owner would not let anybody insert it.
    std::vector<std::pair<Type, std::function<void(UpdateSet&, Entity, ValueView)>>> initialisers;

    void learn_from(const Schedule& rules);
    void give(UpdateSet& set, Entity entity, const Type& type, ValueView row) const;
};

/// What the engine has lent to one call of Python code. Python gets no pointer, only a *handle*:
/// the call's number, and in its low half the position of an update set. A handle works only while
/// its call is the innermost of the thread that uses it, so nothing can dangle. Needs the GIL.
class Call {
public:
    Call(const Environment& rules, const Reader* world);
    Call(const Environment& rules, Context& rule) : Call{rules, &rule} { context = &rule; }
    Call(const Call&) = delete;
    Call& operator=(const Call&) = delete;
    ~Call();

    /// Each throws `Error` if the handle's call is over.
    static Call& of(py::handle handle);
    static UpdateSet set_of(py::handle handle);
    static Proposal& proposal_of(py::handle handle);

    /// Returns the position of the handle's set, which `count` - 1 more must follow.
    [[nodiscard]] std::size_t position_of(py::handle handle, std::size_t count = 1) const;

    [[nodiscard]] py::object handle(std::size_t position = 0) const {
        return py::int_{(std::uint64_t{number_} << 32U) + position};
    }

    /// Keeps the current exception, which must reach the engine even if Python swallows it.
    static void halt_innermost();
    void rethrow_halt() const;

    /// Returns `*part`, or throws `Error` with the message `otherwise`.
    template <class T>
    static T& need(T* part, const char* otherwise) {
        return part != nullptr ? *part : throw Error{otherwise};
    }

    [[nodiscard]] Context& rule() const {
        return need(context, "only a rule with a Context can do this");
    }

    const Environment& environment;
    const Reader* reader;
    Context* context = nullptr;
    Staged* staged = nullptr;
    Check* check = nullptr;
    std::span<Proposal> proposals;
    boost::container::small_vector<UpdateSet, 2> sets;

private:
    Call* outer_;
    std::uint32_t number_;
    std::exception_ptr halt_;
};

/// Returns the reader behind a handle or a `World`.
const Reader& reader_of(py::handle source);

/// Carries a `KeyboardInterrupt`, a `SystemExit` or a `MemoryError` out of a tick. These are not a
/// rule's failure, and the engine lets only `std::bad_alloc` pass.
struct Interrupted : std::bad_alloc {
    explicit Interrupted(const py::error_already_set& error) : value{error.value()} {}

    Held value;  ///< The Python exception.
};

/// A Python function, with a plan of what to pass it. A step of the plan is the position of one of
/// the rule's values, -1 for its entity, a class that wraps the call's handle, or a list that holds
/// the class of a resource.
class Callback {
public:
    /// `plan` is a pair of the function and its steps.
    Callback(std::shared_ptr<Environment> environment, const py::tuple& plan);

    [[nodiscard]] const Environment& environment() const { return *environment_; }

    /// The arguments of a call, which can be repeated for other entities.
    class Arguments {
    public:
        Arguments(const Callback& callback, const Call& call);

        /// `value_at` converts one of the rule's values.
        template <class ValueAt>
        py::object operator()(Entity entity, const ValueAt& value_at) {
            for (std::size_t i = 0; i != objects_.size(); ++i) {
                if (const int source = callback_.sources_[i]; source != once) {
                    objects_[i] = source == -1 ? to_python(entity)
                                               : value_at(static_cast<std::size_t>(source));
                }
            }
            return invoke();
        }

    private:
        py::object invoke();

        const Callback& callback_;
        const Call& call_;
        boost::container::small_vector<py::object, 8> objects_;
    };

    py::object operator()(const Call& call, std::span<const ValueView> values = {}) const {
        return (*this)(call, call.context == nullptr ? Entity{} : call.context->entity(), values);
    }
    py::object operator()(const Call& call, Entity entity,
                          std::span<const ValueView> values) const {
        return Arguments{*this, call}(entity, [&](std::size_t i) { return to_python(values[i]); });
    }

private:
    static constexpr int once = -2;

    std::shared_ptr<Environment> environment_;
    Held plan_;
    std::vector<int> sources_;
};

/// Throws the current exception as the engine expects it of a rule: as `Error`, with a traceback.
[[noreturn]] void fail_as_rule();

std::string traceback_of(const py::error_already_set& error);

/// Runs a set-up or a check, with the GIL. Its exception reaches a Python caller as it was raised,
/// and a sweep's row as a traceback.
template <class Work>
void as_hook(const Work& work) {
    struct Raised : py::error_already_set {
        explicit Raised(const py::error_already_set& error)
            : error_already_set{error}, text{traceback_of(error)} {}
        [[nodiscard]] const char* what() const noexcept override { return text.c_str(); }

        std::string text;
    };
    const py::gil_scoped_acquire gil;
    try {
        work();
    } catch (const py::error_already_set& error) {
        throw Raised{error};
    }
}

/// Runs the Python part of a rule, with the GIL.
template <class Work>
auto as_rule(const Work& work) {
    const py::gil_scoped_acquire gil;
    try {
        return work();
    } catch (...) {
        fail_as_rule();
    }
}

/// Throws a `TypeError` for `None`, which is what a predicate gives that forgets to return.
bool verdict_from(py::handle result);

}  // namespace takt::python
