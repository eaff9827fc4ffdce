#include "experiment/output/csv_cell.hpp"

#include "input/unicode.hpp"

#include <takt/text.hpp>

namespace takt::frontend {

namespace {

bool is_one_of(char letter, std::string_view set) {
    return set.find(letter) != std::string_view::npos;
}

constexpr std::string_view escaped_letters = "=+-@'";

/// Whether a cell may start after `letter`. A spreadsheet set to another separator starts a cell
/// after a semicolon, a tab or a line end, even within quotes.
bool leads_to_start(char letter, bool at_start) {
    return is_one_of(letter, ";\t\r\n") || (at_start && is_one_of(letter, " \""));
}

}  // namespace

std::string csv_text(std::string_view text) {
    std::string cell;
    bool at_start = true;
    for (const char letter : is_ascii(text) ? std::string{text} : valid_utf8(text)) {
        if (at_start && is_one_of(letter, escaped_letters)) {
            cell += '\'';
        }
        at_start = leads_to_start(letter, at_start);
        cell.append(letter == '"' ? 2 : 1, letter);
    }
    const bool is_plain = cell.find_first_of(",;\t\"\r\n") == std::string::npos &&
                          trimmed(cell).size() == cell.size();
    return is_plain ? cell : '"' + cell + '"';
}

std::string unescaped_text(std::string_view cell) {
    std::string text;
    bool at_start = true;
    for (std::size_t i = cell == "'" ? 1 : 0; i != cell.size(); ++i) {
        const bool is_escape = at_start && cell[i] == '\'' && i + 1 != cell.size() &&
                               is_one_of(cell[i + 1], escaped_letters);
        i += is_escape ? 1 : 0;
        text += cell[i];
        at_start = leads_to_start(cell[i], at_start);
    }
    return text;
}

std::string csv_value(ValueView value) {
    if (value && value.kind() == Kind::optional) {
        const std::string* text = value.size() == 0 ? nullptr : value.at(0).try_as<std::string>();
        return value.size() == 0                  ? ""
               : text != nullptr && text->empty() ? "'"
                                                  : csv_value(value.at(0));
    }
    if (!value || (value.kind() == Kind::entity && !value.as<Entity>())) {
        return {};
    }
    std::string text = to_string(value);
    if (!is_number(value.kind())) {
        return csv_text(text);
    }
    // Both R and pandas understand these spellings.
    return text == "nan" ? "NaN" : text == "inf" ? "Inf" : text == "-inf" ? "-Inf" : text;
}

}  // namespace takt::frontend
