#pragma once

#include <takt/detail/input.hpp>
#include "schedule/proposer.hpp"
#include "transaction/row_changes.hpp"

namespace takt::detail {

/// Takes one world through a stage. Each phase is in the file of its name.
/// Invariant: between stages it holds nothing that could affect a result, only memory to reuse.
class StageRunner {
public:
    StageRunner(const Plan& plan, World& world, const Options& options);

    /// Stages and edits write over `report` from now on, until `end_report`.
    void report_to(Report& report) { reporter_.begin(report); }
    void report_to(TickReport& report) { reporter_.begin(report, options_.timed); }
    void end_report() { reporter_.end(); }

    /// Call when the world has been replaced, since it remembers where things were in the old one.
    void rebind() {
        moment_.seed = transaction_.staged().seed;
        validator_.rebind();
    }

    /// Null for none.
    void trace_to(Trace* trace) { moment_.trace = trace; }
    void note_births_in(std::vector<Birth>* births) { moment_.births = births; }

    /// Runs one stage. Each of `inputs` gets the receipt at its position.
    void run(const StagePlan& stage, Duration elapsed, std::span<const Input> inputs,
             std::span<Receipt> receipts) {
        if (!stage.idle || !inputs.empty()) {
            run_busy(stage, elapsed, inputs, receipts);
        }
    }

    /// Whether a stage would accept one action. It runs as far as that verdict, and is undone.
    bool would_accept(const StagePlan& stage, const Input& input);

    /// Opens the set of a host edit. Nothing has happened until `run_edit`. `number` tells
    /// its provisional handles from those of other edits.
    UpdateSet open_edit(std::uint64_t number);
    [[nodiscard]] const SetRecord& open_set() const { return *outside_lane_.sets.front(); }
    void run_edit(Receipt& receipt);

private:
    struct HandlerWork {
        Lane lane;
        bool has_events = false;
        const Rule* failed = nullptr;  ///< Itself if it threw, or the one that it depends on.
        Thrown thrown;
    };

    void run_busy(const StagePlan& stage, Duration elapsed, std::span<const Input> inputs,
                  std::span<Receipt> receipts);
    void begin(const StagePlan& stage, Duration elapsed);
    void settle(std::span<Receipt> receipts);

    // translate.cpp
    void translate(std::span<const Input> inputs);

    // resolve.cpp
    void resolve();
    void resolve_each(const Rule& resolver, const World& snapshot);
    void resolve_together(const Rule& resolver, const World& snapshot);

    // stage_runner.cpp
    void gather(std::span<const Input> inputs, bool keeps_old_rows);
    std::span<const SetRecord* const> validate_round();
    void validate();

    // dispatch.cpp
    bool dispatch();
    void call_handler(std::uint32_t position, const PendingEvent& event, const World& snapshot);
    void gather_reactions();
    [[nodiscard]] std::size_t sets_left() const;
    void enforce_cascade_limits(const Rule& handler, Lane& lane);

    // commit.cpp
    void commit();
    void post_mail();

    const Plan& plan_;
    const Options& options_;
    Moment moment_;
    DrawCounts draws_;
    Transaction transaction_;
    Validator validator_;
    Reporter reporter_;
    Proposer proposer_;
    RowChanges row_changes_;
    SetOrder order_;

    std::vector<StageWork> stages_;
    StageWork* work_ = nullptr;
    Lane outside_lane_;  ///< Submitted actions, or a host edit.
    Lane resolver_lane_;
    std::vector<Proposal> proposals_;
    std::vector<SetRecord*>
        concerned_;  ///< The sets behind `proposals_`, which a resolver may sort.
    std::vector<HandlerWork> handlers_;
    Pile<PendingEvent> events_;
    std::vector<PendingEvent> events_for_readers_;
    std::size_t cascade_sets_ = 0;
    bool has_sets_ = false;  ///< In the stage in hand.
};

}  // namespace takt::detail
