#pragma once

#include "experiment/input/row_source.hpp"

namespace takt::frontend {

/// The rows of a CSV file that Takt wrote, and that a spreadsheet may have saved again since.
class Cells {
public:
    /// Finds the header by the first `expected` of `columns`, and looks for the others too.
    Cells(const platform::File& file, const std::vector<std::string>& columns,
          std::size_t expected);

    /// Starts again at the header, and also reads `columns`, which are numbered after the others.
    void add_columns(const std::vector<std::string>& columns);

    /// Moves to the next row. Returns false at the end, or at a last row that ends inside quotes.
    bool next();

    [[nodiscard]] bool ends_in_quotes() const { return ends_in_quotes_; }
    [[nodiscard]] const std::vector<std::string>& names() const { return rows_->names(); }
    [[nodiscard]] bool has(std::size_t column) const { return rows_->cell(column) != nullptr; }
    [[nodiscard]] std::string text(std::size_t column) const;

    /// Returns nullopt if the cell is not a number.
    [[nodiscard]] std::optional<double> number(std::size_t column) const;

    /// Whether a metric's column has held numbers so far, and a cell that was not one.
    struct Seen {
        bool has_number = false;
        std::string text;
    };

    /// Returns NaN for a missing value or for text. A column may not hold both text and numbers.
    [[nodiscard]] double metric(std::size_t column, Seen& seen) const;

    [[nodiscard]] std::uint64_t count(std::size_t column) const;

    /// Reads a JSON object of counts.
    [[nodiscard]] std::vector<std::pair<std::string, std::uint64_t>> counts(
        std::size_t column) const;

    [[noreturn]] void fail(const std::string& problem) const;

private:
    template <class Read>
    auto in_column(std::size_t column, Read read) const;
    template <class T>
    [[nodiscard]] T decoded(const UntypedView& cell) const;

    const platform::File& file_;
    std::vector<WantedColumn> wanted_;
    std::unique_ptr<RowSource> rows_;
    Decoder decoder_;
    bool ends_in_quotes_ = false;
};

}  // namespace takt::frontend
