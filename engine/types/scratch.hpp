#pragma once

namespace takt::detail {

/// Calls `use` with this thread's own `T`, which is kept for its memory. A thread's objects are
/// destroyed before static ones, whose destructors may still hash or record: they get a fresh `T`.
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
