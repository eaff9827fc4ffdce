#pragma once

// The parts of a tick's section: host edits, and with full detail its writes.

#include "format/value_reader.hpp"
#include "schedule/tick_inputs.hpp"
#include "transaction/trace.hpp"

namespace takt::detail {

void write_edit(Encoder& out, const HostEdit& edit);
HostEdit read_edit(ValueReader& in);

/// These spell out their own types, so a reader can skip them.
void write_writes(Encoder& out, std::span<const TracedWrite> writes);

/// The credits are views of the bytes that `in` reads.
std::vector<TracedWrite> read_writes(ValueReader& in);

}  // namespace takt::detail
