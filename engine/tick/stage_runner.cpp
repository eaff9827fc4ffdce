#include "tick/stage_runner.hpp"

#include "tick/stopwatch.hpp"
#include "transaction/trace.hpp"

namespace takt::detail {

StageRunner::StageRunner(const Plan& plan, World& world, const Options& options)
    : plan_{plan},
      options_{options},
      stage_context_{.plan = &plan, .seed = world.seed()},
      transaction_{world},
      validator_{transaction_, stage_context_, draws_},
      reporter_{stage_context_},
      proposer_{transaction_, stage_context_, options, reporter_},
      row_changes_{transaction_},
      stages_(plan.stages.size() + 1),
      handlers_(plan.handlers.size()) {
    for (const StagePlan& stage : plan.stages) {
        stages_[stage.number].systems.resize(stage.systems.size());
        stages_[stage.number].shadows.resize(stage.shadows.size());
        for (std::size_t i = 0; i != stage.systems.size(); ++i) {
            stages_[stage.number].systems[i].columns.resize(stage.systems[i].columns.size());
        }
    }
}

void StageRunner::run_phases(const StagePlan& stage, Duration elapsed,
                             std::span<const Input> inputs, std::span<Receipt> receipts) {
    const bool keeps_old_rows = !inputs.empty() || stage_context_.trace != nullptr;
    begin(stage, elapsed);
    const Stopwatch stopwatch{reporter_, {}};
    gather(inputs, keeps_old_rows);
    if (!order_.empty()) {
        run_rounds(receipts);
    }
    commit();
}

bool StageRunner::would_accept(const StagePlan& stage, const Input& input) {
    begin(stage, Duration::zero());
    gather({&input, 1}, true);
    validate_round();
    const bool accepted = !outside_buffer_.sets.front()->rejected();
    transaction_.drop_snapshot();
    validator_.abandon();
    transaction_.unstage();
    transaction_.commit();
    validator_.commit();
    resolver_buffer_.reset(0);
    return accepted;
}

UpdateSet StageRunner::open_edit(std::uint64_t number) {
    begin(plan_.host_stage, Duration::zero());
    stage_context_.edit = transaction_.staged().clock.random_edit_count;
    outside_buffer_.reset(stage_context_.buffer_signature(plan_.rules[host_id], number));
    SetRecord& set = outside_buffer_.open(host_id, {}, 0);
    set.wants_receipt = true;
    return construct<UpdateSet>(outside_buffer_, set, host_id, nullptr);
}

void StageRunner::run_edit(Receipt& receipt) {
    draws_.take_used();
    order_.add(outside_buffer_);
    run_rounds({&receipt, 1});
    // The next edit must not repeat this one's draws. Edits that draw nothing are not counted, so
    // that equal worlds hash alike however many edits built them.
    if (draws_.take_used() && receipt.accepted) {
        ++transaction_.edit().clock.random_edit_count;
    }
    commit();
}

[[gnu::always_inline]] inline void StageRunner::begin(const StagePlan& stage, Duration elapsed) {
    const Clock& clock = transaction_.staged().clock;
    stage_context_.stage = &stage;
    stage_context_.elapsed = elapsed;
    stage_context_.time = stage.in_fixed_loop ? clock.step : clock.tick;
    stage_context_.edit = 0;
    stage_context_.round = 0;
    work_ = &stage == &plan_.host_stage ? &stages_.back() : &stages_[stage.number];
    order_.clear();
    draws_.next_round();
    cascade_sets_ = 0;
}

/// Collects and resolves the first round's sets, and stages the rewrites.
[[gnu::always_inline]] inline void StageRunner::gather(std::span<const Input> inputs,
                                                       bool keeps_old_rows) {
    if (!stage_context_.stage->idle) {
        proposer_.run(*work_, keeps_old_rows, order_);
    }
    if (!inputs.empty()) {
        translate(inputs);
    }
    if (!order_.empty()) {
        resolve();
    }
    // Rewrites are staged last, so that resolvers can use the world itself as the snapshot.
    const ShadowPlan* plan = stage_context_.stage->shadows.data();
    for (Shadow& shadow : work_->shadows) {
        if (shadow.live) {
            transaction_.stage(*plan, shadow);
        }
        ++plan;
    }
}

/// Validates the first round, and then the rounds that its events lead to.
void StageRunner::run_rounds(std::span<Receipt> receipts) {
    has_sets_ = true;
    if (!order_.needs_snapshot() && !resolver_buffer_.needs_snapshot && plan_.constraints.empty() &&
        plan_.watched.empty() && stage_context_.trace == nullptr) {
        transaction_.give_up_snapshot();
    }
    validate();
    reporter_.write_receipts(receipts, outside_buffer_.sets);
    while (dispatch()) {
        resolve();
        validate();
    }
}

/// Validates the current round's sets, and returns the rejected ones.
std::span<const SetRecord* const> StageRunner::validate_round() {
    return resolver_buffer_.joins.empty()
               ? validator_.validate(order_.sets())
               : validator_.validate(order_.sets(), std::exchange(resolver_buffer_.joins, {}));
}

void StageRunner::validate() {
    const Stopwatch stopwatch{reporter_, "validate"};
    const std::span<SetRecord* const> sets = order_.sets();
    const std::span<const SetRecord* const> rejected = validate_round();
    reporter_.accepted(sets.size() - rejected.size());
    for (const SetRecord* set : rejected) {
        if (stage_context_.trace != nullptr && stage_context_.stage != &plan_.host_stage)
            [[unlikely]] {
            stage_context_.trace->reported(*set, reporter_.rejection_count());
        }
        reporter_.rejected(*set->outcome, {set->origin, set->actor});
    }
}

}  // namespace takt::detail
