#include "rules/rule_book.hpp"

#include "rules/plan.hpp"

#include <takt/text.hpp>

namespace takt::detail {
namespace {

const char* noun_for(RuleKind kind) {
    switch (kind) {
        case RuleKind::agent:
            return "agent";
        case RuleKind::provider:
            return "provider";
        case RuleKind::translator:
            return "translator";
        case RuleKind::acceptor:
            return "acceptor";
        case RuleKind::resolver:
        case RuleKind::batch_resolver:
            return "resolver";
        case RuleKind::invariant:
            return "invariant";
        case RuleKind::constraint:
            return "constraint";
        case RuleKind::handler:
            return "handler";
        case RuleKind::system:
            return "system";
        case RuleKind::condition:
            return "the condition of system";
        case RuleKind::task_count:
            return "the task count of system";
        case RuleKind::reducer:
            return "the reduction of system";
        case RuleKind::step:
            return "a step of system";
        case RuleKind::scatter:
            return "the scatter of system";
        default:
            return "rule";
    }
}

}  // namespace

RuleBook::RuleBook() {
    for (const char* name : {"host", "submitted"}) {
        Rule outside;
        outside.name = name;
        add(std::move(outside));
    }
}

RuleBook::RuleBook(const RuleBook& other) : rules_{other.rules_}, settings_{other.settings_} {
    const std::lock_guard lock{other.plan_mutex_};
    plan_ = other.plan_;
}

RuleId RuleBook::add(Rule&& rule) {
    if (rules_.size() >= UINT16_MAX) {
        throw Error{"a schedule holds at most 65,000 rules"};
    }
    plan_.reset();
    rule.id = rule.parent_system = static_cast<RuleId>(rules_.size());
    return rules_.emplace_back(std::move(rule)).id;
}

Rule& RuleBook::edit(RuleId id) {
    plan_.reset();
    return rules_[id];
}

Settings& RuleBook::edit_settings() {
    plan_.reset();
    return settings_;
}

std::shared_ptr<const Plan> RuleBook::plan() const {
    const std::lock_guard lock{plan_mutex_};
    if (!plan_) {
        plan_ = std::make_shared<const Plan>(*this);
    }
    return plan_;
}

void check_task_count(const Rule& system, std::int64_t count) {
    if (count < 0 || count > 1'000'000) {
        throw Error{label_of(system) + " cannot have " + std::to_string(count) +
                    " tasks: the number must be from 0 to 1,000,000"};
    }
}

std::string class_name(const ClassId& id) {
    return std::string{spelling_in(id.pretty_name)};
}

bool is_same_class(const ClassId* a, const ClassId* b) {
    return a == b || (a != nullptr && b != nullptr && a->size == b->size &&
                      class_name(*a) == class_name(*b) && !is_file_local(class_name(*a)));
}

std::string label_of(const Rule& rule) {
    if (rule.kind == RuleKind::outside) {
        return rule.id == host_id ? "the host" : "a submitted action";
    }
    return noun_for(rule.kind) + (' ' + in_quotes(rule.name));
}

std::string located_label_of(const Rule& rule) {
    if (rule.kind == RuleKind::outside) {
        return label_of(rule);
    }
    return label_of(rule) + " (" + rule.where.file + ':' + std::to_string(rule.where.line) + ')';
}

}  // namespace takt::detail
