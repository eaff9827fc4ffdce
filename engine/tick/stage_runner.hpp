#pragma once

#include <takt/detail/input.hpp>
#include "tick/proposer.hpp"
#include "transaction/row_changes.hpp"

namespace takt::detail {

/// Runs one world through a stage. Most phases are defined in a file named after them.
/// Invariant: between stages it holds nothing that could affect a result, only memory to reuse.
class StageRunner {
public:
    StageRunner(const Plan& plan, World& world, const Options& options);

    /// Stages and edits overwrite `report` from now on, until `end_report`.
    void report_to(Report& report) { reporter_.begin(report); }
    void report_to(TickReport& report) { reporter_.begin(report, options_.timed); }
    void end_report() { reporter_.end(); }

    /// Call this when the world has been replaced, to drop cached lookups into the old world.
    void rebind() {
        stage_context_.seed = transaction_.staged().seed;
        validator_.rebind();
    }

    /// Pass null to stop tracing.
    void trace_to(Trace* trace) { stage_context_.trace = trace; }
    void note_births_in(std::vector<Birth>* births) { stage_context_.births = births; }

    /// Runs one stage, and writes the receipt for `inputs[i]` to `receipts[i]`.
    void run(const StagePlan& stage, Duration elapsed, std::span<const Input> inputs,
             std::span<Receipt> receipts) {
        if (!stage.idle || !inputs.empty()) {
            run_phases(stage, elapsed, inputs, receipts);
        }
    }

    /// Returns whether a stage would accept one action. Runs the first round, then rolls it back.
    bool would_accept(const StagePlan& stage, const Input& input);

    /// Opens the set of a host edit, which takes effect in `run_edit`. `number` distinguishes its
    /// provisional handles from those of other edits.
    UpdateSet open_edit(std::uint64_t number);
    [[nodiscard]] const SetRecord& open_set() const { return *outside_buffer_.sets.front(); }
    void run_edit(Receipt& receipt);

private:
    struct HandlerWork {
        ProposalBuffer buffer;
        bool has_events = false;
        const Rule* failed = nullptr;  ///< This handler if it threw, or else a failed predecessor.
        Thrown thrown;
    };

    void run_phases(const StagePlan& stage, Duration elapsed, std::span<const Input> inputs,
                    std::span<Receipt> receipts);
    void begin(const StagePlan& stage, Duration elapsed);
    void run_rounds(std::span<Receipt> receipts);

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
    void collect_handler_sets();
    [[nodiscard]] std::size_t sets_left() const;
    void enforce_cascade_limits(const Rule& handler, ProposalBuffer& buffer);

    // commit.cpp
    void commit();
    void fill_mailboxes();

    const Plan& plan_;
    const Options& options_;
    StageContext stage_context_;
    DrawCounts draws_;
    Transaction transaction_;
    Validator validator_;
    Reporter reporter_;
    Proposer proposer_;
    RowChanges row_changes_;
    SetOrder order_;

    std::vector<StageWork> stages_;
    StageWork* work_ = nullptr;
    ProposalBuffer outside_buffer_;  ///< Holds submitted actions, or a host edit.
    ProposalBuffer resolver_buffer_;
    std::vector<Proposal> proposals_;
    std::vector<SetRecord*>
        proposal_sets_;  ///< The sets behind `proposals_`, which a resolver may sort.
    std::vector<HandlerWork> handlers_;
    PodVector<PendingEvent> events_;
    std::vector<PendingEvent> events_for_readers_;
    std::size_t cascade_sets_ = 0;
    bool has_sets_ = false;  ///< The current stage has validated some sets.
};

}  // namespace takt::detail
