// The commit phase. The staged state is already in the world. Commit hands changed rows to change
// filters, discards the undo log, and then delivers events and receipts to their readers.

#include "tick/backlogs.hpp"
#include "tick/mail.hpp"
#include "tick/stage_runner.hpp"
#include "tick/stopwatch.hpp"
#include "transaction/trace.hpp"

namespace takt::detail {

void StageRunner::commit() {
    const Stopwatch stopwatch{reporter_, "commit"};
    const std::vector<SystemPlan>& systems = stage_context_.stage->systems;
    if (stage_context_.trace != nullptr) {
        stage_context_.trace->committing(stage_context_, transaction_);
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
    if (stage_context_.stage->has_mail || !events_for_readers_.empty()) {
        fill_mailboxes();
    }
    if (std::exchange(has_sets_, false)) {
        validator_.commit();
        resolver_buffer_.reset(0);
    }
    if (stage_context_.trace != nullptr) {
        stage_context_.trace->committed(stage_context_, transaction_.world());
    }
}

void StageRunner::fill_mailboxes() {
    const std::vector<SystemPlan>& systems = stage_context_.stage->systems;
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
