#pragma once

#include "experiment/input/csv_reader.hpp"
#include "experiment/input/row_source.hpp"

namespace takt::frontend {

/// Detects a CSV file's header and separator (comma, semicolon or tab) together. The header is the
/// first record that names every required column, and lines above it are a title. Returns a reader
/// positioned at that record or, if there is none, at the closest match.
CsvReader find_header(const LineReader& start, const std::vector<WantedColumn>& wanted);

}  // namespace takt::frontend
