#pragma once

// Encodes the parts of a tick's section: its host edits and, with full detail, its writes.

#include "persistence/value_reader.hpp"
#include "tick/tick_inputs.hpp"
#include "transaction/trace.hpp"

namespace takt::detail {

void write_edit(Encoder& out, const HostEdit& edit);
HostEdit read_edit(ValueReader& in);

/// The writes carry their own type definitions, so a reader can skip them.
void write_writes(Encoder& out, std::span<const TracedWrite> writes);

/// The strings in each returned `Credit` point into the bytes that `in` reads.
std::vector<TracedWrite> read_writes(ValueReader& in);

}  // namespace takt::detail
