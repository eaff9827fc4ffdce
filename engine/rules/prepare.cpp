// The checks and defaults that need only the rules themselves, before wiring and ordering.

#include "base/types/digest.hpp"
#include "rules/layout.hpp"

#include <takt/text.hpp>

#include <boost/unordered/unordered_flat_map.hpp>

#include <algorithm>

namespace takt::detail {
namespace {

void check_rule_names(std::vector<Rule>& rules) {
    boost::unordered_flat_map<std::string_view, const Rule*> by_name;
    for (Rule& rule : rules) {
        if (rule.name.empty()) {
            throw Error{located_label_of(rule) +
                        " has no name: give it one, in a class with builder.name(\"...\")"};
        }
        if (const auto [other, fresh] = by_name.emplace(rule.name, &rule); !fresh) {
            throw Error{located_label_of(rule) + " has the same name as " +
                        located_label_of(*other->second) + ": rename one"};
        }
        rule.name_hash = digest(rule.name);
    }
}

void refuse_if(bool mistaken, const Rule& system, std::string_view problem) {
    if (mistaken) {
        throw Error{located_label_of(system).append(" ").append(problem)};
    }
}

void check_entity_options(const Rule& system) {
    const bool has_query = std::ranges::count(system.columns, false, &ColumnUse::filter_only) != 0;
    const bool filters = std::ranges::any_of(
        system.columns, [](const ColumnUse& column) { return column.watch != 0; });
    const bool threads = system.parallel.has_value();
    if (system.shape == SystemKind::chunked) {
        refuse_if(has_query || filters || threads, system,
                  "is chunked, so it has no entities: it cannot have with, without, a change "
                  "filter, parallel or serial");
    } else if (system.shape == SystemKind::callback) {
        refuse_if(has_query || filters, system,
                  std::string{"is a callback, so it cannot have a "} +
                      (filters ? "change filter" : "query") + ": register it with each");
    }
    const bool per_entity = system.run_batch != nullptr;
    if (!has_query || !per_entity) {
        refuse_if(threads, system, "is parallel or serial, but has no query: give it a component");
        refuse_if(
            filters, system,
            is_in_lua(system)
                ? "has a change filter, but no query: name a component, if only in optional_reads"
                : "has a change filter, but no query: take a component, if only as const T*");
        refuse_if(
            per_entity, system,
            is_in_lua(system)
                ? "has no query: name a component in reads, writes or with; for a rule that runs "
                  "once, use takt.system"
                : "has no query: take a component or name one with with<T>(); for a rule that "
                  "runs once, use system");
        refuse_if(has_query, system, "has no body of its own, so it cannot have a query");
    }
    refuse_if(system.columns.size() > max_columns, system, "names more than 32 components");
}

void check_task_options(const Rule& system) {
    const auto count = [&](RuleKind kind) {
        return std::ranges::count(system.post_steps, kind, &Rule::kind);
    };
    if (system.shape == SystemKind::chunked) {
        refuse_if(system.task_count.empty(), system, "is chunked: say into how many with tasks");
        refuse_if(system.item != nullptr && count(RuleKind::reducer) == 0, system,
                  "returns values that nothing takes: add reduce");
        refuse_if(count(RuleKind::reducer) > 1, system, "has two reductions: keep one");
    } else {
        refuse_if(!system.task_count.empty() || count(RuleKind::reducer) != 0, system,
                  "is not chunked, so it cannot have tasks or reduce: register it with chunked, or "
                  "have execute take a Task");
    }
    if (system.shape == SystemKind::pipeline) {
        refuse_if(count(RuleKind::step) == 0 || count(RuleKind::scatter) != 1, system,
                  "is a pipeline, so it needs at least one step, and exactly one scatter");
    } else {
        refuse_if(count(RuleKind::step) + count(RuleKind::scatter) != 0 || system.batch_size,
                  system, "is not a pipeline, so it cannot have step, scatter or batch_size");
    }
    for (const Rule& post_step : system.post_steps) {
        refuse_if(!is_same_class(post_step.item, system.item), system,
                  "returns " + (system.item == nullptr ? "nothing" : class_name(*system.item)) +
                      ", but what follows takes " + class_name(*post_step.item));
    }
    refuse_if(system.shape == SystemKind::passive &&
                  !(system.conditions.empty() && system.periods.empty()),
              system, "has no body, so when and every would do nothing: its parts always apply");
}

/// Gives each auxiliary callable its own name hash, and so its own random draws. An inherited
/// condition keeps its hash, so a group's members in one stage get the same answer.
void name_parts(Rule& system) {
    constexpr auto first = static_cast<std::size_t>(RuleKind::condition);
    std::array<std::uint64_t, static_cast<std::size_t>(RuleKind::scatter) - first + 1> ordinals{};
    for_each_part(system, [&](Rule& part) {
        const std::size_t role = static_cast<std::size_t>(part.kind) - first;
        part.name = system.name;
        part.where = system.where;
        part.name_hash = digest_words({system.name_hash, role, ordinals[role]++});
    });
}

template <class T>
void prepend(std::vector<T>& own, const std::vector<T>& inherited) {
    own.insert(own.begin(), inherited.begin(), inherited.end());
}

void inherit(Rule& member, const Rule& group) {
    if (!member.has_stage) {
        member.stage = group.stage;
    }
    member.priority = member.has_priority ? member.priority : group.priority;
    member.declares = member.declares || group.declares;
    prepend(member.reads, group.reads);
    prepend(member.writes, group.writes);
    prepend(member.conditions, group.conditions);
    prepend(member.periods, group.periods);
}

}  // namespace

void prepare(std::vector<Rule>& rules) {
    check_rule_names(rules);
    // A group precedes its members, so it has its own inherited settings before it passes them on.
    for (Rule& system : rules) {
        if (!is_system(system)) {
            continue;
        }
        for (ColumnUse& column : system.columns) {
            if (column.takes_change && column.watch == 0) {
                column.watch = watch_all;
            }
        }
        check_entity_options(system);
        check_task_options(system);
        name_parts(system);
        if (system.group != no_rule) {
            inherit(system, rules[system.group]);
        }
        for_each_part(system, [&](Rule& part) {
            part.id = part.parent_system = system.id;
            part.priority = system.priority;
        });
    }
}

}  // namespace takt::detail
