#include "experiment/input/csv_reader.hpp"

#include "input/unicode.hpp"

#include <takt/text.hpp>

#include <algorithm>

namespace takt::frontend {

bool CsvReader::next() {
    while (next_even_if_blank()) {
        for (const std::string_view cell : cells_) {
            if (!trimmed(cell).empty()) {
                return true;
            }
        }
    }
    return false;
}

bool CsvReader::next_even_if_blank() {
    cells_.clear();
    settled_ = 0;
    std::string_view line;
    if (!lines_.next(line)) {
        return false;
    }
    first_line_ = lines_.number();
    record_bytes_ = line.size();
    for (std::string_view rest = line;; rest.remove_prefix(1)) {
        const std::string_view field{rest.data(), std::min(rest.find(separator_), rest.size())};
        if (const std::string_view text = trimmed(field); text.empty() || text.front() != '"') {
            cells_.emplace_back(text.data(), text.size());
            rest.remove_prefix(field.size());
        } else {
            rest = read_quoted(rest.substr(rest.find('"') + 1));
        }
        if (rest.empty()) {
            return true;
        }
    }
}

/// Adds the quoted cell that starts at `rest`, and may span lines. Returns the remainder of its
/// last line, from the next separator on.
std::string_view CsvReader::read_quoted(std::string_view rest) {
    std::string* joined = nullptr;  // Only for a cell that holds a quote or a line end.
    std::size_t quote = rest.find('"');
    for (; quote == std::string_view::npos || rest.substr(quote + 1).starts_with('"');
         quote = rest.find('"')) {
        if (joined == nullptr) {
            joined = &storage_for(cells_.size());
            joined->clear();
        }
        *joined += rest.substr(0, quote);
        rest = quote == std::string_view::npos ? next_line_of_cell() : rest.substr(quote + 2);
        *joined += quote == std::string_view::npos ? lines_.end_before() : "\"";
    }
    const std::string_view last_part = rest.substr(0, quote);
    cells_.push_back(joined == nullptr ? last_part : joined->append(last_part));
    rest.remove_prefix(quote + 1);
    const std::string_view after = rest.substr(0, rest.find(separator_));
    if (!trimmed(after).empty()) {
        const std::string problem =
            "column " + std::to_string(cells_.size()) + ": " + in_quotes(after) +
            " follows the closing quote: write a quote inside a cell as \"\"";
        // A stray quote that has run over several lines may have swallowed good rows.
        lines_.number() == first_line_ ? lines_.fail_row(first_line_, problem)
                                       : lines_.fail(first_line_, problem);
    }
    return rest.substr(after.size());
}

std::string_view CsvReader::next_line_of_cell() {
    // Reading a line may overwrite the one that the earlier cells point into.
    for (; settled_ != cells_.size(); ++settled_) {
        cells_[settled_] = storage_for(settled_) = std::string{cells_[settled_]};
    }
    std::string_view line;
    const bool more = lines_.next(line);
    record_bytes_ += line.size() + 1;
    if (!more || record_bytes_ > max_line_bytes) {
        lines_.fail(first_line_,
                    "column " + std::to_string(cells_.size() + 1) +
                        ": the quote that opens here is " +
                        (more ? "not closed within the limit of 1 MiB" : "never closed"));
    }
    return line;
}

std::string& CsvReader::storage_for(std::size_t cell) {
    if (stored_.size() <= cell) {
        stored_.resize(cell + 1);
    }
    return stored_[cell];
}

}  // namespace takt::frontend
