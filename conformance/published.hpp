#pragma once

// Runs a bundled model, and sets a result beside an answer from outside.

#include "models.hpp"

#include <cmath>
#include <iomanip>
#include <iostream>

namespace published {

inline double metric(const takt::Model& model, const takt::World& world, std::size_t position) {
    return std::stod(to_string(model.measure(world).at(position)));
}

inline void compare(const std::string& what, double found, double answer, double tolerance) {
    std::cout << std::fixed << std::setprecision(3) << what << ": " << found << " is "
              << (std::abs(found - answer) <= tolerance ? "" : "NOT ") << "within " << tolerance
              << " of " << answer << '\n';
}

}  // namespace published
