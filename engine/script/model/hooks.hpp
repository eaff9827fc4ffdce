#pragma once

#include "script/model/builder.hpp"

namespace takt::detail {

/// Gives the schedule its parameters, set-up and metrics: the base model's, and then the script's.
Model model_from(const Builder& builder, const Value& defaults);

}  // namespace takt::detail
