#include <takt/systems.hpp>

#include "rules/rule_book.hpp"

namespace takt {

SystemBuilder Systems::system(RuleName name) {
    detail::Rule rule;
    rule.kind = Kinds::system;
    return {book(), enter_system(std::move(name), std::move(rule))};
}

SystemBuilder Systems::compound(RuleName name, const std::function<void(Systems&)>& add_members) {
    detail::Rule rule;
    rule.kind = Kinds::system;
    rule.shape = SystemKind::compound;
    const detail::RuleId id = enter_system(std::move(name), std::move(rule));
    Systems members{&book(), id};
    add_members(members);
    return {book(), id};
}

SystemBuilder Systems::add_system(RuleName name, Stage stage, detail::Rule&& rule) {
    return SystemBuilder{book(), enter_system(std::move(name), std::move(rule))}.stage(
        std::move(stage));
}

detail::RuleId Systems::enter_system(RuleName name, detail::Rule&& rule) {
    rule.group = system_;
    return enter(std::move(name), {}, std::move(rule));
}

bool Systems::types_only() const {
    return book().settings().types_only;
}

void Systems::throw_needs_object(const detail::ClassId& system) {
    throw Error{"takt::plan constructs no system, so " + class_name(system) +
                " needs a static configure and, if it is compound, a static execute"};
}

}  // namespace takt
