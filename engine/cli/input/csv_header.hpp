#pragma once

#include "cli/input/csv_reader.hpp"
#include "cli/input/row_source.hpp"

namespace takt::detail {

/// Finds a CSV file's header and separator together: the first record, under a comma, a semicolon
/// or a tab, that names every required column. What is above it is a title. Gives a reader whose
/// next record is that one or, if there is none, the record most like it.
CsvReader find_header(const LineReader& start, const std::vector<WantedColumn>& wanted);

}  // namespace takt::detail
