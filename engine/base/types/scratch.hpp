#pragma once

#ifdef _WIN32
#include <cxxabi.h>
#endif

namespace takt::detail {

/// Calls `use` with a thread-local `T`, to reuse its memory. Static destructors may still hash or
/// record after thread-local objects are destroyed, so those calls get a fresh `T`.
template <class T, class Use>
auto with_scratch(const Use& use) {
    thread_local bool is_gone = false;
    struct Kept {
        T scratch;
        ~Kept() { is_gone = true; }
    };
    if (is_gone) [[unlikely]] {
        T fresh;
        return use(fresh);
    }
#ifdef _WIN32
    // MinGW frees a thread's variables before it runs their destructors, so this is on the heap.
    thread_local Kept& kept = *[] {
        auto* const made = new Kept;
        abi::__cxa_thread_atexit([](void* gone) { delete static_cast<Kept*>(gone); }, made,
                                 nullptr);
        return made;
    }();
#else
    thread_local Kept kept;
#endif
    return use(kept.scratch);
}

}  // namespace takt::detail
