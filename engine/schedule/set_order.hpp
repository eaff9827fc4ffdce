#pragma once

#include "transaction/moment.hpp"

namespace takt::detail {

/// The sets of one round, in the order in which they are resolved and validated: by descending
/// priority, then as their lanes were added or, in a shuffled stage, by a seeded rank of actors.
class SetOrder {
public:
    void clear() {
        gathered_.clear();
        prioritised_ = looks_back_ = false;
        sorted_is_current_ = false;
    }

    void add(const Lane& lane) {
        if (!lane.sets.empty()) {
            gathered_.insert(gathered_.end(), lane.sets.begin(), lane.sets.end());
            prioritised_ = prioritised_ || lane.prioritised;
            looks_back_ = looks_back_ || lane.looks_back;
        }
    }

    [[nodiscard]] bool empty() const { return gathered_.empty(); }
    [[nodiscard]] bool looks_back() const { return looks_back_; }

    /// Call once all lanes are in.
    void shuffle(const Moment& moment);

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
    bool looks_back_ = false;
    bool sorted_is_current_ = false;
};

}  // namespace takt::detail
