#pragma once

#include <takt/detail/rule.hpp>

#include <mutex>

namespace takt::detail {

class Plan;

inline constexpr RuleId host_id = 0;
inline constexpr RuleId submitted_id = 1;

struct Settings {
    Duration step = std::chrono::milliseconds{16};
    std::uint32_t max_steps = 8;
    std::size_t cascade_budget = 4'000'000;
    std::vector<Stage> shuffled;
};

/// What a Schedule has been told, in the order it was told. Every change drops the cached plan.
class RuleBook {
public:
    RuleBook();
    RuleBook(const RuleBook& other);
    RuleBook& operator=(const RuleBook&) = delete;
    ~RuleBook() = default;

    [[nodiscard]] const std::vector<Rule>& rules() const { return rules_; }
    [[nodiscard]] const Settings& settings() const { return settings_; }

    RuleId add(Rule&& rule);
    Rule& edit(RuleId id);
    Settings& edit_settings();

    /// Safe to call from several threads, as they each build a simulation.
    [[nodiscard]] std::shared_ptr<const Plan> plan() const;

private:
    std::vector<Rule> rules_;
    Settings settings_;
    mutable std::mutex plan_mutex_;
    mutable std::shared_ptr<const Plan> plan_;
};

/// A rule as messages show it: `system "move"`.
std::string label_of(const Rule& rule);

/// The same with its place in the source, which differs between builds and so is never a reason.
std::string placed_label_of(const Rule& rule);

}  // namespace takt::detail
