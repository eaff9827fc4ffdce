// Phase 4, resolve: each resolver in turn sees the round's sets, in the order that those before it
// left them.

#include "schedule/stage_runner.hpp"
#include "schedule/stopwatch.hpp"
#include "transaction/exception_text.hpp"

namespace takt::detail {
namespace {

/// A throw stands even over a drop, so that the failure is reported.
void reject_for_throw(SetRecord& set, Lane& lane, const Rule& resolver, std::string_view detail) {
    set.outcome = nullptr;
    reject(set, lane.arena, Code::threw, resolver.id, threw_reason(resolver), detail);
}

}  // namespace

void StageRunner::resolve() {
    const Stopwatch stopwatch{reporter_, "resolve"};
    if (moment_.stage->shuffled) {
        order_.shuffle(moment_);
    }
    for (const Rule* resolver : plan_.resolvers) {
        resolver_lane_.signature = moment_.lane_signature(*resolver);
        if (resolver->kind == RuleKind::resolver) {
            resolve_each(*resolver, transaction_.snapshot());
        } else {
            resolve_together(*resolver, transaction_.snapshot());
        }
        if (std::exchange(resolver_lane_.prioritised, false)) {
            order_.priorities_changed();
        }
    }
}

void StageRunner::resolve_each(const Rule& resolver, const World& snapshot) {
    for (SetRecord* set : order_.sets()) {
        if (set->rejected()) {
            continue;
        }
        Proposal proposal{{resolver_lane_, *set, resolver.id, resolver.access.get()}, plan_};
        Context context{
            storage_of(snapshot),
            {&moment_, &resolver, &plan_.rules[set->origin], set->actor, nullptr, &draws_}};
        try {
            resolver({.context = &context, .tool = &proposal});
        } catch (...) {
            reject_for_throw(*set, resolver_lane_, resolver, exception_text());
        }
    }
}

void StageRunner::resolve_together(const Rule& resolver, const World& snapshot) {
    proposals_.clear();
    concerned_.clear();
    for (SetRecord* set : order_.sets()) {
        const Proposal proposal{{resolver_lane_, *set, resolver.id, resolver.access.get()}, plan_};
        if (!set->rejected() && proposal.operation(resolver.subject)) {
            proposals_.push_back(proposal);
            concerned_.push_back(set);
        }
    }
    if (proposals_.empty()) {
        return;
    }
    std::span<Proposal> all = proposals_;
    Context context{storage_of(snapshot), {&moment_, &resolver, &resolver, {}, nullptr, &draws_}};
    try {
        resolver({.context = &context, .tool = &all});
    } catch (...) {
        const std::string detail = exception_text();
        for (SetRecord* set : concerned_) {
            reject_for_throw(*set, resolver_lane_, resolver, detail);
        }
    }
}

}  // namespace takt::detail
