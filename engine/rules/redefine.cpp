// Replaces and removes the rules of a book.

#include "rules/plan.hpp"
#include "text/words.hpp"

#include <takt/schedule.hpp>

#include <numeric>

namespace takt {
namespace detail {

void RuleBook::compact(const std::vector<RuleId>& heirs) {
    std::vector<RuleId> numbers(rules_.size(), no_rule);
    std::vector<Rule> kept;
    for (std::size_t id = 0; id != rules_.size(); ++id) {
        if (heirs[id] == id) {
            numbers[id] = static_cast<RuleId>(kept.size());
            kept.push_back(std::move(rules_[id]));
        }
    }
    for (Rule& rule : kept) {
        for (RuleId* id : {&rule.id, &rule.principal, &rule.group}) {
            *id = *id == no_rule ? no_rule : numbers[heirs[*id]];
        }
    }
    rules_ = std::move(kept);
    plan_.reset();
}

void RuleBook::remove(RuleId id) {
    std::vector<RuleId> heirs;
    for (const Rule& rule : rules_) {
        heirs.push_back(is_within(rules_, rule.id, id) ? no_rule : rule.id);
    }
    compact(heirs);
}

// An heir stays behind its group, which is where inheriting needs it, so the earlier place is kept
// unless the group is new.
void RuleBook::supersede(std::size_t first) {
    boost::unordered_flat_map<std::string, RuleId> earlier;
    for (std::size_t id = submitted_id + 1; id < first; ++id) {
        earlier.emplace(rules_[id].name, static_cast<RuleId>(id));
    }
    std::vector<RuleId> heirs(rules_.size());
    std::iota(heirs.begin(), heirs.end(), RuleId{0});
    for (std::size_t id = first; id < rules_.size(); ++id) {
        const auto found = earlier.find(rules_[id].name);
        if (found == earlier.end()) {
            continue;
        }
        Rule& rule = rules_[id];
        Rule& old = rules_[found->second];
        earlier.erase(found);
        if (is_system(rule) != is_system(old) ||
            (rule.shape == SystemKind::compound) != (old.shape == SystemKind::compound)) {
            throw Error{placed_label_of(rule) + " cannot take the place of " +
                        placed_label_of(old) +
                        ", which is another kind of rule: remove that first"};
        }
        rule.owned.insert(rule.owned.end(), old.owned.begin(), old.owned.end());
        rule.group = rule.group == no_rule ? old.group : rule.group;
        rule.principal = rule.principal == rule.id ? old.principal : rule.principal;
        if (rule.group != no_rule && heirs[rule.group] > old.id) {
            heirs[old.id] = rule.id;
        } else {
            heirs[id] = old.id;
            old = std::move(rule);
        }
    }
    compact(heirs);
}

void RuleBook::assign(const Plan& plan) {
    rules_ = plan.declared;
    settings_ = plan.settings;
    plan_.reset();
}

}  // namespace detail

void Schedule::remove(std::string_view rule) {
    const auto rules = std::span{book().rules()}.subspan(detail::submitted_id + 1);
    const auto found = std::ranges::find(rules, rule, &detail::Rule::name);
    if (found == rules.end()) {
        throw Error{"there is no rule " + detail::in_quotes(rule) + ": " +
                    detail::nearest_of(rule, detail::names_of(rules))};
    }
    book().remove(found->id);
    // Within a reload, a new definition stands beside the old one until the end.
    if (std::ranges::count(std::span{book().rules()}.subspan(detail::submitted_id + 1), rule,
                           &detail::Rule::name) != 0) {
        remove(rule);
    }
}

}  // namespace takt
