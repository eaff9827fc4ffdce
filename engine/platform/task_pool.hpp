#pragma once

#include <takt/platform.hpp>

#include <cstddef>

namespace takt::platform {

/// Returns this thread's index within `run_in_parallel`. The calling thread is 0.
unsigned thread_number();

/// Runs `task(data, 0)` to `task(data, count - 1)` on the pool that all simulations share, and
/// waits for them. If any throws, one of the exceptions is rethrown.
void run_in_parallel(unsigned threads, std::size_t count,
                     void (*task)(void* data, std::size_t index), void* data);

}  // namespace takt::platform
