#pragma once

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
    thread_local Kept kept;
    return use(kept.scratch);
}

}  // namespace takt::detail
