#include "cli/input/csv_reader.hpp"

#include "input/unicode.hpp"
#include "text/words.hpp"

#include <algorithm>

namespace takt::detail {

bool CsvReader::next() {
    while (next_even_if_blank()) {
        if (std::ranges::any_of(cells(),
                                [](const std::string& cell) { return !trimmed(cell).empty(); })) {
            return true;
        }
    }
    return false;
}

bool CsvReader::next_even_if_blank() {
    count_ = 0;
    if (!lines_.next(text_)) {
        return false;
    }
    first_line_ = lines_.number();
    record_bytes_ = text_.size();
    for (std::string_view rest = text_;; rest.remove_prefix(1)) {
        std::string& cell = count_ == cells_.size() ? cells_.emplace_back() : cells_[count_];
        ++count_;
        std::string_view field = rest.substr(0, rest.find(separator_));
        if (const std::string_view text = trimmed(field); !text.starts_with('"')) {
            cell = text;
        } else {
            rest.remove_prefix(rest.find('"') + 1);
            read_quoted(cell, rest);
            field = rest.substr(0, rest.find(separator_));
            if (!trimmed(field).empty()) {
                lines_.fail(first_line_,
                            "column " + std::to_string(count_) + ": " + in_quotes(field) +
                                " follows the closing quote: write a quote inside a cell as \"\"");
            }
        }
        rest.remove_prefix(field.size());
        if (rest.empty()) {
            return true;
        }
    }
}

/// Reads up to the closing quote, on whichever line that is, and leaves `rest` just after it.
void CsvReader::read_quoted(std::string& cell, std::string_view& rest) {
    cell.clear();
    for (;;) {
        const std::size_t quote = rest.find('"');
        cell += rest.substr(0, quote);
        if (quote == std::string_view::npos) {
            const bool more = lines_.next(text_);
            record_bytes_ += text_.size() + 1;
            if (!more || record_bytes_ > max_line_bytes) {
                lines_.fail(first_line_,
                            "column " + std::to_string(count_) + ": the quote that opens here is " +
                                (more ? "not closed within the limit of 1 MiB" : "never closed"));
            }
            cell += '\n';
            rest = text_;
            continue;
        }
        rest.remove_prefix(quote + 1);
        if (!rest.starts_with('"')) {
            return;
        }
        cell += '"';
        rest.remove_prefix(1);
    }
}

}  // namespace takt::detail
