#pragma once

#include "rules/game_rules.hpp"
#include "rules/persistence_settings.hpp"
#include "rules/stage_list.hpp"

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
    PersistenceSettings persistence;
    GameRules game;
    std::vector<Stage> shuffled;
    bool types_only = false;  ///< For `takt::plan`: classes are added without an object.

    /// Returns `leftover / step`, clamped below 1 because the division can round up.
    [[nodiscard]] double fraction(Duration leftover) const {
        return std::min(static_cast<double>(leftover.count()) / static_cast<double>(step.count()),
                        1 - 0x1p-53);
    }
};

/// A Schedule's rules, in registration order, and its settings. Every change drops the cached plan.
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

    /// Removes a rule with its parts and members, and renumbers the rest.
    void remove(RuleId id);

    /// Makes each rule from `first` on replace an earlier rule of the same name. The new rule takes
    /// over the old rule's parts, members and owned types.
    void supersede(std::size_t first);

    /// Replaces the contents with the rules and settings that `plan` was built from.
    void assign(std::shared_ptr<const Plan> plan);

    /// Returns the cached plan, building it if needed. Several threads may call this at once.
    [[nodiscard]] std::shared_ptr<const Plan> plan() const;

private:
    /// Removes each rule whose entry in `successors` is not its own id, and redirects references to
    /// that successor.
    void compact(const std::vector<RuleId>& successors);

    std::vector<Rule> rules_;
    Settings settings_;
    mutable std::mutex plan_mutex_;
    mutable std::shared_ptr<const Plan> plan_;
};

/// Returns a rule's number in registration order. Unlike `Rule::id`, it is stable across reloads.
inline std::uint64_t lasting_id(const Settings& settings, const Rule& rule) {
    const ScriptSources& sources = settings.persistence.sources;
    const auto found = sources.ids.find(rule.name);
    return found == sources.ids.end() ? sources.next_id + rule.id : found->second;
}

/// Returns whether `rule` is a system of any kind, or an agent.
inline bool is_system(const Rule& rule) {
    return rule.kind == RuleKind::system || rule.kind == RuleKind::agent;
}

/// Visits a system's auxiliary callables: its conditions, task count and post steps.
template <class RuleOrConst, class Visit>
void for_each_part(RuleOrConst& system, Visit visit) {
    for (auto* parts : {&system.conditions, &system.task_count, &system.post_steps}) {
        for (auto& part : *parts) {
            visit(part);
        }
    }
}

/// Returns whether `rule` is `system`, a part of it, a member of it, or a part of a member.
inline bool is_within(const std::vector<Rule>& rules, RuleId rule, RuleId system) {
    RuleId id = rules[rule].parent_system;
    while (id != system && id != no_rule) {
        id = rules[id].group;
    }
    return id == system;
}

/// Throws `Error` unless a chunked system can have this many tasks.
void check_task_count(const Rule& system, std::int64_t count);

/// Returns a class's name as it is written in the source.
std::string class_name(const ClassId& id);

/// Compares classes across shared libraries, which each have their own `ClassId`. Accepts null.
bool is_same_class(const ClassId* a, const ClassId* b);

/// Returns whether a script declared the rule, so that advice about it must be in Lua's words.
inline bool is_in_lua(const Rule& rule) {
    return std::string_view{rule.where.file}.ends_with(".lua");
}

/// Returns a rule's label for messages, such as `system "move"`.
std::string label_of(const Rule& rule);

/// Adds the source location to the label. That varies by build, so never use it in a set's reason.
std::string located_label_of(const Rule& rule);

/// Returns the rejection reason for a throw, without the exception's machine-dependent text.
inline std::string threw_reason(const Rule& rule) {
    return label_of(rule) + " threw an exception";
}

}  // namespace takt::detail
