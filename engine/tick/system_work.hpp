#pragma once

// The output of one stage's systems. It is kept from tick to tick to reuse its memory.

#include "transaction/shadow.hpp"
#include "transaction/stage_context.hpp"

namespace takt::detail {

/// How a query is cut into chunks changes no result, because chunks are read in index order.
inline constexpr std::uint32_t pages_per_chunk = 8;

inline constexpr std::size_t default_batch_size = 1024;

/// An exception, and the entity that the rule was running for.
struct Thrown {
    Entity entity;
    std::string detail;
};

struct RejectedRewrite {
    Entity entity;
    Outcome outcome;  ///< Its strings live in the arena of the chunk's proposal buffer.
};

/// One piece of a system's work. No two threads share a chunk, or a chunk's cache line.
struct alignas(64) Chunk {
    std::size_t first = 0;  ///< The chunk covers pages, candidates or items [first, last).
    std::size_t last = 0;
    bool matched = false;
    ProposalBuffer buffer;
    std::vector<RejectedRewrite> rejected_rewrites;
    std::optional<Thrown> thrown;
    std::unique_ptr<Items> items;  ///< The values that the body returned.
    std::vector<Entity> entities;  ///< The entities that a pipeline gathered items from.
};

/// The entities of one page that a change filter lets through.
struct Candidate {
    std::uint32_t page;
    Mask slots;
};

/// What happened to one component of a destroyed entity.
struct DestroyedChange {
    Entity entity;
    std::uint32_t column;
    std::uint8_t changes;
};

/// One of a system's components, as found in this stage's world.
struct BoundColumn {
    const Column* snapshot = nullptr;
    Column* in_place = nullptr;  ///< Equals `snapshot` if the rewrite needs no shadow.
    Shadow* shadow = nullptr;
    const Column* backlog = nullptr;
};

struct SystemWork {
    Code verdict = Code::none;     ///< As in its `SystemTurn`. `none` also while it is running.
    const Rule* failed = nullptr;  ///< This system if it threw, or else a failed predecessor.
    Thrown thrown;
    std::size_t phase = 0;  ///< 0 for the body, or `n` for the rule's `n`th post step.

    /// The current phase's chunks are [first_chunk, end_chunk).
    std::size_t first_chunk = 0;
    std::size_t end_chunk = 0;
    std::vector<std::unique_ptr<Chunk>> chunks;

    boost::container::small_vector<BoundColumn, 4> columns;
    std::vector<Candidate> candidates;
    std::vector<DestroyedChange> destroyed_changes;  ///< Sorted by entity.

    std::vector<void*> resources;  ///< The private copy behind each slice.
    std::unique_ptr<Items> items;
    std::unique_ptr<Items> earlier_items;
    std::vector<Entity> entities;  ///< Parallel to a pipeline's items.

    /// Returns whether the system has run to completion in this stage.
    [[nodiscard]] bool ran() const { return verdict == Code::none; }

    [[nodiscard]] std::span<const std::unique_ptr<Chunk>> results() const {
        return {chunks.data(), ran() ? end_chunk : 0};
    }

    [[gnu::noinline]] void make_chunk() { chunks.push_back(std::make_unique<Chunk>()); }

    [[gnu::always_inline]] void add_chunk(std::size_t first, std::size_t last) {
        if (end_chunk == chunks.size()) [[unlikely]] {
            make_chunk();
        }
        Chunk& chunk = *chunks[end_chunk++];
        chunk.first = first;
        chunk.last = last;
    }

    /// Adds chunks of size `each` until they cover [0, total).
    void add_chunks(std::size_t total, std::size_t each) {
        for (std::size_t first = 0; first < total; first += each) {
            add_chunk(first, first + std::min(each, total - first));
        }
    }
};

/// Parallel to the `systems` and `shadows` of a StagePlan.
struct StageWork {
    std::vector<SystemWork> systems;
    std::vector<Shadow> shadows;
};

}  // namespace takt::detail
