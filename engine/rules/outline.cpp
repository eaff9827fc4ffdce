#include <takt/schedule.hpp>
#include <takt/text.hpp>

#include "rules/layout.hpp"

#include <algorithm>

namespace takt {

const PlannedSystem& Outline::at(std::string_view system) const {
    const auto found = std::ranges::find(systems, system, &PlannedSystem::name);
    if (found == systems.end()) {
        throw Error{"there is no system " + in_quotes(system) + ": " +
                    nearest_of(system, names_of(systems))};
    }
    return *found;
}

Outline Schedule::outline() const {
    std::vector<detail::Rule> rules = book().rules();
    detail::prepare(rules);
    const detail::StageList& stages = book().settings().stages;
    detail::RuleLayout layout{rules, book().settings()};

    Outline outline{{}, {}, std::move(layout.idle_orderings), std::move(layout.cycles)};
    for (const std::vector<detail::Ordered>& order : layout.systems) {
        outline.stages.push_back(stages.entries()[outline.stages.size()].stage);
        for (std::size_t position = 0; position != order.size(); ++position) {
            const detail::Rule& rule = *order[position].rule;
            const std::string group = rule.group == detail::no_rule ? "" : rules[rule.group].name;
            PlannedSystem system{
                rule.name, rule.stage, position, rule.shape,
                group,     rule.where, {},       lasting_id(book().settings(), rule)};
            for (const std::uint32_t earlier : order[position].predecessors) {
                system.predecessors.push_back(order[earlier].rule->name);
            }
            outline.systems.push_back(std::move(system));
        }
    }
    return outline;
}

}  // namespace takt
