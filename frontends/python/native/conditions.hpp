#pragma once

#include "python/native/package.hpp"

namespace takt::python {

using Condition = std::function<bool(Entity, std::span<const ValueView>)>;

/// Compiles an expression over fields into a function that needs no Python. A node of `tree` is
/// `("field", position of its component, field)`, `("number", object)`, or an operator's sign with
/// its operands. Integers and decimals are compared exactly, unless a float takes part.
Condition compile_condition(const py::tuple& tree);

}  // namespace takt::python
