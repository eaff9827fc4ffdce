#pragma once

#include <takt/describe.hpp>

#include <array>
#include <cstdint>

namespace takt::models {

/// Rows from the bottom up. 0 is empty, 1 red and 2 yellow.
struct Board {
    std::array<std::array<std::int8_t, 7>, 6> rows{};
};
TAKT_DESCRIBE(Board, rows)

struct Drop {
    std::int64_t column = 1;
};
TAKT_DESCRIBE(Drop, column)

}  // namespace takt::models
