#pragma once

#include "rules/game_rules.hpp"
#include "rules/stage_list.hpp"
#include "rules/storage.hpp"

#include <takt/detail/rule.hpp>

#include <algorithm>
#include <mutex>

namespace takt::detail {

class Plan;

inline constexpr RuleId host_id = 0;
inline constexpr RuleId submitted_id = 1;

struct Settings {
    Duration step = std::chrono::milliseconds{16};
    std::uint32_t max_steps = 8;
    std::size_t cascade_budget = 4'000'000;
    StageList stages;
    Storage storage;
    GameRules game;
    std::vector<Stage> shuffled;
    bool types_only = false;  ///< For `takt::plan`: classes are added without an object.

    /// Stays below 1 even for a step so long that the quotient would round up.
    [[nodiscard]] double fraction(Duration leftover) const {
        return std::min(static_cast<double>(leftover.count()) / static_cast<double>(step.count()),
                        1 - 0x1p-53);
    }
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

    /// Takes out a rule with its parts and members, and numbers the rest anew.
    void remove(RuleId id);

    /// Lets each rule from `first` on take the place of an earlier one of its name. It takes over
    /// that one's parts, members and rows.
    void supersede(std::size_t first);

    /// Makes this hold what a plan was built from.
    void assign(const Plan& plan);

    /// Safe to call from several threads, as they each build a simulation.
    [[nodiscard]] std::shared_ptr<const Plan> plan() const;

private:
    /// `heirs` says for each rule who is referred to in its place. Those that are not their own go.
    void compact(const std::vector<RuleId>& heirs);

    std::vector<Rule> rules_;
    Settings settings_;
    mutable std::mutex plan_mutex_;
    mutable std::shared_ptr<const Plan> plan_;
};

/// The number that orders a rule's registration. Unlike `Rule::id`, it lasts through reloads.
inline std::uint64_t lasting_id(const Settings& settings, const Rule& rule) {
    const Sources& sources = settings.storage.sources;
    const auto found = sources.ids.find(rule.name);
    return found == sources.ids.end() ? sources.next_id + rule.id : found->second;
}

/// Whether it is a system of any kind, or an agent.
inline bool is_system(const Rule& rule) {
    return rule.kind == RuleKind::system || rule.kind == RuleKind::agent;
}

/// Visits the further callables of a system.
template <class RuleOrConst, class Visit>
void for_each_part(RuleOrConst& system, Visit visit) {
    for (auto* parts : {&system.conditions, &system.task_count, &system.sequels}) {
        for (auto& part : *parts) {
            visit(part);
        }
    }
}

/// Whether `rule` is `system`, a part of it, a member of it, or a part of a member.
inline bool is_within(const std::vector<Rule>& rules, RuleId rule, RuleId system) {
    RuleId id = rules[rule].principal;
    while (id != system && id != no_rule) {
        id = rules[id].group;
    }
    return id == system;
}

/// Throws `Error` unless a chunked system can have this many tasks.
void check_task_count(const Rule& system, std::int64_t count);

/// A class's name as it is written in the source.
std::string class_name(const ClassId& id);

/// Each shared library may hold its own `ClassId` of a class. Either may be null.
bool is_same_class(const ClassId* a, const ClassId* b);

/// A rule as messages show it: `system "move"`.
std::string label_of(const Rule& rule);

/// The same with its place in the source, which differs between builds and so is never a reason.
std::string placed_label_of(const Rule& rule);

}  // namespace takt::detail
