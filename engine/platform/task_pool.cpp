// The only file that uses oneTBB. ThreadSanitizer cannot follow that library's locks, so this file
// is built uninstrumented, and annotates the happens-before edges of each fork and join itself.

#include "platform/task_pool.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <algorithm>
#include <list>
#include <mutex>

#ifdef TAKT_THREAD_SANITIZER
#include <sanitizer/tsan_interface.h>
#endif

namespace takt::platform {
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

/// A TBB arena's thread limit is shared by all its users, so each tick borrows its own arena.
/// Arenas are never destroyed, since a simulation may tick while the process is shutting down.
class BorrowedArena {
public:
    explicit BorrowedArena(unsigned threads) {
        const std::lock_guard lock{mutex()};
        const auto fits = [&](const Lent& each) { return each.threads == threads; };
        if (const auto found = std::ranges::find_if(idle(), fits); found != idle().end()) {
            held_.splice(held_.end(), idle(), found);
        } else {
            held_.emplace_back(threads);
        }
    }
    BorrowedArena(const BorrowedArena&) = delete;
    BorrowedArena& operator=(const BorrowedArena&) = delete;
    ~BorrowedArena() {
        const std::lock_guard lock{mutex()};
        idle().splice(idle().begin(), held_);
    }

    tbb::task_arena* operator->() { return &held_.front().arena; }

private:
    struct Lent {
        explicit Lent(unsigned most) : threads{most}, arena{static_cast<int>(most)} {}

        unsigned threads;
        tbb::task_arena arena;
    };

    /// Constant-initialised, because ThreadSanitizer cannot see a static's guard in this file.
    static std::mutex& mutex() {
        static constinit union Kept {
            std::mutex mutex{};
            ~Kept() {}  // NOLINT(modernize-use-equals-default): it must leave the mutex alive
        } kept;
        return kept.mutex;
    }
    static std::list<Lent>& idle() {
        static auto& kept = *new std::list<Lent>;
        return kept;
    }

    std::list<Lent> held_;
};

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
    // Tasks must use this thread's floating-point settings, not those of the arena's first user.
    tbb::task_group_context context{tbb::task_group_context::isolated,
                                    tbb::task_group_context::fp_settings};
    const auto run_one = [&](std::size_t index) {
        fork.acquire();
        task(data, index);
        join.release();
    };
    fork.release();
    BorrowedArena arena{threads};
    arena->execute([&] { tbb::parallel_for(std::size_t{0}, count, run_one, context); });
    join.acquire();
}

}  // namespace takt::platform
