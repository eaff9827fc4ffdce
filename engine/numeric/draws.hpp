#pragma once

#include <cstdint>

namespace takt::detail {

/// Grows whenever a stream on this thread gives its first number. Defined in random.cpp.
std::uint64_t blocks_drawn();

}  // namespace takt::detail
