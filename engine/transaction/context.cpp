#include <takt/context.hpp>

#include "rules/access.hpp"
#include "transaction/moment.hpp"
#include "types/digest.hpp"

namespace takt {

const Stage& Context::stage() const {
    return call_.moment->stage->stage;
}

Duration Context::elapsed() const {
    return call_.moment->elapsed;
}

double Context::step_fraction() const {
    const detail::Moment& now = *call_.moment;
    return now.stage->in_fixed_loop ? 0 : now.plan->settings.fraction(data().clock.accumulator);
}

void Context::start_rng() {
    rng_ =
        call_.task == UINT32_MAX ? stream(0, detail::bits_of(call_.entity)) : stream(2, call_.task);
}

Rng Context::rng(std::uint64_t key) {
    return stream(1, key);
}

// The low half of the first word counts blocks, so a stream holds 2^34 draws.
Rng Context::stream(std::uint64_t domain, std::uint64_t key) {
    if (call_.counts != nullptr) {
        call_.number = std::exchange(call_.counts, nullptr)->next(call_);
    }
    const detail::Moment& now = *call_.moment;
    const std::uint64_t who =
        detail::digest_words({domain, now.stage->name_hash, now.edit, now.round,
                              call_.rule->name_hash, call_.origin->name_hash});
    return Rng{now.seed, {std::uint64_t{call_.number} << 32U, key, now.time, who}};
}

void Context::throw_cannot_propose() const {
    if (call_.rule->shape == SystemKind::pipeline || call_.rule->kind == detail::RuleKind::step) {
        throw Error{label_of(*call_.rule) +
                    " cannot propose yet: a pipeline does so in its scatter"};
    }
    throw Error{label_of(*call_.rule) +
                " cannot propose: only systems, agents and handlers can. Write into the set that "
                "it is given, or emit an event for a handler"};
}

void detail::ContextAccess::provide(Context& context, const Rule& provider, void* result) {
    const Invocation& asker = context.call_;
    Context own{context.source(), {asker.moment, &provider, asker.rule, asker.entity}};
    // Providers run for one entity after another, and often ask for the same view each time. It is
    // remembered for each provider, because looking it up is when access is checked.
    auto& providers = context.providers_
                          ? *context.providers_
                          : context.providers_.emplace(decltype(context.providers_)::value_type{});
    Context::ProviderView& known = providers[provider.id % providers.size()];
    if (known.provider == &provider) {
        own.last_view_ = known.view;
    }
    provider({.context = &own, .result = result});
    known = {&provider, own.last_view_};
}

}  // namespace takt
