// Handling of out-of-memory errors. A request may fail for lack of memory, but the small steps that
// send its error response, or start a match's next job, must not.

#pragma once

#include <takt/text.hpp>

#include <chrono>
#include <thread>

namespace takt::frontend {

/// Retries `step` until it does not throw `std::bad_alloc`. The request that took the memory will
/// soon fail and free it. `step` must need little memory, and be safe to repeat.
template <class Step>
auto retry_until_allocated(const Step& step) {
    for (;;) {
        try {
            return step();
        } catch (const std::bad_alloc&) {
            std::this_thread::sleep_for(std::chrono::milliseconds{1});
        }
    }
}

/// Returns the message of the exception being handled, even if memory has run out.
inline std::string failure_text() {
    try {
        return exception_text();
    } catch (const std::bad_alloc&) {
        return "out of memory";
    }
}

}  // namespace takt::frontend
