#pragma once

#include "experiment/input/value_pool.hpp"
#include "input/json_parser.hpp"

#include <takt/entity.hpp>
#include <takt/value.hpp>

#include <boost/json/monotonic_resource.hpp>

#include <exception>
#include <map>

namespace takt::frontend {

/// Prefetches for writing a cache line that another core has used. The address need not be valid.
[[gnu::always_inline]] inline void prefetch_to_write(const void* place, std::size_t ahead = 0) {
    const std::uintptr_t address = reinterpret_cast<std::uintptr_t>(place) + ahead;
#ifdef __x86_64__
    // `__builtin_prefetch` emits a read prefetch unless the build targets a newer processor.
    asm volatile("prefetchw (%0)" : : "r"(address));
#else
    __builtin_prefetch(reinterpret_cast<const void*>(address), 1);
#endif
}

/// One row of a file: an action, or a row of a population. It points into its batch.
struct DecodedRow {
    std::uint64_t line = 0;
    std::uint64_t tick = 0;
    Entity entity;  ///< The actor, or the entity that the component belongs to.
    ValueView value;
    const void* key = nullptr;        ///< Set for a table's row.
    const bool* given = nullptr;      ///< For a component, which flat fields the row has.
    std::size_t end_of_deferred = 0;  ///< Its deferred cells start where the previous row's end.
};

/// Consecutive rows of a file, decoded as far as possible without the world. One thread writes a
/// batch and another reads it, so the data needed for every row is kept small and separate.
/// Invariant: no row moves while the batch is in use, because `deferred` points into the rows.
struct RowBatch {
    static constexpr std::size_t max_rows = 1024;

    /// A batch ends once it has consumed this many bytes of the file.
    static constexpr std::size_t max_bytes = std::size_t{1} << 17U;

    /// A cell that names entities, and so cannot be decoded until its row is used.
    struct DeferredCell {
        Entity* entity = nullptr;  ///< The destination, if the cell is one name. Otherwise null.
        std::uint32_t column = 0;
        std::uint32_t number = 0;  ///< The interned name, or else an index into `composites`.
    };

    /// A deferred cell that holds more than a single name, such as a list of names.
    struct Composite {
        UntypedValue cell;
        ValueRef into;
    };

    /// What follows the rows.
    enum class End : std::uint8_t {
        more,
        file,
        bad_value,  ///< The last row has its line and tick, but `error` in place of its value.
        bad_row,    ///< `error` comes in place of another row.
    };

    /// Empties the batch, but keeps its allocations.
    void clear() {
        rows.clear();
        deferred.clear();
        names.clear();
        composites.clear();
        skipped.clear();
        for (ValuePool& pool : pools) {
            pool.clear();
        }
        bytes.emplace(max_bytes / 2);
    }

    /// Copies a value into the pool with this number, which must hold no other type.
    ValueRef add_value(std::size_t pool, ValueView value) {
        if (pool >= pools.size()) [[unlikely]] {
            pools.resize(pool + 1);
        }
        return pools[pool].add(value);
    }

    std::string_view add_text(std::string_view text) {
        auto* const copy = static_cast<char*>(bytes->allocate(text.size(), 1));
        return {copy, text.copy(copy, text.size())};
    }

    std::vector<DecodedRow> rows;
    std::vector<DeferredCell> deferred;   ///< In the order of the rows and their fields.
    std::vector<std::string_view> names;  ///< As written in the file. Parallel to `deferred`.
    std::vector<Composite> composites;
    std::map<std::size_t, std::exception_ptr> skipped;  ///< The errors of bad rows, by row index.
    std::deque<ValuePool> pools;
    std::optional<boost::json::monotonic_resource> bytes;
    bool renumbered = false;  ///< The interner was cleared, so earlier name numbers are invalid.

    End end = End::more;
    std::exception_ptr error;
    std::uint64_t last_line = 0;
    double progress = 0;

    /// The world's entity count when this batch was last used. It bounds the interner's size.
    std::size_t entities = 0;
};

}  // namespace takt::frontend
