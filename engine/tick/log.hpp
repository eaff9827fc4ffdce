#pragma once

#include <takt/simulation.hpp>

namespace takt::detail {

void log_warnings(const Options& options, const std::vector<std::string>& warnings);
void log_reload(const Options& options, const ReloadReport& reload);

/// Logs the first few failures of a tick or edit, and how many more there are.
void log_failures(const Options& options, std::uint64_t tick,
                  const std::vector<Explanation>& failures);

}  // namespace takt::detail
