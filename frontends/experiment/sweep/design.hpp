#pragma once

#include "experiment/settings.hpp"

namespace takt::frontend {

/// The points of a design. A number with more places than its parameter holds is rounded to the
/// nearest, because sampling libraries draw only floats.
struct Design {
    /// Reads the design that `options` give. Without one, there is one point, which sets nothing.
    Design(const Model& model, const SweepOptions& options);

    std::vector<std::string> names;
    std::vector<std::vector<Value>> points;
    std::vector<std::string> warnings;
};

}  // namespace takt::frontend
