#pragma once

// A sweep's CSV: seed, the parameters, hash, the metrics, and then the closing columns.

#include "cli/output/run_summary.hpp"

#include <array>

namespace takt::detail {

inline constexpr std::array closing_columns{"ticks", "accepted",   "rejected", "reasons",
                                            "model", "experiment", "error"};

/// An experiment is named by a letter, so that no spreadsheet takes it for a number, and a digest.
inline constexpr std::size_t experiment_length = 17;

/// Each line ends with its line end. A name that another column has gets "parameter." or "metric."
/// in front.
std::string sweep_header(const Model& model);

/// The cells between the seed and the hash, each after a comma.
std::string parameter_cells(ValueView parameters);

std::string sweep_row(ValueView parameters, const RunSummary& summary,
                      const std::string& experiment);

/// For a run that has no result.
std::string sweep_row(const Model& model, std::uint64_t seed, ValueView parameters,
                      const std::string& experiment, const std::string& error);

inline bool row_has_error(std::string_view row) {
    return !row.ends_with(",\n");
}

}  // namespace takt::detail
