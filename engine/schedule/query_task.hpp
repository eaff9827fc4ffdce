#pragma once

#include "schedule/system_work.hpp"

namespace takt::detail {

/// Runs a per-entity system over one chunk: joins its components page by page, gives it shadows to
/// rewrite, and takes back each rewrite that an owner or an invariant does not allow.
class QueryTask {
public:
    QueryTask(const SystemPlan& system, const SystemWork& work, const StagePlan& stage,
              std::span<Shadow> shadows, const WorldData& snapshot, Chunk& chunk);

    /// Runs pages `first` up to `last`. A throw ends up in the chunk.
    void run(std::uint32_t first, std::uint32_t last, Context& context);

private:
    using Pages = std::array<const Page*, max_columns>;

    [[nodiscard]] const Page* page_for(const ColumnPlan& column, const Column* snapshot,
                                       std::uint32_t number) const;
    static bool join(std::span<const Page* const> pages, Batch& batch);
    void open_pages(std::uint32_t number);
    void look_ahead(std::uint32_t number, bool in_next_chunk);
    void drop_shadows(std::uint32_t number);

    // guard_rewrites.cpp
    void guard(std::uint32_t number);
    void guard_ownership(std::size_t column, std::uint32_t number);
    void guard_handles(std::size_t column, std::uint32_t number);
    void guard_invariant(const InvariantPlan& invariant, std::uint32_t number);
    void take_back(std::uint32_t slot, Code code, const Rule& rule, std::string_view reason,
                   std::string_view detail = {});

    const SystemPlan& system_;
    std::span<const BoundColumn> columns_;
    const StagePlan& stage_;
    std::span<Shadow> shadows_;
    const WorldData& snapshot_;
    Chunk& chunk_;
    Pages sources_;
    Batch batch_;
};

}  // namespace takt::detail
