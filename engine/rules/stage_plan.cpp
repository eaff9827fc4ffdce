// Works out which shadows each system of a stage reads and writes, and what must run before it.

#include "rules/plan.hpp"

#include <boost/unordered/unordered_flat_set.hpp>

#include <algorithm>

namespace takt::detail {
namespace {

class StagePlanner {
public:
    StagePlanner(StagePlan& stage, const Plan& plan) : stage_{stage}, plan_{plan} {}

    void add(Ordered ordered) {
        SystemPlan system{std::move(ordered), {}, {}};
        wave_ = 0;
        for (const std::uint32_t earlier : system.predecessors) {
            wave_ = std::max(wave_, system_waves_[earlier] + 1);
        }
        for (const ColumnUse& use : system.rule->columns) {
            const TypeInfo& type = use.type.info();
            system.columns.push_back(use.rewrites ? rewrite(system, type) : ColumnPlan{&type});
        }
        add_invariants(system);

        shadow_waves_.resize(stage_.shadows.size(), wave_);
        system_waves_.push_back(wave_);
        stage_.waves.resize(std::max<std::size_t>(stage_.waves.size(), wave_ + 1));
        stage_.waves[wave_].push_back(static_cast<std::uint32_t>(stage_.systems.size()));
        stage_.systems.push_back(std::move(system));
    }

private:
    /// The last shadow of a type so far. The system in hand must wait for its rewriter.
    ShadowId use_latest(const TypeInfo& type) {
        const auto found = latest_.find(&type);
        if (found == latest_.end()) {
            return no_shadow;
        }
        if (found->second < shadow_waves_.size()) {
            wave_ = std::max(wave_, shadow_waves_[found->second] + 1);
        }
        return found->second;
    }

    ColumnPlan rewrite(SystemPlan& system, const TypeInfo& type) {
        const Rule* owner = plan_.of(type).owner;
        const ColumnPlan column{&type, use_latest(type),
                                static_cast<ShadowId>(stage_.shadows.size()),
                                owner == system.rule ? nullptr : owner};
        stage_.shadows.push_back({&type, system.rule, column.source});
        latest_[&type] = column.target;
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
                    check.columns.push_back({&use.type.info(), use_latest(use.type.info())});
                }
                system.guarded = true;
            }
        }
    }

    StagePlan& stage_;
    const Plan& plan_;
    boost::unordered_flat_map<const TypeInfo*, ShadowId> latest_;
    std::vector<std::uint32_t> system_waves_;
    std::vector<std::uint32_t> shadow_waves_;
    std::uint32_t wave_ = 0;
};

/// Old rows are needed to undo a throw or a rejected rewrite, by those who read the snapshot, and
/// to judge sets. Where every system is self-contained there are no sets, and the readers are
/// known.
void allow_rewrites_in_place(StagePlan& stage) {
    boost::unordered_flat_set<const TypeInfo*> needed;
    for (const SystemPlan& system : stage.systems) {
        if (system.rule->callable && !system.rule->self_contained) {
            return;
        }
        for (const ColumnPlan& column : system.columns) {
            if (column.target == no_shadow || system.guarded || !system.rule->never_throws) {
                needed.insert(column.type);
            }
        }
    }
    for (SystemPlan& system : stage.systems) {
        for (ColumnPlan& column : system.columns) {
            column.in_place = !needed.contains(column.type);
        }
    }
}

}  // namespace

void plan_systems(StagePlan& stage, std::vector<Ordered> order, const Plan& plan) {
    StagePlanner planner{stage, plan};
    for (Ordered& system : order) {
        planner.add(std::move(system));
    }
    allow_rewrites_in_place(stage);
}

}  // namespace takt::detail
