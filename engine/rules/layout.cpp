// Turns each `before` and `after` into edges, or into a note that it has no effect.

#include "rules/layout.hpp"

#include <takt/text.hpp>

#include <boost/unordered/unordered_flat_map.hpp>

namespace takt::detail {
namespace {

using Why = IneffectiveOrdering::Cause;

/// Rules that are sorted together: the systems of one stage, or all rules of another kind.
struct List {
    std::string label;
    std::vector<const Rule*> rules{};
    std::vector<Edge> edges{};
};

struct ListPosition {
    std::uint32_t list;
    std::uint32_t position;
};

/// The lists of other kinds of rule, in the order in which they follow those of the stages.
enum class Other : std::uint8_t { translators, invariants, resolvers, constraints, handlers, none };

Other list_for(const Rule& rule) {
    switch (rule.is_action ? RuleKind::translator : rule.kind) {
        case RuleKind::translator:
            return Other::translators;
        case RuleKind::invariant:
            return Other::invariants;
        case RuleKind::resolver:
        case RuleKind::batch_resolver:
            return Other::resolvers;
        case RuleKind::constraint:
            return Other::constraints;
        case RuleKind::handler:
            return Other::handlers;
        default:
            return Other::none;
    }
}

class EdgeBuilder {
public:
    EdgeBuilder(const std::vector<Rule>& rules, const Settings& settings)
        : rules_{rules}, stages_{settings.stages}, list_positions_(rules.size()) {
        for (const StageList::Entry& entry : stages_.entries()) {
            lists.push_back({"stage " + in_quotes(entry.stage.name())});
        }
        for (const char* kind :
             {"translators", "invariants", "resolvers", "constraints", "handlers"}) {
            lists.push_back({std::string{"the order of "} + kind});
        }
        std::vector<std::pair<std::uint64_t, RuleId>> registered;
        for (const Rule& rule : rules) {
            by_name_.emplace(rule.name, &rule);
            registered.emplace_back(lasting_id(settings, rule), rule.id);
        }
        std::ranges::sort(registered);
        for (const auto& [lasting, id] : registered) {
            seat(rules[id]);
        }
        for (const Rule& rule : rules) {
            for (const bool before : {true, false}) {
                for (const std::string& target : before ? rule.before : rule.after) {
                    link(rule, before, target);
                }
            }
        }
    }

    std::vector<List> lists;
    std::vector<IneffectiveOrdering> idle;

private:
    void seat(const Rule& rule) {
        std::size_t list = stages_.entries().size() + static_cast<std::size_t>(list_for(rule));
        if (is_system(rule)) {
            list = stages_.position_of(rule.stage, [&] { return located_label_of(rule); });
        }
        if (list == lists.size() || rule.shape == SystemKind::compound) {
            return;
        }
        const ListPosition taken{static_cast<std::uint32_t>(list),
                                 static_cast<std::uint32_t>(lists[list].rules.size())};
        lists[list].rules.push_back(&rule);
        for (RuleId id = rule.id; id != no_rule; id = rules_[id].group) {
            list_positions_[id].push_back(taken);
        }
    }

    void link(const Rule& rule, bool before, const std::string& name) {
        const auto found = by_name_.find(name);
        const Rule* target = found == by_name_.end() ? nullptr : found->second;
        if (target == nullptr || list_positions_[target->id].empty() ||
            list_positions_[rule.id].empty() || is_system(*target) != is_system(rule) ||
            list_for(*target) != list_for(rule)) {
            note(rule, before, name, Why::missing, why_missing(rule, target, name));
            return;
        }
        bool linked = false;
        std::optional<std::pair<ListPosition, ListPosition>> elsewhere;
        bool impossible = false;
        for (const ListPosition own : list_positions_[rule.id]) {
            for (const ListPosition other : list_positions_[target->id]) {
                // When one side is a group that contains the other, order only its other members.
                if (target != &rule &&
                    (is_shared(own, *target, rule) || is_shared(other, rule, *target))) {
                    continue;
                }
                const ListPosition first = before ? own : other;
                const ListPosition second = before ? other : own;
                if (first.list != second.list && !impossible) {
                    elsewhere = {own, other};
                    impossible = first.list > second.list;
                }
                if (first.list == second.list) {
                    lists[first.list].edges.push_back({first.position, second.position});
                }
                linked = linked || first.list == second.list;
            }
        }
        if (impossible || (elsewhere && !linked)) {
            note(rule, before, name, impossible ? Why::impossible : Why::redundant,
                 why_elsewhere(elsewhere->first, elsewhere->second, impossible) +
                     (linked ? "; it does hold within a stage" : ""));
        }
    }

    /// Returns whether the rule at this position of `outer` belongs to its member `inner`.
    [[nodiscard]] bool is_shared(ListPosition seat, const Rule& inner, const Rule& outer) const {
        return is_system(inner) && is_within(rules_, inner.id, outer.id) &&
               is_within(rules_, lists[seat.list].rules[seat.position]->id, inner.id);
    }

    [[nodiscard]] std::string why_missing(const Rule& rule, const Rule* target,
                                          const std::string& name) const {
        if (list_positions_[rule.id].empty()) {
            return "but it has no place in any order: remove the ordering";
        }
        if (target != nullptr) {
            return list_positions_[target->id].empty() && is_system(*target)
                       ? "which has no members: remove the ordering"
                       : "which is another kind of rule, and never in one order with it";
        }
        // Suggesting costs a pass over all names, so only the first few misses get one.
        constexpr std::size_t most_suggestions = 20;
        if (idle.size() >= most_suggestions) {
            return "which does not exist";
        }
        std::vector<std::string> names;
        for (const Rule& other : rules_) {
            if (&other != &rule && !list_positions_[other.id].empty() &&
                list_for(other) == list_for(rule)) {
                names.push_back(other.name);
            }
        }
        return "which does not exist" + (names.empty() ? "" : ": " + nearest_of(name, names));
    }

    [[nodiscard]] std::string why_elsewhere(ListPosition own, ListPosition other,
                                            bool impossible) const {
        const auto where = [&](ListPosition seat) {
            const List& list = lists[seat.list];
            return in_quotes(list.rules[seat.position]->name) + " is in " + list.label;
        };
        const std::string places = where(own) + " and " + where(other);
        return impossible ? "which is impossible, because " + places + ": move one of them"
                          : "which is redundant, because " + places + ": remove the ordering";
    }

    void note(const Rule& rule, bool before, const std::string& target, Why cause,
              const std::string& why) {
        idle.push_back({rule.name, before, target, cause,
                        located_label_of(rule) + " is to run " + (before ? "before " : "after ") +
                            in_quotes(target) + ", " + why});
    }

    const std::vector<Rule>& rules_;
    const StageList& stages_;
    boost::unordered_flat_map<std::string_view, const Rule*> by_name_;
    std::vector<std::vector<ListPosition>>
        list_positions_;  ///< By rule id. A compound has its members'.
};

}  // namespace

RuleLayout::RuleLayout(const std::vector<Rule>& rules, const Settings& settings) {
    EdgeBuilder linker{rules, settings};
    idle_orderings = std::move(linker.idle);
    for (List& list : linker.lists) {
        systems.push_back(plan_order(list.rules, std::move(list.edges), list.label, cycles));
    }
    for (std::vector<Ordered>* other :
         {&handlers, &constraints, &resolvers, &invariants, &translators}) {
        *other = std::move(systems.back());
        systems.pop_back();
    }
}

}  // namespace takt::detail
