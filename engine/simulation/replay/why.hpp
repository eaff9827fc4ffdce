#pragma once

#include "simulation/replay/cursor.hpp"

namespace takt::detail {

/// Returns false for an event, and for the engine's own stores.
inline bool is_to_a_row(const TracedWrite& write) {
    return write.tag <= tag_of(Role::table);
}

Write write_from(TracedWrite&& traced, std::uint64_t tick);

/// Runs up to tick `until`, the end or a tick that differs, and returns the writes to `address`,
/// newest first.
std::vector<Write> writes_until(Cursor& cursor, std::uint64_t until, const Address& address);

}  // namespace takt::detail
