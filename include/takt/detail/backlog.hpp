#pragma once

#include <takt/detail/page.hpp>

namespace takt::detail {

/// Kinds of change, as bits.
enum Watch : std::uint8_t { watch_added = 1, watch_changed = 2, watch_removed = 4, watch_all = 7 };

/// Which rows of one page were added, changed or removed.
struct Backlog {
    Mask added;
    Mask changed;
    Mask removed;

    /// Calls `visit(kind, member)` for each kind of change, with a member pointer to its mask.
    template <class Visit>
    static void for_each_kind(Visit visit) {
        visit(watch_added, &Backlog::added);
        visit(watch_changed, &Backlog::changed);
        visit(watch_removed, &Backlog::removed);
    }

    /// Returns the slots that have any of the `Watch` bits in `changes`.
    [[nodiscard]] Mask with(std::uint8_t changes) const {
        Mask slots;
        for_each_kind([&](Watch kind, Mask Backlog::*mask) {
            if ((changes & kind) != 0) {
                slots |= this->*mask;
            }
        });
        return slots;
    }
};

}  // namespace takt::detail
