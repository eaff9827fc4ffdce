#pragma once

#include "python/native/call.hpp"

#include <map>

namespace takt::python {

/// A model that Python has loaded, or is building or has built. Once built, it never changes.
struct BuiltModel {
    Model model;
    std::shared_ptr<Environment> environment = std::make_shared<Environment>();
    std::map<std::string, SystemBuilder> systems{};  ///< Those that Python declared.

    [[nodiscard]] Callback callback(py::handle plan) const {
        return {environment, plan.cast<py::tuple>()};
    }
};

/// Adds the functions that declare one kind of thing to the class `Model`.

void bind_systems(py::class_<BuiltModel>& models);
void bind_rules(py::class_<BuiltModel>& models);
void bind_game(py::class_<BuiltModel>& models);

/// Reads a tuple of a rule's name, file and line.
inline RuleName rule_name_in(const py::tuple& label) {
    return {label[0].cast<std::string>(),
            SourceLocation::of(label[1].cast<std::string>(), label[2].cast<std::uint32_t>())};
}

/// Applies the options that both `RuleBuilder` and `SystemBuilder` have.
template <class Builder>
void apply_rule_options(Builder rule, const py::dict& options) {
    for (const py::handle other : options["before"]) {
        rule.before(other.cast<std::string>());
    }
    for (const py::handle other : options["after"]) {
        rule.after(other.cast<std::string>());
    }
    if (options.contains("priority")) {
        rule.priority(options["priority"].cast<std::int32_t>());
    }
    if (options.contains("reads")) {
        rule.reads(types_in(options["reads"]));
    }
    if (options.contains("writes")) {
        rule.writes(types_in(options["writes"]));
    }
}

std::function<Value(Staged&, ValueView)> acceptor_of(Callback body);

/// Returns `parameters` with the values of a dict, whose keys must be among its fields.
Value with_changes(Value parameters, const py::dict& changes);

py::dict dict_of(ValueView record);

}  // namespace takt::python
