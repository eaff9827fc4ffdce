#pragma once

#include "transaction/stage_context.hpp"

namespace takt::detail {

/// The sets of one round, in the order in which they are resolved and validated: by descending
/// priority, then in the order of `add` or, in a shuffled stage, by a seeded ranking of actors.
class SetOrder {
public:
    void clear() {
        gathered_.clear();
        prioritised_ = needs_snapshot_ = false;
        sorted_is_current_ = false;
    }

    void add(const ProposalBuffer& buffer) {
        if (!buffer.sets.empty()) {
            gathered_.insert(gathered_.end(), buffer.sets.begin(), buffer.sets.end());
            prioritised_ = prioritised_ || buffer.prioritised;
            needs_snapshot_ = needs_snapshot_ || buffer.needs_snapshot;
        }
    }

    [[nodiscard]] bool empty() const { return gathered_.empty(); }
    [[nodiscard]] bool needs_snapshot() const { return needs_snapshot_; }

    /// Call this after all proposal buffers have been added.
    void shuffle(const StageContext& stage_context);

    void priorities_changed() {
        prioritised_ = true;
        sorted_is_current_ = false;
    }

    std::span<SetRecord* const> sets();

private:
    struct Ranked {
        std::uint64_t rank;
        std::size_t position;
        SetRecord* set;
    };

    void sort_ranked(std::vector<SetRecord*>& into);

    std::vector<SetRecord*> gathered_;
    std::vector<SetRecord*> sorted_;
    std::vector<Ranked> ranked_;
    bool prioritised_ = false;
    bool needs_snapshot_ = false;
    bool sorted_is_current_ = false;
};

}  // namespace takt::detail
