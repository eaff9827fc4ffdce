#pragma once

#include "files/descriptor.hpp"

namespace takt::detail {

/// As `Descriptor::open_to_read`. A file that is packed with gzip or zstd is first unpacked into a
/// temporary one. Throws `Error` if it is damaged or cut off.
Descriptor open_unpacked(const std::string& path);

}  // namespace takt::detail
