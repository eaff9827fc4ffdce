#include "cli/text_table.hpp"

#include <takt/text.hpp>

#include <algorithm>
#include <ostream>

namespace takt::frontend {

void print_table(std::ostream& out, TextTable table, std::string_view indent) {
    std::vector<std::size_t> widths;
    for (auto& row : table) {
        std::ranges::transform(row, row.begin(), escape_controls);
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t i = 0; i != row.size(); ++i) {
            widths[i] = std::max(widths[i], row[i].size());
        }
    }
    for (const auto& row : table) {
        std::string line{indent};
        for (std::size_t i = 0; i != row.size(); ++i) {
            line.append(row[i]).append(widths[i] - row[i].size() + 2, ' ');
        }
        line.erase(line.find_last_not_of(' ') + 1);
        out << line << '\n';
    }
}

}  // namespace takt::frontend
