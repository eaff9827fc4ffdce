#pragma once

#include <takt/detail/page.hpp>

namespace takt::detail {

/// Kinds of change, as bits.
enum Watch : std::uint8_t { watch_added = 1, watch_changed = 2, watch_removed = 4, watch_all = 7 };

/// What has happened to the rows of one page.
struct Backlog {
    Mask added;
    Mask changed;
    Mask removed;

    /// Calls `visit` with each kind of change, and its mask as a member.
    template <class Visit>
    static void for_each_kind(Visit visit) {
        visit(watch_added, &Backlog::added);
        visit(watch_changed, &Backlog::changed);
        visit(watch_removed, &Backlog::removed);
    }

    /// The slots that have had any of these changes.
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
