#include "rules/plan.hpp"

#include "base/types/digest.hpp"
#include "rules/access.hpp"
#include "state/own_stores.hpp"

#include <takt/text.hpp>

#include <algorithm>

namespace takt::detail {
namespace {

void add_once(RuleList& list, const Rule& rule) {
    if (list.empty() || list.back() != &rule) {
        list.push_back(&rule);
    }
}

}  // namespace

Plan::Plan(const RuleBook& book, Cycles cycles)
    : rules{book.rules()},
      declared{book.rules()},
      settings{book.settings()},
      host_stage{Stage{"host"}, digest("host edit")} {
    prepare(rules);
    RuleLayout layout{rules, settings};
    if (cycles == Cycles::refuse && !layout.cycles.empty()) {
        std::vector<std::string> messages;
        std::ranges::transform(layout.cycles, std::back_inserter(messages), &Cycle::message);
        throw Error{join(messages, "; ")};
    }
    std::ranges::transform(layout.idle_orderings, std::back_inserter(warnings),
                           &IneffectiveOrdering::message);
    wire(rules);
    warn_of_idle_classes();
    index_types();
    index_rules();
    index_order(layout);
    for (const auto& [type, about] : by_type_) {
        index_.set(type, &about);
    }
    check_index();
    plan_stages(layout);
}

std::vector<const TypeInfo*> Plan::types() const {
    std::vector<const TypeInfo*> all;
    for (const auto& [hash, type] : by_name_hash_) {
        all.push_back(type);
    }
    for (const TypeHistory& stored : settings.persistence.types) {
        all.push_back(&info_of(stored.type));
    }
    std::ranges::sort(all, {}, &TypeInfo::name);
    const auto same = [](const TypeInfo* a, const TypeInfo* b) { return *a == *b; };
    all.erase(std::unique(all.begin(), all.end(), same), all.end());
    return all;
}

void Plan::check_name(const TypeInfo& type) const {
    const auto found = by_name_hash_.find(type.name_hash);
    if (found != by_name_hash_.end() && *found->second != type) {
        throw_name_collision(type);
    }
}

// A misspelt or private `execute` would otherwise go unnoticed.
void Plan::warn_of_idle_classes() {
    std::vector<bool> in_use(rules.size());
    for (const Rule& rule : rules) {
        in_use[rule.parent_system] = in_use[rule.parent_system] || rule.parent_system != rule.id;
    }
    for (const Rule& rule : rules) {
        if (rule.object && rule.shape == SystemKind::passive && rule.owned.empty() &&
            !in_use[rule.id] && !rule.is_needed) {
            warnings.push_back(located_label_of(rule) +
                               " does nothing: it has no public execute, no parts and no rows, and "
                               "no rule needs it");
        }
    }
}

void Plan::index_types() {
    const auto add = [&](const Type& type) {
        check_name(info_of(type));
        by_name_hash_.emplace(info_of(type).name_hash, &info_of(type));
    };
    for (const Rule& rule : rules) {
        if (rule.subject) {
            add(rule.subject);
        }
        for (const TypeAccess& access : accesses_of(rule)) {
            add(type_from(*access.type));
        }
        for (const auto* types : {&rule.events, &rule.actions, &rule.owned}) {
            std::ranges::for_each(*types, add);
        }
    }
}

void Plan::claim(const Rule*& place, const Rule& rule, const char* relation, const Type& type) {
    if (place != nullptr && place != &rule) {
        throw Error{located_label_of(*place) + " and " + located_label_of(rule) + " both " +
                    relation + ' ' + type.name() + ": keep one"};
    }
    place = &rule;
}

void Plan::index_rules() {
    const auto entry = [&](const Type& type) -> TypeRules& { return by_type_[info_of(type).id]; };
    for (const Rule& rule : rules) {
        for (const Type& type : rule.owned) {
            if (entry(type).owner == nullptr) {
                owned.push_back(&info_of(type));
            }
            claim(entry(type).owner, rule, "own", type);
        }
        for (const Type& type : rule.events) {
            add_once(entry(type).readers, rule);
        }
        if (rule.kind == RuleKind::acceptor) {
            claim(entry(rule.subject).acceptor, rule, "accept", rule.subject);
        } else if (rule.kind == RuleKind::merge) {
            entry(rule.subject).merge = &rule;
        } else if (rule.kind == RuleKind::gate) {
            entry(rule.subject).gate = &rule;
        }
        index_watchers(rule);
    }
}

void Plan::index_watchers(const Rule& system) {
    const auto any = [&](auto test) { return std::ranges::any_of(system.columns, test); };
    const bool matches_destroyed =
        any([](const ColumnUse& use) { return (use.watch & watch_removed) != 0; }) &&
        !any([](const ColumnUse& use) { return use.presence == Presence::required; });
    for (const ColumnUse& use : system.columns) {
        if (use.watch == 0) {
            continue;
        }
        std::vector<Watcher>& watchers = by_type_[info_of(use.type).id].watchers;
        const StoreTag tag = backlog_tag(system.name_hash, info_of(use.type).name_hash);
        if (watchers.empty()) {
            watched.push_back(&info_of(use.type));
        }
        if (watchers.empty() || watchers.back().tag != tag) {
            watchers.push_back({tag, 0, matches_destroyed});
        }
        watchers.back().recorded |= use.takes_change ? std::uint8_t{watch_all} : use.watch;
    }
}

void Plan::index_order(RuleLayout& layout) {
    const auto entry = [&](const Type& type) -> TypeRules& { return by_type_[info_of(type).id]; };
    for (const Ordered& each : layout.translators) {
        if (!each.rule->is_unlisted && std::ranges::count(actions, each.rule->subject) == 0) {
            actions.push_back(each.rule->subject);
        }
        entry(each.rule->subject).translators.push_back(each.rule);
    }
    std::ranges::sort(actions, {}, &Type::name);
    for (const Ordered& each : layout.invariants) {
        for (const ColumnUse& column : each.rule->columns) {
            add_once(entry(column.type).invariants, *each.rule);
        }
    }
    std::ranges::transform(layout.resolvers, std::back_inserter(resolvers), &Ordered::rule);
    std::ranges::transform(layout.constraints, std::back_inserter(constraints), &Ordered::rule);
    handlers = std::move(layout.handlers);
    for (std::uint32_t position = 0; position != handlers.size(); ++position) {
        entry(handlers[position].rule->subject).handlers.push_back(position);
    }
}

void Plan::check_index() const {
    for (const Rule& rule : rules) {
        if (rule.kind == RuleKind::merge && is_foreign(of(info_of(rule.subject)), rule.id)) {
            throw Error{located_label_of(rule) + " would change rows that " +
                        label_of(*of(info_of(rule.subject)).owner) +
                        " owns: register it through that system's builder"};
        }
        for (const Type& action : rule.actions) {
            if (of(info_of(action)).translators.empty()) {
                throw Error{located_label_of(rule) + " returns " + action.name() +
                            ", which no rule translates: register one with translate or action"};
            }
        }
    }
}

void Plan::plan_stages(RuleLayout& layout) {
    for (const StageList::Entry& entry : settings.stages.entries()) {
        StagePlan stage{.stage = entry.stage,
                        .name_hash = digest(entry.stage.name()),
                        .number = stages.size(),
                        .in_fixed_loop = entry.zone == StageList::Zone::in_loop};
        plan_systems(stage, std::move(layout.systems[stage.number]), *this);
        loop_start += entry.zone == StageList::Zone::before_loop ? 1 : 0;
        loop_end += entry.zone == StageList::Zone::after_loop ? 0 : 1;
        stages.push_back(std::move(stage));
    }
    for (const Stage& stage : settings.shuffled) {
        stages[settings.stages.position_of(stage, [] { return "shuffled"; })].shuffled = true;
    }
}

}  // namespace takt::detail
