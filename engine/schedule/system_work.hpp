#pragma once

// What the systems of one stage produce. It is kept from tick to tick for its memory.

#include "transaction/moment.hpp"
#include "transaction/shadow.hpp"

namespace takt::detail {

/// Chunks are fixed ranges of indices, so their order never depends on the number of threads.
inline constexpr std::uint32_t pages_per_chunk = 8;

/// An exception, and the entity that the rule was running for.
struct Thrown {
    Entity entity;
    std::string detail;
};

struct RejectedRewrite {
    Entity entity;
    Outcome outcome;  ///< Its texts live in the chunk's lane.
};

/// The work of one task. No two threads share one, or a cache line of one.
struct alignas(64) Chunk {
    Lane lane;
    std::vector<RejectedRewrite> rejected_rewrites;
    std::optional<Thrown> thrown;
};

/// One of a system's components, as found in this stage's world.
struct BoundColumn {
    const Column* snapshot = nullptr;
    Column* in_place = nullptr;  ///< The same column, if it is rewritten without a shadow.
    Shadow* shadow = nullptr;
};

struct SystemWork {
    bool ran = false;              ///< To its end, in this stage.
    const Rule* failed = nullptr;  ///< Itself if it threw, or the one that it depends on.
    std::size_t chunks_in_use = 0;
    boost::container::small_vector<BoundColumn, 4> columns;
    std::vector<std::unique_ptr<Chunk>> chunks;

    [[nodiscard]] std::span<const std::unique_ptr<Chunk>> results() const {
        return {chunks.data(), ran ? chunks_in_use : 0};
    }
};

/// Parallel to the `systems` and `shadows` of a StagePlan.
struct StageWork {
    std::vector<SystemWork> systems;
    std::vector<Shadow> shadows;
};

}  // namespace takt::detail
