#pragma once

#include <takt/platform.hpp>

namespace takt::frontend {

/// Like `platform::File::open_to_read`, but first decompresses a gzip or zstd file into a temporary
/// file. Throws `Error` if the data is damaged or truncated.
platform::File open_unpacked(const std::string& path);

}  // namespace takt::frontend
