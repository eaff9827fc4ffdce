// The resolve phase: each resolver in turn sees the round's sets, in the order that the earlier
// resolvers left them.

#include "tick/stage_runner.hpp"
#include "tick/stopwatch.hpp"

#include <takt/text.hpp>

namespace takt::detail {
namespace {

/// A throw overrides an earlier rejection, so that the failure is reported.
void reject_for_throw(SetRecord& set, ProposalBuffer& buffer, const Rule& resolver,
                      std::string_view detail) {
    set.outcome = nullptr;
    reject(set, buffer.arena, Code::threw, resolver.id, threw_reason(resolver), detail);
}

}  // namespace

void StageRunner::resolve() {
    const Stopwatch stopwatch{reporter_, "resolve"};
    if (stage_context_.stage->shuffled) {
        order_.shuffle(stage_context_);
    }
    for (const Rule* resolver : plan_.resolvers) {
        resolver_buffer_.signature = stage_context_.buffer_signature(*resolver);
        if (resolver->kind == RuleKind::resolver) {
            resolve_each(*resolver, transaction_.snapshot());
        } else {
            resolve_together(*resolver, transaction_.snapshot());
        }
        if (std::exchange(resolver_buffer_.prioritised, false)) {
            order_.priorities_changed();
        }
    }
}

void StageRunner::resolve_each(const Rule& resolver, const World& snapshot) {
    for (SetRecord* set : order_.sets()) {
        if (set->rejected()) {
            continue;
        }
        auto proposal = construct<Proposal>(
            construct<UpdateSet>(resolver_buffer_, *set, resolver.id, resolver.access.get()),
            plan_);
        RuleContext context{
            storage_of(snapshot),
            {&stage_context_, &resolver, &plan_.rules[set->origin], set->actor, nullptr, &draws_}};
        try {
            resolver({.context = &context, .special_argument = &proposal});
        } catch (...) {
            reject_for_throw(*set, resolver_buffer_, resolver, exception_text());
        }
    }
}

void StageRunner::resolve_together(const Rule& resolver, const World& snapshot) {
    proposals_.clear();
    proposal_sets_.clear();
    for (SetRecord* set : order_.sets()) {
        const auto proposal = construct<Proposal>(
            construct<UpdateSet>(resolver_buffer_, *set, resolver.id, resolver.access.get()),
            plan_);
        if (!set->rejected() && proposal.operation(resolver.subject)) {
            proposals_.push_back(proposal);
            proposal_sets_.push_back(set);
        }
    }
    if (proposals_.empty()) {
        return;
    }
    std::span<Proposal> all = proposals_;
    RuleContext context{storage_of(snapshot),
                        {&stage_context_, &resolver, &resolver, {}, nullptr, &draws_}};
    try {
        resolver({.context = &context, .special_argument = &all});
    } catch (...) {
        const std::string detail = exception_text();
        for (SetRecord* set : proposal_sets_) {
            reject_for_throw(*set, resolver_buffer_, resolver, detail);
        }
    }
}

}  // namespace takt::detail
