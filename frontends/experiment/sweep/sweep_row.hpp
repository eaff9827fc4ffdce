#pragma once

// The columns of a sweep's CSV are seed, the parameters, hash, the metrics and `closing_columns`.

#include "experiment/output/run_summary.hpp"

#include <array>

namespace takt::frontend {

inline constexpr std::array closing_columns{"ticks", "accepted",   "rejected", "reasons",
                                            "model", "experiment", "error"};

/// An experiment's name is a letter and a digest. The letter stops spreadsheets reading a number.
inline constexpr std::size_t experiment_length = 17;

/// Returns the end offset of each cell of the first record. Empty if the record is truncated.
std::vector<std::size_t> cell_ends(std::string_view text);

/// The header and each row end with a newline. A parameter or metric whose name is already a
/// column's is prefixed with "parameter." or "metric.".
std::string sweep_header(const Model& model);

/// Returns the cells between the seed and the hash, each preceded by a comma.
std::string parameter_cells(ValueView parameters);

std::string sweep_row(ValueView parameters, const RunSummary& summary,
                      const std::string& experiment);

/// Returns the row for a run that failed without a result.
std::string sweep_row(const Model& model, std::uint64_t seed, ValueView parameters,
                      const std::string& experiment, const std::string& error);

inline bool row_has_error(std::string_view row) {
    return !row.ends_with(",\n");
}

}  // namespace takt::frontend
