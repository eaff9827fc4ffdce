#include <takt/context.hpp>

#include "base/types/digest.hpp"
#include "rules/access.hpp"
#include "transaction/stage_context.hpp"

namespace takt {

const Stage& Context::stage() const {
    return call_.stage_context->stage->stage;
}

Duration Context::elapsed() const {
    return call_.stage_context->elapsed;
}

double Context::step_fraction() const {
    const detail::StageContext& now = *call_.stage_context;
    return now.stage->in_fixed_loop ? 0 : now.plan->settings.fraction(data().clock.accumulator);
}

void Context::start_rng() {
    rng_ =
        call_.task == UINT32_MAX ? stream(0, detail::bits_of(call_.entity)) : stream(2, call_.task);
}

Rng Context::rng(std::uint64_t key) {
    return stream(1, key);
}

// The low 32 bits of the counter's first word count blocks of four, so a stream holds 2^34 draws.
Rng Context::stream(std::uint64_t domain, std::uint64_t key) {
    if (call_.counts != nullptr) {
        call_.number = std::exchange(call_.counts, nullptr)->next(call_);
    }
    const detail::StageContext& now = *call_.stage_context;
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
    detail::RuleContext own{context.source(),
                            {asker.stage_context, &provider, asker.rule, asker.entity}};
    // A provider runs for many entities, and often asks for the same view each time. Each provider
    // caches its own last view, because access is checked only when a view is looked up.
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
