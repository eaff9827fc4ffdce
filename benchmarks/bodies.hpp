#pragma once

// The moving bodies that several workloads share.

#include "workload.hpp"

#include <takt/takt.hpp>

#include <bit>

namespace bench {

struct Position {
    float x, y;
};
TAKT_DESCRIBE(Position, x, y)

struct Velocity {
    float x, y;
};
TAKT_DESCRIBE(Velocity, x, y)

inline Position position_of(std::size_t i) {
    return {static_cast<float>(i % 1000), static_cast<float>(i % 777)};
}

inline Velocity velocity_of(std::size_t i) {
    return {static_cast<float>(i % 7) - 3.25F, static_cast<float>(i % 5) * 0.1F};
}

inline std::uint64_t fold(std::uint64_t checksum, Position position) {
    return fold(checksum, std::bit_cast<std::uint64_t>(position));
}

inline takt::Simulation with_bodies(const takt::Schedule& schedule, std::size_t count,
                                    unsigned threads = 1) {
    takt::Simulation sim{schedule, {.threads = threads}};
    for (std::size_t i = 0; i != count; ++i) {
        sim.spawn(position_of(i), velocity_of(i));
    }
    return sim;
}

inline std::uint64_t checksum_of(const takt::World& world) {
    std::uint64_t checksum = 0;
    world.each([&](const Position& position) { checksum = fold(checksum, position); });
    return checksum;
}

/// The same bodies as two plain arrays.
struct Columns {
    explicit Columns(std::size_t count) {
        for (std::size_t i = 0; i != count; ++i) {
            positions.push_back(position_of(i));
            velocities.push_back(velocity_of(i));
        }
    }

    [[nodiscard]] std::uint64_t checksum() const {
        std::uint64_t sum = 0;
        for (const Position& position : positions) {
            sum = fold(sum, position);
        }
        return sum;
    }

    std::vector<Position> positions;
    std::vector<Velocity> velocities;
};

}  // namespace bench
