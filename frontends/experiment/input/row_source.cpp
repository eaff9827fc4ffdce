#include "experiment/input/row_source.hpp"

#include "input/unicode.hpp"

#include <takt/error.hpp>
#include <takt/text.hpp>

#include <algorithm>

namespace takt::frontend {

void apply_mapping(std::vector<WantedColumn>& wanted, const ColumnMapping& mapping) {
    std::vector<std::string> fields;
    for (const WantedColumn& each : wanted) {
        if (std::ranges::count(fields, each.field) == 0) {
            fields.push_back(each.field);
        }
    }
    std::vector<std::string> mapped;
    for (const auto& [field, column] : mapping) {
        const std::string key = folded(field);
        if (std::ranges::count(mapped, key) != 0) {
            throw Error{"--map: field " + in_quotes(field) + " is mapped twice"};
        }
        if (std::ranges::count(fields, key, folded) == 0) {
            throw Error{"--map: there is no field " + in_quotes(field) + ": " +
                        nearest_of(field, fields)};
        }
        mapped.push_back(key);
        for (WantedColumn& each : wanted) {
            if (folded(each.field) == key) {
                each.column = column;
                each.required = true;
            }
        }
    }
}

std::vector<std::size_t> match_columns(const std::vector<WantedColumn>& wanted,
                                       const std::vector<std::string>& names) {
    std::vector<std::string> folded_names;
    folded_names.reserve(names.size());
    for (const std::string& name : names) {
        folded_names.push_back(folded(name));
    }
    std::vector<std::size_t> positions;
    for (const WantedColumn& each : wanted) {
        const std::string target = folded(each.column);
        // An exact spelling decides between two similar names, but only if the user gave it.
        const bool exact = each.column != each.field && std::ranges::count(names, each.column) == 1;
        std::size_t found = SIZE_MAX;
        for (std::size_t i = 0; i != names.size(); ++i) {
            if (exact ? names[i] != each.column : folded_names[i] != target) {
                continue;
            }
            if (found != SIZE_MAX) {
                throw Error{"columns " + std::to_string(found + 1) + " and " +
                            std::to_string(i + 1) + " could both be " + in_quotes(each.column) +
                            ": rename one"};
            }
            found = i;
        }
        positions.push_back(found);
    }
    return positions;
}

std::string missing_column(const std::vector<WantedColumn>& all, std::size_t position,
                           const std::vector<std::string>& names) {
    const WantedColumn& wanted = all[position];
    std::vector<std::string> named = names;
    // Do not suggest a column that another field uses, except as the column for --batch-by.
    std::erase_if(named, [&](const std::string& name) {
        const auto takes_it = [&](const WantedColumn& other) {
            return !other.field.empty() && folded(other.column) == folded(name);
        };
        return name.empty() || (!wanted.field.empty() && std::ranges::any_of(all, takes_it));
    });
    std::string problem = "there is no column " + in_quotes(wanted.column) +
                          (named.empty() ? "" : ": " + nearest_of(wanted.column, named));
    if (wanted.column != wanted.field) {
        return problem;
    }
    return problem + ". To read it from another column, give --map " + wanted.field + "=COLUMN";
}

std::unique_ptr<RowSource> read_rows(const platform::File& file,
                                     const std::vector<WantedColumn>& wanted) {
    const LineReader start{file};
    LineReader ahead = start;
    std::string_view line;
    while (ahead.next(line) && trimmed(line).empty()) {
    }
    const std::string_view first = trimmed(line);
    if (first == "[" || first.starts_with("[{") || first == "{") {
        ahead.fail(ahead.number(),
                   "this is a JSON document, not JSON Lines: put one whole object on each line");
    }
    const bool named_json = file.name().ends_with(".jsonl") || file.name().ends_with(".ndjson");
    return named_json || first.starts_with('{') || first.empty() ? read_json_lines(start, wanted)
                                                                 : read_csv(start, wanted);
}

}  // namespace takt::frontend
