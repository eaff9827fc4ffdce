#pragma once

#include "input/datum.hpp"

#include <takt/detail/arena.hpp>
#include <takt/entity.hpp>
#include <takt/value.hpp>

#include <exception>
#include <map>

namespace takt::detail {

/// Asks for a cache line that another core has used, ahead of a write to it. Any address will do.
[[gnu::always_inline]] inline void prefetch_to_write(const void* place, std::size_t ahead = 0) {
    const std::uintptr_t address = reinterpret_cast<std::uintptr_t>(place) + ahead;
#ifdef __x86_64__
    // The compilers' own gives a prefetch for reading unless the build is for a later processor.
    asm volatile("prefetchw (%0)" : : "r"(address));
#else
    __builtin_prefetch(reinterpret_cast<const void*>(address), 1);
#endif
}

/// One row of a file: an action, or a row of a population. It points into its batch.
struct DecodedRow {
    std::uint64_t line = 0;
    std::uint64_t tick = 0;
    Entity entity;  ///< The actor, or the one that a component is for.
    ValueView value;
    const void* key = nullptr;       ///< Of a table's row.
    const bool* given = nullptr;     ///< Of a component: which of its flat fields the row has.
    std::size_t end_of_waiting = 0;  ///< Its waiting cells start where those of the row before end.
};

/// Consecutive rows of a file, decoded as far as they can be without the world. What one thread
/// writes here another reads, so what that needs for every row is kept small and apart.
/// Invariant: no row moves while the batch is in use, since `waiting` points into them.
struct RowBatch {
    static constexpr std::size_t max_rows = 1024;

    /// A batch ends once it has taken this much of the file.
    static constexpr std::size_t max_bytes = std::size_t{1} << 17U;

    /// A cell that names entities, and so must wait for its row's turn.
    struct Waiting {
        Entity* entity = nullptr;  ///< Where it goes, if the cell is one name. Else null.
        std::uint32_t column = 0;
        std::uint32_t number = 0;  ///< Of the name's spelling, or else a position in `composites`.
    };

    /// A waiting cell that is more than one name, such as a list of them.
    struct Composite {
        Datum cell;
        ValueRef into;
    };

    /// What follows the rows.
    enum class End : std::uint8_t {
        more,
        file,
        bad_value,  ///< The last row has its line and tick, but `error` in place of its value.
        bad_row,    ///< `error` comes in place of another row.
    };

    /// Keeps the memory.
    void clear() {
        rows.clear();
        waiting.clear();
        names.clear();
        composites.clear();
        skipped.clear();
        values.reset();
        texts.reset();
    }

    std::vector<DecodedRow> rows;
    std::vector<Waiting> waiting;         ///< In the order of the rows and their fields.
    std::vector<std::string_view> names;  ///< As they are written. Parallel to `waiting`.
    std::vector<Composite> composites;
    std::map<std::size_t, std::exception_ptr> skipped;  ///< By position, the errors of bad rows.
    Arena values;
    Arena texts;
    bool renumbered = false;  ///< The spellings of earlier batches have lost their numbers.

    End end = End::more;
    std::exception_ptr error;
    std::uint64_t last_line = 0;
    double progress = 0;

    /// How many the world had when this batch was last used. It bounds the spellings that are kept.
    std::size_t entities = 0;
};

}  // namespace takt::detail
