// The only file that sees oneTBB. ThreadSanitizer cannot follow the locks inside that library, so
// the build compiles this file without it, and the edges of each fork and join are declared here.

#include "schedule/task_pool.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <boost/container/map.hpp>

#include <algorithm>
#include <mutex>

#ifdef TAKT_THREAD_SANITIZER
#include <sanitizer/tsan_interface.h>
#endif

namespace takt::detail {
namespace {

/// What one thread does before `release` happens before what another does after `acquire`.
struct Fence {
#ifdef TAKT_THREAD_SANITIZER
    void release() {
        __tsan_release(this);
    }
    void acquire() {
        __tsan_acquire(this);
    }
#else
    void release() {}
    void acquire() {}
#endif
};

/// An arena only caps how many of the pool's threads take part. Arenas are never destroyed, since
/// a simulation may tick while the process is shutting down.
tbb::task_arena& arena_for(unsigned threads) {
    static std::mutex mutex;
    static auto& arenas = *new boost::container::map<unsigned, tbb::task_arena>;
    const std::lock_guard lock{mutex};
    return arenas.try_emplace(threads, static_cast<int>(threads)).first->second;
}

}  // namespace

unsigned usable_threads(unsigned requested) {
    const auto most = static_cast<unsigned>(
        tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism));
    return requested == 0 ? most : std::min(requested, most);
}

unsigned thread_number() {
    return static_cast<unsigned>(std::max(tbb::this_task_arena::current_thread_index(), 0));
}

void run_in_parallel(unsigned threads, std::size_t count, void (*task)(void*, std::size_t),
                     void* data) {
    Fence fork;
    Fence join;
    fork.release();
    arena_for(threads).execute([&] {
        // Isolated, so that waiting here never picks up another simulation's work.
        tbb::this_task_arena::isolate([&] {
            tbb::parallel_for(std::size_t{0}, count, [&](std::size_t index) {
                fork.acquire();
                task(data, index);
                join.release();
            });
        });
    });
    join.acquire();
}

}  // namespace takt::detail
