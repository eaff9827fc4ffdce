#pragma once

#include "input/datum.hpp"

#include <takt/entity.hpp>
#include <takt/value.hpp>

#include <exception>

namespace takt::detail {

/// Consecutive rows of an input file, decoded as far as they can be without the world.
/// Invariant: no row moves while the batch is in use, since `waiting` points into them.
struct ActionBatch {
    static constexpr std::size_t max_rows = 1024;

    /// A batch ends once it has taken this much of the file.
    static constexpr std::size_t max_bytes = std::size_t{1} << 17U;

    struct Row {
        std::uint64_t line = 0;
        std::uint64_t tick = 0;
        std::size_t end_of_waiting = 0;  ///< Its own start where those of the row before end.
        Entity actor;
        Value action;
    };

    /// A cell that names entities, and so must wait for its row's tick.
    struct Waiting {
        static constexpr std::uint32_t not_a_name = UINT32_MAX;

        ValueRef into;
        std::uint32_t column = 0;
        std::uint32_t spelling = not_a_name;  ///< Its number, if the cell is one name.
        std::uint32_t start = 0;              ///< In `names` or, if it is no name, in `others`.
        std::uint32_t size = 0;
    };

    /// What follows the rows.
    enum class End : std::uint8_t {
        more,
        file,
        bad_action,  ///< The last row has a tick, but `error` comes in place of its action.
        bad_row,     ///< `error` comes in place of another row.
    };

    [[nodiscard]] std::string_view name_of(const Waiting& cell) const {
        return {names.data() + cell.start, cell.size};
    }

    /// Keeps the memory.
    void clear() {
        rows.clear();
        waiting.clear();
        names.clear();
        others.clear();
    }

    std::vector<Row> rows;
    std::vector<Waiting> waiting;  ///< In the order of the rows and their fields.
    std::string names;             ///< As they are written, end to end.
    std::vector<Datum> others;
    bool renumbered = false;  ///< The spellings of earlier batches have lost their numbers.

    End end = End::more;
    std::exception_ptr error;
    std::uint64_t last_line = 0;
    double progress = 0;

    /// How many the world had when this batch was last used. It bounds the spellings that are kept.
    std::size_t entities = 0;
};

}  // namespace takt::detail
