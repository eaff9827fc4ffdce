#pragma once

#include "cli/input/line_reader.hpp"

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

    /// A quoted cell is as written; any other is trimmed.
    [[nodiscard]] std::span<const std::string> cells() const { return {cells_.data(), count_}; }

    /// Where the record starts.
    [[nodiscard]] std::uint64_t line() const { return first_line_; }
    [[nodiscard]] const LineReader& lines() const { return lines_; }
    [[nodiscard]] char separator() const { return separator_; }

private:
    void read_quoted(std::string& cell, std::string_view& rest);

    LineReader lines_;
    char separator_;
    std::string text_;
    std::vector<std::string> cells_;  // Keeps the memory of those past `count_`.
    std::size_t count_ = 0;
    std::size_t record_bytes_ = 0;
    std::uint64_t first_line_ = 0;
};

}  // namespace takt::detail
