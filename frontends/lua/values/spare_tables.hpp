#pragma once

#include "lua/lua.hpp"

#include <takt/value.hpp>

#include <array>

namespace takt::frontend {

/// The tables that earlier calls were given for records. No such table outlives its call, and
/// making one costs several times as much as refilling it. A table is not reused once a script has
/// added a key to it or given it a metatable, so no call can tell that its table is not new.
class SpareTables {
public:
    /// Creates the metatable that marks a table as reusable.
    void describe(Lua lua);

    /// Pushes a table that the current call has not seen, whose only keys are fields of `record`.
    /// The caller must set every field, without metamethods.
    void push(Lua lua, ValueView record, std::uint64_t call);

    [[nodiscard]] bool is_reusable(Lua lua, int at) const;

private:
    struct Slot {
        Type type;
        const std::string* first_name = nullptr;  ///< Identifies `type` cheaply.
        std::uint64_t call = 0;                   ///< The last call that was given the table.
    };

    /// The registry holds each table under the address of its slot.
    std::array<Slot, 127> slots_;
    const void* metatable_ = nullptr;
};

}  // namespace takt::frontend
