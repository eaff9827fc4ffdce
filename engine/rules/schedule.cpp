#include <takt/schedule.hpp>

#include "rules/rule_book.hpp"

#include <algorithm>

namespace takt {

SystemBuilder SystemBuilder::name(RuleName name) {
    book().edit(system_).name = std::move(name.text);
    book().edit(system_).where = name.where;
    return *this;
}

SystemBuilder SystemBuilder::stage(Stage stage) {
    book().edit(system_).stage = std::move(stage);
    return *this;
}

SystemBuilder SystemBuilder::before(std::string other) {
    RuleBuilder{book(), system_}.before(std::move(other));
    return *this;
}

SystemBuilder SystemBuilder::after(std::string other) {
    RuleBuilder{book(), system_}.after(std::move(other));
    return *this;
}

SystemBuilder SystemBuilder::priority(std::int32_t priority) {
    book().edit(system_).priority = priority;
    return *this;
}

SystemBuilder SystemBuilder::owns(const Type& type) {
    if (type.kind() != Kind::record && type.kind() != Kind::table) {
        throw Error{type.name() + " cannot be owned: only a component, resource or table can"};
    }
    book().edit(system_).owned.push_back(type);
    return *this;
}

Schedule::Schedule()
    : Rules{nullptr, no_system}, owned_book_{std::make_unique<detail::RuleBook>()} {
    book_ = owned_book_.get();
}

Schedule::Schedule(const Schedule& other)
    : Rules{other}, owned_book_{std::make_unique<detail::RuleBook>(other.book())} {
    book_ = owned_book_.get();
}

Schedule::Schedule(Schedule&& other) noexcept
    : Rules{std::exchange(other.book_, nullptr), no_system},
      owned_book_{std::move(other.owned_book_)} {}

Schedule& Schedule::operator=(Schedule other) noexcept {
    owned_book_.swap(other.owned_book_);
    book_ = owned_book_.get();
    return *this;
}

Schedule::~Schedule() = default;

SystemBuilder Schedule::system(RuleName name) {
    detail::Rule rule;
    rule.kind = Kinds::system;
    return {book(), enter(std::move(name), {}, std::move(rule))};
}

void Schedule::shuffled(const Stage& stage) {
    book().edit_settings().shuffled.push_back(stage);
}

void Schedule::set_step(Duration step) {
    if (step <= Duration::zero()) {
        throw Error{"the fixed step must be above zero, not " + std::to_string(step.count()) +
                    " ns"};
    }
    book().edit_settings().step = step;
}

void Schedule::set_max_steps(std::uint32_t steps) {
    if (steps == 0) {
        throw Error{"a tick must be allowed at least one fixed step"};
    }
    book().edit_settings().max_steps = steps;
}

void Schedule::set_cascade_budget(std::size_t sets) {
    book().edit_settings().cascade_budget = sets;
}

std::vector<Type> Schedule::actions() const {
    std::vector<Type> types;
    for (const detail::Rule& rule : book().rules()) {
        const bool translates = rule.kind == Kinds::translator || rule.is_action;
        if (translates && std::ranges::find(types, rule.subject) == types.end()) {
            types.push_back(rule.subject);
        }
    }
    std::ranges::sort(types, {}, &Type::name);
    return types;
}

std::shared_ptr<const detail::Plan> Schedule::plan() const {
    return book().plan();
}

}  // namespace takt
