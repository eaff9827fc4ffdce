#include <takt/schedule.hpp>

#include "rules/conflicts.hpp"

#include <algorithm>
#include <set>

namespace takt {

Schedule::Schedule()
    : Systems{nullptr, detail::no_rule}, owned_book_{std::make_unique<detail::RuleBook>()} {
    book_ = owned_book_.get();
}

Schedule::Schedule(const Schedule& other)
    : Systems{other}, owned_book_{std::make_unique<detail::RuleBook>(other.book())} {
    book_ = owned_book_.get();
}

Schedule::Schedule(Schedule&& other) noexcept
    : Systems{std::exchange(other.book_, nullptr), detail::no_rule},
      owned_book_{std::move(other.owned_book_)} {}

Schedule& Schedule::operator=(Schedule other) noexcept {
    owned_book_.swap(other.owned_book_);
    book_ = owned_book_.get();
    return *this;
}

Schedule::~Schedule() = default;

void Schedule::add_stage_after(const Stage& earlier, Stage stage, Runs runs) {
    book().edit_settings().stages.add_after(earlier, std::move(stage), runs);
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

Duration Schedule::step() const {
    return book().settings().step;
}

const Scripting& Schedule::scripting() const {
    return book().settings().persistence;
}

void Schedule::set_scripting(Scripting scripting) {
    static_cast<Scripting&>(book().edit_settings().persistence) = std::move(scripting);
}

TypeUsage Schedule::usage_of(const Type& type) const {
    const std::shared_ptr<const detail::Plan> plan = book().plan();
    const detail::TypeRules& rules = plan->of(detail::info_of(type));
    const auto accesses = [&](const detail::Rule& rule) {
        return std::ranges::count(accesses_of(rule), detail::info_of(type), detail::type_in) != 0;
    };
    const std::vector<detail::TypeHistory>& known = plan->settings.persistence.types;
    const auto history = std::ranges::find(known, type, &detail::TypeHistory::type);
    return {.is_operation = rules.acceptor != nullptr,
            .is_event = !rules.handlers.empty() || !rules.readers.empty(),
            .is_accessed = rules.owner != nullptr || std::ranges::any_of(plan->rules, accesses),
            .is_guarded =
                rules.owner != nullptr || !rules.invariants.empty() || !rules.watchers.empty(),
            .on_init = history == known.end() ? nullptr : history->on_init,
            .spawns_on_init = history != known.end() && history->spawns_on_init};
}

void Schedule::register_types(const std::vector<Type>& types) {
    std::vector<detail::TypeHistory>& known = book().edit_settings().persistence.types;
    std::set<detail::TypeId> ids;
    for (const detail::TypeHistory& history : known) {
        ids.insert(detail::info_of(history.type).id);
    }
    for (const Type& type : types) {
        if (ids.insert(detail::info_of(type).id).second) {
            known.push_back({type});
        }
    }
}

Migration Schedule::migrate(const Type& type) {
    return {book(), type};
}

void Schedule::forget(std::string name) {
    book().edit_settings().persistence.forgotten.push_back(std::move(name));
}

void Schedule::on_init(const Type& type, std::function<void(UpdateSet&, Entity, ValueView)> give) {
    migrate(type);
    std::vector<detail::TypeHistory>& types = book().edit_settings().persistence.types;
    std::ranges::find(types, type, &detail::TypeHistory::type)->on_init = std::move(give);
}

void Schedule::spawn_on_init(const Type& type) {
    migrate(type);
    std::vector<detail::TypeHistory>& types = book().edit_settings().persistence.types;
    std::ranges::find(types, type, &detail::TypeHistory::type)->spawns_on_init = true;
}

std::vector<Type> Schedule::actions() const {
    std::vector<Type> types;
    for (const detail::Rule& rule : book().rules()) {
        const bool translates = rule.kind == Kinds::translator || rule.is_action;
        if (translates && !rule.is_unlisted &&
            std::ranges::find(types, rule.subject) == types.end()) {
            types.push_back(rule.subject);
        }
    }
    std::ranges::sort(types, {}, &Type::name);
    return types;
}

std::vector<Conflict> Schedule::conflicts() const {
    return detail::conflicts_of(*book().plan());
}

std::shared_ptr<const detail::Plan> detail::plan_of(const Schedule& schedule) {
    return book_of(schedule).plan();
}

detail::RuleBook& detail::book_of(Schedule& schedule) {
    return schedule.book();
}

const detail::RuleBook& detail::book_of(const Schedule& schedule) {
    return schedule.book();
}

void Schedule::construct_nothing() {
    book().edit_settings().types_only = true;
}

}  // namespace takt
