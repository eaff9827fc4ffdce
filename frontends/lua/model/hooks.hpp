#pragma once

#include "lua/model/builder.hpp"

namespace takt::frontend {

/// Builds the model from the schedule, parameters, set-up and metrics. The base model's come first.
Model model_from(const Builder& builder);

}  // namespace takt::frontend
