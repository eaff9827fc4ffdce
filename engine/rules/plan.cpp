#include "rules/plan.hpp"

#include "state/own_stores.hpp"
#include "text/words.hpp"
#include "types/digest.hpp"

#include <algorithm>

namespace takt::detail {
namespace {

bool is_proposer(const Rule& rule) {
    return rule.kind == RuleKind::system || rule.kind == RuleKind::agent;
}

bool is_translator(const Rule& rule) {
    return rule.kind == RuleKind::translator || rule.is_action;
}

bool is_resolver(const Rule& rule) {
    return rule.kind == RuleKind::resolver || rule.kind == RuleKind::batch_resolver;
}

template <RuleKind Kind>
bool is_a(const Rule& rule) {
    return rule.kind == Kind;
}

void add_once(RuleList& list, const Rule& rule) {
    if (list.empty() || list.back() != &rule) {
        list.push_back(&rule);
    }
}

}  // namespace

Plan::Plan(const RuleBook& book)
    : rules{book.rules()},
      settings{book.settings()},
      host_stage{Stage{"host"}, digest("host edit")} {
    wire(rules);
    index_types();
    index_rules();
    check_index();
    plan_stages();
}

void Plan::check_name(const TypeInfo& type) const {
    const auto found = by_name_hash_.find(type.name_hash);
    if (found != by_name_hash_.end() && found->second != &type) {
        throw_name_collision(type);
    }
}

void Plan::index_types() {
    const auto add = [&](const Type& type) {
        check_name(type.info());
        by_name_hash_.emplace(type.info().name_hash, &type.info());
    };
    for (const Rule& rule : rules) {
        if (rule.subject) {
            add(rule.subject);
        }
        for (const ColumnUse& column : rule.columns) {
            add(column.type);
        }
        for (const auto* types : {&rule.events, &rule.actions, &rule.owned}) {
            std::ranges::for_each(*types, add);
        }
    }
}

std::vector<Ordered> Plan::ordered(const std::string& group, bool (*belongs)(const Rule&)) {
    std::vector<const Rule*> members;
    for (const Rule& rule : rules) {
        if (belongs(rule)) {
            members.push_back(&rule);
        }
    }
    return plan_order(members, "the order of " + group, warnings);
}

void Plan::claim(const Rule*& place, const Rule& rule, const char* relation, const Type& type) {
    if (place != nullptr && place != &rule) {
        throw Error{placed_label_of(*place) + " and " + placed_label_of(rule) + " both " +
                    relation + ' ' + type.name() + ": keep one"};
    }
    place = &rule;
}

void Plan::index_rules() {
    const auto entry = [&](const Type& type) -> TypeRules& { return by_type_[&type.info()]; };
    for (const Rule& rule : rules) {
        for (const Type& type : rule.owned) {
            if (entry(type).owner == nullptr) {
                owned.push_back(&type.info());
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
    }
    for (const Ordered& each : ordered("translators", is_translator)) {
        entry(each.rule->subject).translators.push_back(each.rule);
    }
    for (const Ordered& each : ordered("invariants", is_a<RuleKind::invariant>)) {
        for (const ColumnUse& column : each.rule->columns) {
            add_once(entry(column.type).invariants, *each.rule);
        }
    }
    for (const Ordered& each : ordered("resolvers", is_resolver)) {
        resolvers.push_back(each.rule);
    }
    for (const Ordered& each : ordered("constraints", is_a<RuleKind::constraint>)) {
        constraints.push_back(each.rule);
    }
    handlers = ordered("handlers", is_a<RuleKind::handler>);
    for (std::uint32_t position = 0; position != handlers.size(); ++position) {
        entry(handlers[position].rule->subject).handlers.push_back(position);
    }
}

void Plan::check_index() const {
    for (const Rule& rule : rules) {
        if (rule.kind == RuleKind::merge && is_foreign(of(rule.subject.info()), rule.id)) {
            throw Error{placed_label_of(rule) + " would change rows that " +
                        label_of(*of(rule.subject.info()).owner) +
                        " owns: register it through that system's builder"};
        }
        for (const Type& action : rule.actions) {
            if (of(action.info()).translators.empty()) {
                throw Error{placed_label_of(rule) + " returns " + action.name() +
                            ", which no rule translates: register one with translate or action"};
            }
        }
    }
}

void Plan::plan_stages() {
    const std::vector<Stage> known{Stage::input, Stage::fixed, Stage::update, Stage::late};
    const auto check_known = [&](const Stage& stage, const std::string& who) {
        if (std::ranges::find(known, stage) == known.end()) {
            std::vector<std::string> names;
            std::ranges::transform(known, std::back_inserter(names), &Stage::name);
            throw Error{who + " names the unknown stage " + in_quotes(stage.name()) + ": " +
                        nearest_of(stage.name(), names)};
        }
    };
    for (const Stage& stage : settings.shuffled) {
        check_known(stage, "shuffled");
    }
    for (const Rule& rule : rules) {
        check_known(rule.stage, placed_label_of(rule));
    }
    for (const Stage& stage : known) {
        std::vector<const Rule*> members;
        for (const Rule& rule : rules) {
            if (is_proposer(rule) && rule.stage == stage) {
                members.push_back(&rule);
            }
        }
        StagePlan planned{
            .stage = stage,
            .name_hash = digest(stage.name()),
            .number = stages.size(),
            .in_fixed_loop = stage == Stage::fixed,
            .shuffled = std::ranges::find(settings.shuffled, stage) != settings.shuffled.end()};
        plan_systems(planned, plan_order(members, "stage " + in_quotes(stage.name()), warnings),
                     *this);
        stages.push_back(std::move(planned));
    }
}

}  // namespace takt::detail
