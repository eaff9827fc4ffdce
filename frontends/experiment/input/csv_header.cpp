#include "experiment/input/csv_header.hpp"

#include "input/unicode.hpp"

#include <takt/error.hpp>

#include <algorithm>

namespace takt::frontend {
namespace {

constexpr int max_title_lines = 100;

/// How much a record looks like the header. A greater score is a better match.
struct HeaderScore {
    bool complete = false;
    std::size_t wanted_columns = 0;
    std::size_t cells = 0;

    friend auto operator<=>(const HeaderScore&, const HeaderScore&) = default;
};

HeaderScore header_score_of(std::span<const std::string_view> cells,
                            const std::vector<WantedColumn>& wanted) {
    std::vector<std::string> names;
    std::ranges::transform(cells, std::back_inserter(names), folded);
    std::erase(names, "");
    HeaderScore likeness{true, 0, names.size()};
    for (const WantedColumn& each : wanted) {
        const bool found = std::ranges::count(names, folded(each.column)) != 0;
        likeness.wanted_columns += found ? 1 : 0;
        likeness.complete = likeness.complete && (found || !(each.required || each.expected));
    }
    likeness.complete = likeness.complete && likeness.wanted_columns != 0;
    return likeness;
}

}  // namespace

CsvReader find_header(const LineReader& start, const std::vector<WantedColumn>& wanted) {
    std::optional<CsvReader> best;
    HeaderScore best_likeness;
    std::string separators = ",;\t";
    LineReader lines = start;
    std::string_view line;
    for (int tried = 0; tried != max_title_lines && !best_likeness.complete;) {
        const LineReader before = lines;
        if (!lines.next(line)) {
            break;
        }
        if (line.size() == 5 && folded(line.substr(0, 4)) == "sep=") {  // Excel's separator hint.
            separators = line.substr(4);
            continue;
        }
        if (trimmed(line).empty()) {
            continue;
        }
        ++tried;
        for (const char separator : separators) {
            CsvReader candidate{before, separator};
            try {
                candidate.next_even_if_blank();
            } catch (const Error&) {
                continue;  // A title need not be valid CSV, nor a header under the wrong separator.
            }
            if (const HeaderScore likeness = header_score_of(candidate.cells(), wanted);
                likeness > best_likeness) {
                best.emplace(before, separator);
                best_likeness = likeness;
            }
        }
    }
    return best ? std::move(*best) : CsvReader{start, separators.front()};
}

}  // namespace takt::frontend
