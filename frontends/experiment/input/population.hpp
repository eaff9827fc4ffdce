#pragma once

#include "experiment/input/entity_names.hpp"
#include "experiment/output/output_files.hpp"

#include <takt/experiment.hpp>

namespace takt::frontend {

/// Loads the files of `--init` into a simulation that has been set up, and returns any warnings.
/// Each row is a component, a table's row or an operation, and acts as one host edit. The entities
/// that all files name are spawned first, so a row can refer to one that is defined later.
std::vector<std::string> load_population(Simulation& sim, const RunOptions& options,
                                         EntityNames& names, OutputFiles& files);

}  // namespace takt::frontend
