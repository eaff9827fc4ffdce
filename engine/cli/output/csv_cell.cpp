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
    if (value && info_of(value).kind == Kind::optional) {
        return value.size() == 0 ? "" : csv_value(value.at(0));
    }
    if (!value || (info_of(value).kind == Kind::entity && !value.as<Entity>())) {
        return {};
    }
    std::string text = to_string(value);
    if (!is_number(info_of(value).kind)) {
        return csv_text(text);
    }
    // As both R and pandas read them.
    return text == "nan" ? "NaN" : text == "inf" ? "Inf" : text == "-inf" ? "-Inf" : text;
}

}  // namespace takt::detail
