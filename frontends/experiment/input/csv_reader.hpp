#pragma once

#include "experiment/input/line_reader.hpp"

#include <deque>
#include <span>
#include <vector>

namespace takt::frontend {

/// Splits lines into cells according to RFC 4180, and tolerates spaces around a cell.
class CsvReader {
public:
    CsvReader(LineReader lines, char separator) : lines_{std::move(lines)}, separator_{separator} {}

    /// Reads the next record that is not blank. Returns false at the end of the file.
    bool next();

    /// Reads the record that starts on the next line, blank or not.
    bool next_even_if_blank();

    /// Quoted cells keep their spaces, and others are trimmed. The cells are valid until the next
    /// record is read, and only in the reader that read them, not in a copy.
    [[nodiscard]] std::span<const std::string_view> cells() const { return cells_; }

    /// The line on which the record starts.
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
    std::size_t settled_ = 0;         // How many leading cells are already copied to `stored_`.
    std::size_t record_bytes_ = 0;
    std::uint64_t first_line_ = 0;
};

}  // namespace takt::frontend
