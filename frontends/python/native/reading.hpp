#pragma once

#include "python/native/call.hpp"

namespace takt::python {

/// `place` is an entity, what `if_alive` returns, `takt.resource`, or a table's key.
Address address_of(py::handle place, const Target& target);

/// Returns the random stream behind a handle or an `Rng`.
Rng& rng_of(py::handle source);

}  // namespace takt::python
