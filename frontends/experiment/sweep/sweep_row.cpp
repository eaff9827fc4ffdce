#include "experiment/sweep/sweep_row.hpp"

#include "experiment/output/csv_cell.hpp"
#include "input/unicode.hpp"

#include <takt/json_object.hpp>

#include <algorithm>

namespace takt::frontend {

std::vector<std::size_t> cell_ends(std::string_view text) {
    std::vector<std::size_t> ends;
    bool quoted = false;
    for (std::size_t i = 0; i != text.size(); ++i) {
        quoted = quoted != (text[i] == '"');
        if (!quoted && (text[i] == ',' || text[i] == '\n')) {
            ends.push_back(i);
            if (text[i] == '\n') {
                return ends;
            }
        }
    }
    return {};
}

std::string sweep_header(const Model& model) {
    std::vector<std::string> taken{closing_columns.begin(), closing_columns.end()};
    taken.insert(taken.end(), {"seed", "hash"});
    std::string header = "seed";
    const auto add = [&](std::string name, const char* prefix) {
        while (std::ranges::count(taken, name) != 0) {
            name.insert(0, prefix);
        }
        header += ',' + csv_text(name);
        taken.push_back(std::move(name));
    };
    if (model.defaults()) {
        for (const Field& parameter : model.defaults().type().fields()) {
            add(parameter.name, "parameter.");
        }
    }
    header += ",hash";
    for (const std::string& metric : model.metric_names()) {
        add(metric, "metric.");
    }
    for (const char* column : closing_columns) {
        header.append(",").append(column);
    }
    return header + '\n';
}

std::string parameter_cells(ValueView parameters) {
    std::string cells;
    for (std::size_t i = 0; parameters && i != parameters.size(); ++i) {
        cells += ',' + csv_value(parameters.at(i));
    }
    return cells;
}

std::string sweep_row(ValueView parameters, const RunSummary& summary,
                      const std::string& experiment) {
    constexpr std::size_t most_reasons = 10;
    std::string row = std::to_string(summary.seed) + parameter_cells(parameters) + ',' +
                      hexadecimal(summary.hash);
    for (const auto& [name, value] : summary.metrics) {
        row += ',' + csv_value(value);
    }
    for (const std::uint64_t count : {summary.ticks, summary.accepted, summary.rejected}) {
        row += ',' + std::to_string(count);
    }
    JsonObject reasons;
    for (const RejectionCount& each : summary.reason_counts.top(most_reasons)) {
        reasons.add(each.reason, each.count);
    }
    return row + ',' + csv_text(summary.rejected == 0 ? "" : reasons.text()) + ',' +
           csv_text(summary.model) + ',' + experiment + ',' +
           csv_text(single_spaced(summary.first_failure)) + '\n';
}

std::string sweep_row(const Model& model, std::uint64_t seed, ValueView parameters,
                      const std::string& experiment, const std::string& error) {
    const std::string cause = single_spaced(error);
    return std::to_string(seed) + parameter_cells(parameters) +
           std::string(model.metric_names().size() + closing_columns.size() - 1, ',') +
           csv_text(model.name()) + ',' + experiment + ',' +
           csv_text(cause.empty() ? "it failed" : cause) + '\n';
}

}  // namespace takt::frontend
