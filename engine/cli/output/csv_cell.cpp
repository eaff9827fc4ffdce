#include "cli/output/csv_cell.hpp"

#include "types/numbers.hpp"

namespace takt::detail {

std::string csv_text(std::string_view text) {
    const auto is_one_of = [](char letter, std::string_view set) {
        return set.find(letter) != std::string_view::npos;
    };
    std::string cell;
    // A spreadsheet set to another separator starts a cell after a semicolon, a tab or a line end,
    // quotes or not.
    bool at_start = true;
    for (const char letter : text) {
        if (at_start && is_one_of(letter, "=+-@")) {
            cell += '\'';
        }
        at_start = is_one_of(letter, ";\t\r\n") || (at_start && is_one_of(letter, " \""));
        cell.append(letter == '"' ? 2 : 1, letter);
    }
    return cell.find_first_of(",;\t\"\r\n") == std::string::npos ? cell : '"' + cell + '"';
}

std::string csv_value(ValueView value) {
    if (value && value.info().kind == Kind::optional) {
        return value.size() == 0 ? "" : csv_value(value.at(0));
    }
    const std::string text = to_string(value);
    return value && is_number(value.info().kind) && text != "-inf" ? text : csv_text(text);
}

}  // namespace takt::detail
