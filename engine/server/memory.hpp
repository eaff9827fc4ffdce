// What the server does when memory runs out. A request then fails, but the few small steps that
// tell its client so, or hand a match on to its next job, must not.

#pragma once

#include "transaction/exception_text.hpp"

#include <chrono>
#include <thread>

namespace takt::detail {

/// Runs `step` until it does not run out of memory. The request that took the memory will soon fail
/// and give it back. `step` must need little, and be safe to repeat.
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

/// The text of the exception being handled, whatever it is.
inline std::string failure_text() {
    try {
        return exception_text();
    } catch (const std::bad_alloc&) {
        return "out of memory";
    }
}

}  // namespace takt::detail
