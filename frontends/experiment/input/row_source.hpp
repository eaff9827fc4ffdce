#pragma once

#include "experiment/input/line_reader.hpp"
#include "input/decoder.hpp"

#include <takt/experiment.hpp>

#include <memory>

namespace takt::frontend {

/// A column that a reader of rows is looking for. In JSON Lines it is a key.
struct WantedColumn {
    std::string field;   ///< The field that the column fills.
    std::string column;  ///< The column's name in the file.
    bool required = false;
    bool numeric = false;
    bool expected = false;  ///< A line without it is the header only if no later line is better.
    bool takes_currency = true;  ///< Applies only if `numeric`.
};

/// Makes each field of `mapping` come from its column, as `--map` asks.
void apply_mapping(std::vector<WantedColumn>& wanted, const ColumnMapping& mapping);

/// Returns each wanted column's index in `names`, or SIZE_MAX. Throws if two names match a column.
std::vector<std::size_t> match_columns(const std::vector<WantedColumn>& wanted,
                                       const std::vector<std::string>& names);

/// Returns the error message for a missing column, with the nearest name and how to fix it.
std::string missing_column(const std::vector<WantedColumn>& all, std::size_t position,
                           const std::vector<std::string>& names);

/// The rows of a file, one at a time, with the wanted columns picked out.
class RowSource {
public:
    explicit RowSource(std::size_t wanted) : cells_(wanted) {}
    RowSource(const RowSource&) = delete;
    RowSource& operator=(const RowSource&) = delete;
    virtual ~RowSource() = default;

    /// Moves to the next row. Returns false at the end of the file.
    virtual bool next() = 0;

    /// Returns the row's cell in a wanted column, or null if absent. Valid until the next row.
    [[nodiscard]] const UntypedView* cell(std::size_t wanted) const {
        return cells_[wanted] ? &*cells_[wanted] : nullptr;
    }

    /// The file's names for its columns, or this row's keys.
    [[nodiscard]] virtual const std::vector<std::string>& names() const = 0;

    /// A counter that increases whenever a row's keys differ from the previous row's.
    [[nodiscard]] std::uint64_t changes_of_names() const { return changes_of_names_; }

    /// The line on which the row starts.
    [[nodiscard]] virtual std::uint64_t line() const = 0;
    [[nodiscard]] virtual const LineReader& lines() const = 0;

    /// Implements `Decoder::infer_mark`. Any thread may call it, even while another reads rows.
    virtual std::optional<DecimalMark> infer_mark(std::string_view text, bool whole) = 0;

protected:
    std::vector<std::optional<UntypedView>> cells_;
    std::uint64_t changes_of_names_ = 0;
};

/// For both functions, `lines` must be at the start of a file. `wanted` must outlive the source.
std::unique_ptr<RowSource> read_csv(const LineReader& lines,
                                    const std::vector<WantedColumn>& wanted);
std::unique_ptr<RowSource> read_json_lines(const LineReader& lines,
                                           const std::vector<WantedColumn>& wanted);

/// Opens a file as CSV or as JSON Lines, depending on its name and its first non-blank line.
std::unique_ptr<RowSource> read_rows(const platform::File& file,
                                     const std::vector<WantedColumn>& wanted);

}  // namespace takt::frontend
