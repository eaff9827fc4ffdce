// Phase 7, commit: the staged state is already in place, so what is left is to post changes and
// mail.

#include "schedule/backlogs.hpp"
#include "schedule/mail.hpp"
#include "schedule/stage_runner.hpp"
#include "schedule/stopwatch.hpp"
#include "transaction/trace.hpp"

namespace takt::detail {

void StageRunner::commit() {
    const Stopwatch stopwatch{reporter_, "commit"};
    const std::vector<SystemPlan>& systems = moment_.stage->systems;
    if (moment_.trace != nullptr) {
        moment_.trace->committing(moment_, transaction_);
    }
    if (!plan_.watched.empty()) {
        transaction_.drop_snapshot();
        for (std::size_t position = 0; position != systems.size(); ++position) {
            if (systems[position].filtered && work_->systems[position].ran()) {
                clear_backlog(transaction_.edit(), systems[position]);
            }
        }
        post_changes(transaction_, plan_, row_changes_);
    }
    transaction_.commit();
    if (moment_.stage->has_mail || !events_for_readers_.empty()) {
        post_mail();
    }
    if (std::exchange(has_sets_, false)) {
        validator_.commit();
        resolver_lane_.reset(0);
    }
}

void StageRunner::post_mail() {
    const std::vector<SystemPlan>& systems = moment_.stage->systems;
    for (std::size_t position = 0; position != systems.size(); ++position) {
        const Rule& rule = *systems[position].rule;
        const SystemWork& work = work_->systems[position];
        if (work.ran() && !rule.events.empty()) {
            mark_events_seen(transaction_.edit(), rule);
        }
        if (work.ran() && rule.reads_receipts) {
            store_receipts(transaction_.edit(), plan_, systems[position], work);
        }
    }
    for (const PendingEvent& event : events_for_readers_) {
        for (const Rule* reader : plan_.of(info_of(event.value)).readers) {
            deliver(transaction_.edit(), *reader, event.value);
        }
    }
    events_for_readers_.clear();
}

}  // namespace takt::detail
