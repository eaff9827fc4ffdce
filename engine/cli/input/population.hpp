#pragma once

#include "cli/commands.hpp"
#include "cli/input/entity_names.hpp"
#include "cli/output/output_files.hpp"

namespace takt::detail {

/// Loads the files of `--init` into a simulation that has been set up, and gives any warnings. Each
/// row is a component, a table's row or an operation, and acts as one host edit. All files' names
/// are spawned first, so a row can refer to one that comes later.
std::vector<std::string> load_population(Simulation& sim, const RunArguments& arguments,
                                         EntityNames& names, OutputFiles& files);

}  // namespace takt::detail
