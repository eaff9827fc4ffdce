#pragma once

#include <takt/library.hpp>

namespace takt {

/// Returns all of `takt::systems` as libraries for scripts: "ledger", "market", "traders", "grid",
/// "plane", "turns" and "cards".
///
///     return takt::run_command_line(argc, argv, {town()}, takt::bundled_libraries());
std::vector<Library> bundled_libraries();

}  // namespace takt
