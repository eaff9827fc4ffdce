#pragma once

#include <cstdint>

namespace takt::detail {

/// Returns a count that grows when a stream on this thread first draws. Defined in random.cpp.
std::uint64_t blocks_drawn();

}  // namespace takt::detail
