#pragma once

#include "cli/input/line_reader.hpp"

#include <deque>
#include <span>
#include <vector>

namespace takt::detail {

/// Splits lines into cells as RFC 4180 has it, and forgives spaces around a cell.
class CsvReader {
public:
    CsvReader(LineReader lines, char separator) : lines_{std::move(lines)}, separator_{separator} {}

    /// Reads the next record that has something in it. False at the end of the file.
    bool next();

    /// Reads the record that starts on the next line, blank or not.
    bool next_even_if_blank();

    /// A quoted cell is as written; any other is trimmed. The cells are good until the next record
    /// is read, and only in the reader that read them: not in a copy.
    [[nodiscard]] std::span<const std::string_view> cells() const { return cells_; }

    /// Where the record starts.
    [[nodiscard]] std::uint64_t line() const { return first_line_; }
    [[nodiscard]] const LineReader& lines() const { return lines_; }
    [[nodiscard]] char separator() const { return separator_; }

private:
    std::string_view read_quoted(std::string_view rest);
    std::string_view next_line_of_cell();
    std::string& storage_for(std::size_t cell);

    LineReader lines_;
    char separator_;
    std::vector<std::string_view> cells_;
    std::deque<std::string> stored_;  // By column, the cells that cannot point into the line.
    std::size_t settled_ = 0;         // So many of the first cells point into no line.
    std::size_t record_bytes_ = 0;
    std::uint64_t first_line_ = 0;
};

}  // namespace takt::detail
