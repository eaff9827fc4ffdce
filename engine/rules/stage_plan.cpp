// Works out which shadows each system of a stage reads and writes, and what must run before it.

#include "rules/plan.hpp"
#include "state/own_stores.hpp"

#include <boost/unordered/unordered_flat_set.hpp>

#include <algorithm>

namespace takt::detail {
namespace {

class StagePlanner {
public:
    StagePlanner(StagePlan& stage, const Plan& plan) : stage_{stage}, plan_{plan} {}

    void add(Ordered ordered) {
        SystemPlan system{std::move(ordered)};
        wave_ = 0;
        for (const std::uint32_t earlier : system.predecessors) {
            wave_ = std::max(wave_, system_waves_[earlier] + 1);
        }
        system.first_shadow = static_cast<ShadowId>(stage_.shadows.size());
        add_columns(system);
        for (const Type& resource : system.rule->slices) {
            const auto same = std::ranges::find(system.slices, info_of(resource), type_in);
            system.slices.push_back(same != system.slices.end()
                                        ? ColumnPlan{*same}
                                        : rewrite(system, info_of(resource), Role::resource));
        }
        system.end_shadow = static_cast<ShadowId>(stage_.shadows.size());
        add_invariants(system);

        shadow_waves_.resize(stage_.shadows.size(), wave_);
        system_waves_.push_back(wave_);
        stage_.waves.resize(std::max<std::size_t>(stage_.waves.size(), wave_ + 1));
        stage_.waves[wave_].push_back(static_cast<std::uint32_t>(stage_.systems.size()));
        stage_.systems.push_back(std::move(system));
    }

private:
    void add_columns(SystemPlan& system) {
        system.open = true;
        for (const ColumnUse& use : system.rule->columns) {
            const TypeInfo& type = info_of(use.type);
            ColumnPlan column =
                use.rewrites ? rewrite(system, type, Role::component) : ColumnPlan{&type};
            column.presence = use.presence;
            column.watch = use.watch;
            column.backlog = backlog_tag(system.rule->name_hash, type.name_hash);
            system.columns.push_back(column);
            system.filtered = system.filtered || use.watch != 0;
            system.open = system.open && use.presence != Presence::required;
        }
    }

    /// Returns the latest shadow of a type, and makes the current system wait for its rewriter.
    ShadowId use_latest(const TypeInfo& type, Role role = Role::component) {
        const auto found = latest_.find({type.id, role});
        if (found == latest_.end()) {
            return no_shadow;
        }
        if (found->second < shadow_waves_.size()) {
            wave_ = std::max(wave_, shadow_waves_[found->second] + 1);
        }
        return found->second;
    }

    ColumnPlan rewrite(SystemPlan& system, const TypeInfo& type, Role role) {
        const TypeRules& rules = plan_.of(type);
        const ColumnPlan column{&type, use_latest(type, role),
                                static_cast<ShadowId>(stage_.shadows.size()),
                                plan_.is_foreign(rules, system.rule->id) ? rules.owner : nullptr};
        stage_.shadows.push_back({&type, role, system.rule, column.source});
        latest_[{type.id, role}] = column.target;
        system.guarded = system.guarded || column.foreign_owner != nullptr;
        return column;
    }

    // An invariant sees the earlier rewrites of all its components, so that two rewrites that are
    // each fine alone cannot together break it.
    void add_invariants(SystemPlan& system) {
        for (const ColumnPlan& column : system.columns) {
            if (column.target == no_shadow) {
                continue;
            }
            for (const Rule* invariant : plan_.of(*column.type).invariants) {
                if (std::ranges::count(system.invariants, invariant, &InvariantPlan::rule) != 0) {
                    continue;
                }
                InvariantPlan& check = system.invariants.emplace_back(InvariantPlan{invariant, {}});
                for (const ColumnUse& use : invariant->columns) {
                    check.columns.push_back({&info_of(use.type), use_latest(info_of(use.type))});
                }
                system.guarded = true;
            }
        }
    }

    StagePlan& stage_;
    const Plan& plan_;
    boost::unordered_flat_map<std::pair<TypeId, Role>, ShadowId> latest_;
    std::vector<std::uint32_t> system_waves_;
    std::vector<std::uint32_t> shadow_waves_;
    std::uint32_t wave_ = 0;
};

bool is_self_contained(const Rule& system) {
    return system.self_contained && std::ranges::none_of(system.conditions, &Rule::reaches_world);
}

bool is_compared(const TypeRules& type) {
    return std::ranges::any_of(type.watchers, [](const Watcher& watcher) {
        return (watcher.recorded & watch_changed) != 0;
    });
}

/// Marks the columns whose old rows nothing needs. Old rows are needed to undo a throw or rejected
/// rewrite, to read the snapshot, to validate sets, and to detect changes. If every system is
/// self-contained, the stage proposes no sets and all readers are known.
void allow_rewrites_in_place(StagePlan& stage, const Plan& plan) {
    boost::unordered_flat_set<TypeId> needed;
    for (const SystemPlan& system : stage.systems) {
        if (system.rule->callable && !is_self_contained(*system.rule)) {
            return;
        }
        for (const ColumnPlan& column : system.columns) {
            if (column.target == no_shadow || system.guarded || !system.rule->never_throws ||
                is_compared(plan.of(*column.type))) {
                needed.insert(column.type->id);
            }
        }
    }
    for (SystemPlan& system : stage.systems) {
        for (ColumnPlan& column : system.columns) {
            column.in_place = !needed.contains(column.type->id);
        }
        system.all_in_place = std::ranges::all_of(system.columns, [](const ColumnPlan& column) {
            return column.in_place || column.target == no_shadow;
        });
    }
}

}  // namespace

void plan_systems(StagePlan& stage, std::vector<Ordered> order, const Plan& plan) {
    StagePlanner planner{stage, plan};
    for (Ordered& system : order) {
        stage.idle = stage.idle && !system.rule->callable;
        stage.has_mail =
            stage.has_mail || !system.rule->events.empty() || system.rule->reads_receipts;
        planner.add(std::move(system));
    }
    allow_rewrites_in_place(stage, plan);
    stage.asks_for_threads = std::ranges::any_of(stage.systems, [](const SystemPlan& system) {
        const Rule& rule = *system.rule;
        return rule.parallel == true || system.filtered || rule.shape == SystemKind::chunked ||
               !rule.post_steps.empty();
    });
}

}  // namespace takt::detail
