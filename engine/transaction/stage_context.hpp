#pragma once

#include "rules/plan.hpp"

namespace takt::detail {

class Trace;
struct Birth;

/// The stage and time at which a rule runs. With the rule's name and entity, this keys its draws.
struct StageContext {
    const Plan* plan = nullptr;
    const StagePlan* stage = nullptr;
    Duration elapsed{};
    Seed seed{};
    std::uint64_t time = 0;  ///< The step in the fixed loop, else the tick.
    std::uint64_t edit = 0;  ///< Distinguishes the host edits between two ticks.
    std::uint32_t round = 0;
    Trace* trace = nullptr;
    std::vector<Birth>* births =
        nullptr;  ///< Receives the spawns of accepted sets, if a rollback needs them.

    /// Returns the value that distinguishes one proposal buffer's provisional handles from others'.
    [[nodiscard]] std::uint64_t buffer_signature(const Rule& rule, std::uint64_t task = 0) const {
        return rule.name_hash + task * 0x9E3779B97F4A7C15U + time;
    }
};

/// Numbers the calls of one rule for one origin and actor within a round, so that each call gets
/// its own random stream. Calls that draw nothing are not counted, and cost nothing.
class DrawCounts {
public:
    std::uint32_t next(const Invocation& call) {
        used_ = true;
        const std::uint32_t rules = (std::uint32_t{call.rule->id} << 16U) | call.origin->id;
        return counts_[{rules, bits_of(call.entity)}]++;
    }

    void next_round() {
        if (!counts_.empty()) {
            counts_.clear();
        }
    }

    /// Returns whether any call has drawn a random number since the last `take_used`.
    bool take_used() { return std::exchange(used_, false); }

private:
    boost::unordered_flat_map<std::pair<std::uint32_t, std::uint64_t>, std::uint32_t> counts_;
    bool used_ = false;
};

}  // namespace takt::detail
