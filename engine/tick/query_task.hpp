#pragma once

#include "tick/positions.hpp"
#include "tick/system_work.hpp"

namespace takt::detail {

/// Runs a per-entity system over one chunk: joins its components page by page, gives it shadows to
/// rewrite, and reverts each rewrite that an owner or an invariant does not allow.
class QueryTask {
public:
    /// Runs a chunk's pages, storing any exception in the chunk. Chunk 0 runs destroyed entities
    /// first. `following` is the next page to prefetch, if no other thread can be replacing it.
    static void run_chunk(const StageContext& stage_context, const Shared<WorldData>& snapshot,
                          const SystemPlan& system, const SystemWork& work,
                          std::vector<Shadow>& shadows, std::size_t number,
                          std::uint32_t following);

    static constexpr std::uint32_t no_page = UINT32_MAX;

private:
    using Pages = std::array<const Page*, max_columns>;

    QueryTask(const SystemPlan& system, const SystemWork& work, const StagePlan& stage,
              std::span<Shadow> shadows, const WorldData& snapshot, Chunk& chunk);

    void run_candidates(Context& context, bool is_first);
    void run_page(std::uint32_t number, const Mask* candidates, std::uint32_t next,
                  Context& context);
    void run_destroyed(Context& context);
    void run_batch(Context& context);
    [[nodiscard]] bool match(std::uint32_t number, const Mask* candidates);
    void prefetch(const Candidate& candidate) const;
    void open_pages(std::uint32_t number);
    void look_ahead(std::uint32_t number);
    void drop_shadows(std::uint32_t number);

    // guard_rewrites.cpp
    void guard(std::uint32_t number);
    void guard_ownership(std::size_t column, std::uint32_t number);
    void guard_handles(std::size_t column, std::uint32_t number);
    void guard_invariant(const InvariantPlan& invariant, std::uint32_t number);
    void revert_rewrite(std::uint32_t slot, Code code, const Rule& rule, std::string_view reason,
                        std::string_view detail = {});

    const SystemPlan& system_;
    const SystemWork& work_;
    std::span<const BoundColumn> columns_;
    const StagePlan& stage_;
    std::span<Shadow> shadows_;
    const WorldData& snapshot_;
    Chunk& chunk_;
    Batch batch_;
    Positions positions_;
};

}  // namespace takt::detail
