#pragma once

#include <cstdint>

namespace takt::platform {

/// Returns a digest of the running program's linker notes, which include its build id. Unlike the
/// rules' fingerprint, it changes when the body of a rule changes.
std::uint64_t program_id();

}  // namespace takt::platform
