#pragma once

namespace takt::platform {

/// Removes the file of every `TemporaryPath`, for a signal handler that is about to end the
/// process.
void remove_temporary_files() noexcept;

}  // namespace takt::platform
