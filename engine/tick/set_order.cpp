#include "tick/set_order.hpp"

#include "base/types/digest.hpp"

#include <algorithm>

namespace takt::detail {

// An actor's rank is a random draw keyed by the actor, so it does not depend on the other actors. A
// set with no actor is ranked by the rule that proposed it.
void SetOrder::shuffle(const StageContext& stage_context) {
    const std::uint64_t stream =
        digest_words({digest("shuffled"), stage_context.stage->name_hash, stage_context.round});
    ranked_.clear();
    for (SetRecord* set : gathered_) {
        const std::uint64_t by_origin =
            set->actor ? 0 : stage_context.plan->rules[set->origin].name_hash;
        Rng rng{stage_context.seed, {by_origin, bits_of(set->actor), stage_context.time, stream}};
        ranked_.push_back({rng.next(), ranked_.size(), set});
    }
    sort_ranked(gathered_);
}

std::span<SetRecord* const> SetOrder::sets() {
    if (!prioritised_) {
        return gathered_;
    }
    if (!std::exchange(sorted_is_current_, true)) {
        ranked_.clear();
        for (SetRecord* set : gathered_) {
            const auto rank = static_cast<std::uint64_t>(std::int64_t{INT32_MAX} - set->priority);
            ranked_.push_back({rank, ranked_.size(), set});
        }
        sort_ranked(sorted_);
    }
    return sorted_;
}

// Ties are broken by `position`, because std::stable_sort allocates.
void SetOrder::sort_ranked(std::vector<SetRecord*>& into) {
    std::ranges::sort(ranked_, [](const Ranked& a, const Ranked& b) {
        return a.rank != b.rank ? a.rank < b.rank : a.position < b.position;
    });
    into.resize(ranked_.size());
    std::ranges::transform(ranked_, into.begin(), &Ranked::set);
}

}  // namespace takt::detail
