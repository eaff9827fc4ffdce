// The functions of Context that rules over run-time types use in place of typed parameters.

#include "rules/rule_book.hpp"

namespace takt {

using detail::ContextAccess;

namespace {

void require_entered(const Context& context) {
    if (const detail::Rule& rule = ContextAccess::rule(context);
        rule.shape == SystemKind::query && !context.entity()) {
        throw Error{label_of(rule) + " is at no entity yet: call QueryBatch::enter for each"};
    }
}

}  // namespace

void Context::propose_each(std::span<const Entity> actors, const Type& operation,
                           const void* operations) {
    const auto* next = static_cast<const std::byte*>(operations);
    for (const Entity actor : actors) {
        propose(actor).apply(ValueView{operation, std::exchange(next, next + operation.size())});
    }
}

std::vector<ValueView> Context::events(const Type& event) const {
    if (std::ranges::count(call_.rule->events, event) == 0) {
        throw Error{label_of(*call_.rule) + " does not read " + event.name() +
                    ": declare it with reads_events"};
    }
    const detail::Column* unseen = ContextAccess::unseen_events(*this, detail::info_of(event));
    std::vector<ValueView> found;
    for (std::uint32_t i = 0; unseen != nullptr && i != unseen->size(); ++i) {
        found.emplace_back(event, unseen->find(i));
    }
    return found;
}

Receipts Context::receipts() const {
    if (!call_.rule->reads_receipts) {
        throw Error{label_of(*call_.rule) + " keeps no receipts: declare it with reads_receipts"};
    }
    require_entered(*this);
    return ContextAccess::receipts(*this);
}

Value Context::given(const Type& type) {
    const std::vector<detail::Dependency>& dependencies = call_.rule->dependencies;
    const auto declared = std::ranges::find(dependencies, type, &detail::Dependency::type);
    if (!type || declared == dependencies.end()) {
        throw Error{label_of(*call_.rule) + " is not given " + type.name() +
                    (is_in_lua(*call_.rule) ? ": list it in a system's option given"
                                            : ": declare it with given")};
    }
    require_entered(*this);
    const auto& provider = *static_cast<const detail::Rule*>(declared->found);
    Value result{provider.provided};
    ContextAccess::provide(*this, provider, result.edit().data());
    return Value{result.at(0)};
}

void Context::act(ValueView action) {
    const detail::Rule& agent = *call_.rule;
    const auto is_it = [&](const Type& type) {
        return detail::info_of(type) == detail::info_of(action);
    };
    if (agent.kind != detail::RuleKind::agent ||
        !(agent.any_action || std::ranges::any_of(agent.actions, is_it))) {
        throw Error{label_of(agent) + " cannot act with " + action.type().name() +
                    ": declare it with acts"};
    }
    require_entered(*this);
    ContextAccess::act(*this, action);
}

}  // namespace takt
