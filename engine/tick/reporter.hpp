#pragma once

#include "transaction/validator.hpp"

namespace takt::detail {

/// Writes what happens into a Report. It reuses the strings of earlier entries, so that a steady
/// stream of rejections allocates nothing.
class Reporter {
public:
    explicit Reporter(const StageContext& stage_context) : stage_context_{stage_context} {}

    /// Starts overwriting `report`, which is complete only after `end`.
    void begin(Report& report);
    void begin(TickReport& report, bool timed);
    void end() {
        report_->events.resize(events_);
        trim(rejections_);
        trim(failures_);
        trim(skips_);
    }

    void accepted(std::size_t sets) { report_->accepted_sets += sets; }

    /// Records a rejected set or rewrite. A rejection caused by a throw also counts as a failure.
    void rejected(const Outcome& outcome, const Writer& origin);
    [[nodiscard]] std::size_t rejection_count() const { return rejections_.used; }
    void failed(const Outcome& outcome, Entity entity = {});
    void threw(const Rule& rule, Entity entity, std::string_view detail);
    void skipped(const Rule& system, Code why);
    void skipped_after(const Rule& rule, const Rule& failed_rule);
    void events(std::span<const PendingEvent> events);

    void turn(const Rule& system, Code verdict) {
        SystemTurn& turn = tick_->turns.emplace_back();
        turn.stage = stage_context_.stage->stage.name();
        turn.system = system.name;
        turn.code = verdict;
    }

    [[nodiscard]] bool timed() const { return timed_; }
    void timing(const Timing& timing) { tick_->timings.push_back(timing); }
    std::size_t start_timing(std::string_view name);
    void stop_timing(std::size_t entry);

    /// Writes the outcome of `sets[i]` to `receipts[i]`.
    void write_receipts(std::span<Receipt> receipts, std::span<SetRecord* const> sets) const;

private:
    /// A list being overwritten. Entries from `used` on are left over from an earlier report.
    struct List {
        std::vector<Explanation>* entries = nullptr;
        std::size_t used = 0;
    };

    void trim(const List& list) {
        if (list.entries->data() + list.used != std::to_address(list.entries->end())) {
            set_aside(list);
        }
    }

    void set_aside(const List& list);
    void write_receipt(Receipt& receipt, const SetRecord& set) const;
    void add(List& list, const Outcome& outcome, const Writer& origin);
    void explain(Explanation& entry, const Outcome& outcome, const Writer& origin) const;

    const StageContext& stage_context_;
    Report* report_ = nullptr;
    TickReport* tick_ = nullptr;
    bool timed_ = false;
    std::size_t events_ = 0;  ///< Events past this count are left over from an earlier report.
    List rejections_;
    List failures_;
    List skips_;
    std::vector<Explanation> spare_;
};

}  // namespace takt::detail
