#pragma once

#include <cstddef>

namespace takt::detail {

/// How many threads `requested` comes to: 0 means all, and the pool's size is the most.
unsigned usable_threads(unsigned requested);

/// Which thread of a `run_in_parallel` this is. The one that called it is 0.
unsigned thread_number();

/// Runs `task(data, 0)` to `task(data, count - 1)` on the pool that all simulations share, and
/// waits for them. If any throws, one of the exceptions is rethrown.
void run_in_parallel(unsigned threads, std::size_t count,
                     void (*task)(void* data, std::size_t index), void* data);

}  // namespace takt::detail
