#pragma once

#include <cstdint>
#include <filesystem>

namespace takt::platform {

/// Returns a digest of the running program's linker notes, which include its build id. Unlike the
/// rules' fingerprint, it changes when the body of a rule changes.
std::uint64_t program_id();

/// Returns the system's reason for the failure of this thread's last call.
std::string last_error_text();

/// Makes a rename in the folder durable, where that takes a step of its own.
void sync_folder(const std::filesystem::path& folder);

std::string unused_path_in(const std::string& folder);

/// Removes the file of every `TemporaryPath`, for a signal handler that is about to end the
/// process.
void remove_temporary_files() noexcept;

}  // namespace takt::platform
