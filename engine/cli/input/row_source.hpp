#pragma once

#include "cli/input/line_reader.hpp"
#include "input/decoder.hpp"

#include <memory>

namespace takt::detail {

/// A column that a reader of rows is looking for. In JSON Lines it is a key.
struct WantedColumn {
    std::string field;   ///< What it stands for.
    std::string column;  ///< What the file calls it.
    bool required = false;
    bool numeric = false;
    bool expected = false;  ///< A line without it is the header only if no later one does better.
    bool takes_currency = true;  ///< If it is numeric.
};

/// Where each wanted column is among `names`, or SIZE_MAX. Throws if two names could be one column.
std::vector<std::size_t> match_columns(const std::vector<WantedColumn>& wanted,
                                       const std::vector<std::string>& names);

/// Says that a column is missing, which name is nearest, and how to mend it.
std::string missing_column(const std::vector<WantedColumn>& all, std::size_t position,
                           const std::vector<std::string>& names);

/// The rows of a file, one at a time, with the wanted columns picked out.
class RowSource {
public:
    explicit RowSource(std::size_t wanted) : cells_(wanted) {}
    RowSource(const RowSource&) = delete;
    RowSource& operator=(const RowSource&) = delete;
    virtual ~RowSource() = default;

    /// False at the end of the file.
    virtual bool next() = 0;

    /// The row's value in a wanted column, until the next row. Null if there is no such column.
    [[nodiscard]] const DatumView* cell(std::size_t wanted) const {
        return cells_[wanted] ? &*cells_[wanted] : nullptr;
    }

    /// The file's names for its columns, or this row's keys.
    [[nodiscard]] virtual const std::vector<std::string>& names() const = 0;

    /// Grows whenever a row has other names than the one before.
    [[nodiscard]] std::uint64_t changes_of_names() const { return changes_of_names_; }

    /// Where the row starts.
    [[nodiscard]] virtual std::uint64_t line() const = 0;
    [[nodiscard]] virtual const LineReader& lines() const = 0;

    /// As `Decoder::infer_mark`. It may be called from any thread, also while another reads rows.
    virtual std::optional<DecimalMark> infer_mark(std::string_view text, bool whole) = 0;

protected:
    std::vector<std::optional<DatumView>> cells_;
    std::uint64_t changes_of_names_ = 0;
};

/// Each takes lines from the start of a file. `wanted` must outlive the source.
std::unique_ptr<RowSource> read_csv(const LineReader& lines,
                                    const std::vector<WantedColumn>& wanted);
std::unique_ptr<RowSource> read_json_lines(const LineReader& lines,
                                           const std::vector<WantedColumn>& wanted);

/// Tells CSV from JSON Lines by its name and what it starts with.
std::unique_ptr<RowSource> read_rows(const Descriptor& file,
                                     const std::vector<WantedColumn>& wanted);

}  // namespace takt::detail
