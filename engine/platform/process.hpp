#pragma once

#include <cstdint>

namespace takt::platform {

/// Returns a digest of the running program's linker notes, which include its build id. Unlike the
/// rules' fingerprint, it changes when the body of a rule changes.
std::uint64_t program_id();

/// Removes the file of every `TemporaryPath`, for a signal handler that is about to end the
/// process.
void remove_temporary_files() noexcept;

}  // namespace takt::platform
