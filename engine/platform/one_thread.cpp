// Takes the place of task_pool.cpp in a build without oneTBB. Every task runs on its caller's
// thread.

#include "platform/task_pool.hpp"

namespace takt::platform {

unsigned usable_threads(unsigned /*requested*/) {
    return 1;
}

unsigned thread_number() {
    return 0;
}

void run_in_parallel(unsigned /*threads*/, std::size_t count, void (*task)(void*, std::size_t),
                     void* data) {
    for (std::size_t index = 0; index != count; ++index) {
        task(data, index);
    }
}

}  // namespace takt::platform
