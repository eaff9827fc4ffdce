#include <takt/rules.hpp>

#include "rules/rule_book.hpp"

#include <algorithm>

namespace takt {
namespace {

using detail::Rule;
using detail::RuleKind;

/// Moves the row parameter of a rule that is not per-entity from `columns` to `subject`.
void settle_subject(Rule& rule, const Type& given) {
    if (is_system(rule) || rule.kind == RuleKind::invariant) {
        return;
    }
    rule.subject = given || rule.columns.empty() ? given : rule.columns.front().type;
    for (const detail::ColumnUse& row : std::exchange(rule.columns, {})) {
        const detail::TypeInfo& expected = detail::row_type(detail::info_of(rule.subject));
        if (detail::info_of(row.type) != expected) {
            throw Error{located_label_of(rule) + " takes " + row.type.name() + ", but is given " +
                        expected.name + ": change its parameter"};
        }
    }
    const bool needs_subject = rule.kind == RuleKind::translator ||
                               rule.kind == RuleKind::acceptor || rule.kind == RuleKind::handler ||
                               rule.kind == RuleKind::batch_resolver;
    if (needs_subject && (!rule.subject || rule.subject.kind() != Kind::record)) {
        throw Error{located_label_of(rule) +
                    (is_in_lua(rule) ? " needs a record to work on: declare one with takt.record"
                                     : " needs a record to work on: take a described struct, "
                                       "or pass a Type::record and take a ValueView")};
    }
}

void check_components(const Rule& rule) {
    for (auto column = rule.columns.begin(); column != rule.columns.end(); ++column) {
        if (column->type.kind() != Kind::record) {
            throw Error{located_label_of(rule) + " takes " + column->type.name() +
                        " as a component, but only a record can be one"};
        }
        const auto same_rewrite = [&](const detail::ColumnUse& other) {
            return other.rewrites && other.type == column->type;
        };
        if (column->rewrites && std::any_of(rule.columns.begin(), column, same_rewrite)) {
            throw Error{located_label_of(rule) + " rewrites " + column->type.name() +
                        " twice: make one of them const"};
        }
    }
}

void declare(Rule& rule, std::vector<Type>& list, const std::vector<Type>& types) {
    for (const Type& type : types) {
        if (type.kind() != Kind::record && type.kind() != Kind::table &&
            type.kind() != Kind::entity) {
            throw Error{located_label_of(rule) + " declares " + type.name() +
                        ", which is no component, resource, table or operation"};
        }
        list.push_back(type);
    }
    rule.declares = true;
}

}  // namespace

std::shared_ptr<const void> detail::share(const void* object, void (*deleter)(const void*)) {
    return {object, deleter};
}

void detail::note_self_contained(Rule& rule, bool (*never_throws)(const void*, Batch*)) {
    // The volatile stops even link-time optimisation from seeing that `never_throws` gets null.
    Batch* volatile no_batch = nullptr;
    rule.self_contained = true;
    rule.never_throws = never_throws(rule.callable.get(), no_batch);
}

RuleBuilder RuleBuilder::before(std::string other) {
    book_->edit(rule_).before.push_back(std::move(other));
    return *this;
}

RuleBuilder RuleBuilder::after(std::string other) {
    book_->edit(rule_).after.push_back(std::move(other));
    return *this;
}

RuleBuilder RuleBuilder::unlisted() {
    Rule& rule = book_->edit(rule_);
    if (rule.kind != RuleKind::translator && !rule.is_action) {
        throw Error{located_label_of(rule) + " has no action to leave unlisted"};
    }
    rule.is_unlisted = true;
    return *this;
}

RuleBuilder RuleBuilder::priority(std::int32_t priority) {
    Rule& rule = book_->edit(rule_);
    if (rule.kind != RuleKind::handler) {
        throw Error{located_label_of(rule) +
                    " proposes no sets, so it has no priority: call set_priority on a set instead"};
    }
    rule.priority = priority;
    return *this;
}

RuleBuilder RuleBuilder::reads(const std::vector<Type>& types) {
    Rule& rule = book_->edit(rule_);
    declare(rule, rule.reads, types);
    return *this;
}

RuleBuilder RuleBuilder::writes(const std::vector<Type>& types) {
    Rule& rule = book_->edit(rule_);
    declare(rule, rule.writes, types);
    return *this;
}

detail::RuleBook& Rules::book() const {
    if (book_ == nullptr) {
        throw Error{"this schedule has been moved from: copy it instead of moving it"};
    }
    return *book_;
}

detail::RuleId Rules::enter(RuleName name, const Type& subject, Rule&& rule) {
    rule.name = std::move(name.text);
    rule.where = name.where;
    settle_subject(rule, subject);
    check_components(rule);
    const bool is_part = system_ != detail::no_rule && !is_system(rule);
    const detail::RuleId id = book().add(std::move(rule));
    if (is_part) {
        book().edit(id).parent_system = system_;
    }
    return id;
}

}  // namespace takt
