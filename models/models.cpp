#include "models.hpp"

namespace takt::models {

std::vector<Model> all() {
    return {bank(),     baseline(), bumpers(),        clearing(),  connect4(), estates(),
            exchange(), kuhn(),     double_auction(), schelling(), wealth()};
}

void check_range(const char* parameter, std::int64_t value, std::int64_t low, std::int64_t high) {
    if (value < low || value > high) {
        throw Error{"parameter \"" + std::string{parameter} + "\" must be from " +
                    std::to_string(low) + " to " + std::to_string(high) + ", not " +
                    std::to_string(value)};
    }
}

}  // namespace takt::models
