// Replaces and removes the rules of a book.

#include "rules/plan.hpp"

#include <takt/schedule.hpp>
#include <takt/text.hpp>

#include <numeric>

namespace takt {
namespace detail {

void RuleBook::compact(const std::vector<RuleId>& successors) {
    std::vector<RuleId> numbers(rules_.size(), no_rule);
    std::vector<Rule> kept;
    for (std::size_t id = 0; id != rules_.size(); ++id) {
        if (successors[id] == id) {
            numbers[id] = static_cast<RuleId>(kept.size());
            kept.push_back(std::move(rules_[id]));
        }
    }
    for (Rule& rule : kept) {
        for (RuleId* id : {&rule.id, &rule.parent_system, &rule.group}) {
            *id = *id == no_rule ? no_rule : numbers[successors[*id]];
        }
    }
    rules_ = std::move(kept);
    plan_.reset();
}

void RuleBook::remove(RuleId id) {
    std::vector<RuleId> successors;
    for (const Rule& rule : rules_) {
        successors.push_back(is_within(rules_, rule.id, id) ? no_rule : rule.id);
    }
    compact(successors);
}

// A successor takes the old rule's position, unless its group comes later than that position.
// Inheritance requires every member to follow its group.
void RuleBook::supersede(std::size_t first) {
    boost::unordered_flat_map<std::string, RuleId> earlier;
    for (std::size_t id = submitted_id + 1; id < first; ++id) {
        earlier.emplace(rules_[id].name, static_cast<RuleId>(id));
    }
    std::vector<RuleId> successors(rules_.size());
    std::iota(successors.begin(), successors.end(), RuleId{0});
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
            throw Error{located_label_of(rule) + " cannot take the place of " +
                        located_label_of(old) +
                        ", which is another kind of rule: remove that first"};
        }
        rule.owned.insert(rule.owned.end(), old.owned.begin(), old.owned.end());
        rule.group = rule.group == no_rule ? old.group : rule.group;
        rule.parent_system = rule.parent_system == rule.id ? old.parent_system : rule.parent_system;
        if (rule.group != no_rule && successors[rule.group] > old.id) {
            successors[old.id] = rule.id;
        } else {
            successors[id] = old.id;
            old = std::move(rule);
        }
    }
    compact(successors);
}

void RuleBook::assign(std::shared_ptr<const Plan> plan) {
    rules_ = plan->declared;
    settings_ = plan->settings;
    plan_ = std::move(plan);
}

}  // namespace detail

void Schedule::redefine(const std::function<void(Schedule&)>& define) {
    std::vector<std::pair<std::string, std::shared_ptr<const void>>> before;
    for (const detail::Rule& rule : book().rules()) {
        before.emplace_back(rule.name, rule.callable);
    }
    define(*this);
    // `define` may have removed rules, so the new rules start after the last old rule that is left.
    const std::vector<detail::Rule>& rules = book().rules();
    std::size_t first = 0;
    for (const auto& [name, callable] : before) {
        const bool kept =
            first != rules.size() && rules[first].name == name && rules[first].callable == callable;
        first += kept ? 1 : 0;
    }
    book().supersede(first);
}

bool Schedule::has_rule(std::string_view name) const {
    return std::ranges::count(book().rules(), name, &detail::Rule::name) != 0;
}

bool Schedule::has_rules_from(std::string_view file) const {
    return std::ranges::any_of(book().rules(),
                               [&](const detail::Rule& rule) { return rule.where.file == file; });
}

void Schedule::remove(std::string_view rule) {
    const auto rules = std::span{book().rules()}.subspan(detail::submitted_id + 1);
    const auto found = std::ranges::find(rules, rule, &detail::Rule::name);
    if (found == rules.end()) {
        throw Error{"there is no rule " + in_quotes(rule) + ": " +
                    nearest_of(rule, names_of(rules))};
    }
    book().remove(found->id);
    // During a reload, the old and new definitions of a name coexist, so remove both.
    if (std::ranges::count(std::span{book().rules()}.subspan(detail::submitted_id + 1), rule,
                           &detail::Rule::name) != 0) {
        remove(rule);
    }
}

}  // namespace takt
