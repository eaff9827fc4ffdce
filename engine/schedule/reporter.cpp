#include "schedule/reporter.hpp"

#include "text/words.hpp"
#include "transaction/exception_text.hpp"

#include <ostream>

namespace takt {
namespace detail {
namespace {

std::string_view reason_to_skip(Code why) {
    switch (why) {
        case Code::disabled:
            return "the system is disabled";
        case Code::not_due:
            return "the system is not due";
        case Code::condition_false:
            return "its run condition is false";
        case Code::no_match:
            return "no entity matches its query";
        case Code::no_change:
            return "its change filter has nothing new";
        default:
            return "it has no tasks";
    }
}

}  // namespace

void Reporter::begin(Report& report) {
    report_ = &report;
    timed_ = false;
    report.accepted_sets = 0;
    report.events.clear();
    for (std::vector<Explanation>* list : {&report.skips, &report.failures, &report.rejections}) {
        for (; !list->empty(); list->pop_back()) {
            spare_.push_back(std::move(list->back()));
        }
    }
}

void Reporter::begin(TickReport& report, bool timed) {
    begin(report);
    tick_ = &report;
    timed_ = timed;
    report.turns.clear();
    report.timings.clear();
}

std::size_t Reporter::start_timing(std::string_view name) {
    timing({moment_.stage->stage.name(), name, false, 0, std::chrono::steady_clock::now(), {}});
    return tick_->timings.size() - 1;
}

void Reporter::stop_timing(std::size_t entry) {
    tick_->timings[entry].length = std::chrono::steady_clock::now() - tick_->timings[entry].start;
}

void Reporter::explain(Explanation& entry, const Outcome& outcome, Writer origin) const {
    const Rule& rule = moment_.plan->rules[outcome.rule];
    entry.code = outcome.code;
    entry.reason = outcome.reason;
    entry.rule = rule.name;
    entry.where = rule.where;
    entry.detail = outcome.detail;
    entry.stage = moment_.stage->stage.name();
    entry.origin = moment_.plan->rules[origin.origin].name;
    entry.actor = origin.actor;
}

void Reporter::add(std::vector<Explanation>& list, const Outcome& outcome, Writer origin) {
    if (spare_.empty()) {
        list.emplace_back();
    } else {
        list.push_back(std::move(spare_.back()));
        spare_.pop_back();
    }
    explain(list.back(), outcome, origin);
}

void Reporter::rejected(const Outcome& outcome, Writer origin) {
    add(report_->rejections, outcome, origin);
    if (outcome.code == Code::threw) {
        add(report_->failures, outcome, origin);
    }
}

void Reporter::failed(const Outcome& outcome, Entity entity) {
    add(report_->failures, outcome, {outcome.rule, entity});
}

void Reporter::threw(const Rule& rule, Entity entity, std::string_view detail) {
    failed({Code::threw, rule.id, threw_reason(rule), detail}, entity);
}

void Reporter::skipped(const Rule& system, Code why) {
    add(report_->skips, {why, system.id, reason_to_skip(why)}, {system.id, {}});
}

void Reporter::skipped_after(const Rule& rule, const Rule& failed_rule) {
    const std::string reason = "it runs after " + label_of(failed_rule) + ", which failed";
    add(report_->skips, {Code::dependency_failed, rule.id, reason}, {rule.id, {}});
}

void Reporter::event(const PendingEvent& event) {
    report_->events.push_back({Value{event.value}, event.actor});
}

void Reporter::write_receipts(std::span<Receipt> receipts, std::span<SetRecord* const> sets) const {
    constexpr std::size_t lookahead = 16;
    for (std::size_t i = 0; i != receipts.size(); ++i) {
        if (i + lookahead < receipts.size()) {
            __builtin_prefetch(&receipts[i + lookahead].actor);
            __builtin_prefetch(&receipts[i + lookahead].result);
        }
        Receipt& receipt = receipts[i];
        const SetRecord& set = *sets[i];
        // Most have nothing to say, and take the place of one that had not either.
        if (set.outcome == nullptr && receipt.accepted && receipt.spawned.empty() &&
            !receipt.result) {
            receipt.actor = set.actor;
        } else {
            write_receipt(receipt, set);
        }
    }
}

void Reporter::write_receipt(Receipt& receipt, const SetRecord& set) const {
    const bool explained_before = receipt.code != Code::none;
    receipt.accepted = !set.rejected();
    if (set.rejected()) {
        explain(receipt, *set.outcome, {set.origin, set.actor});
    } else if (explained_before) {
        receipt.code = Code::none;
        receipt.where = {};
        for (std::string* text :
             {&receipt.reason, &receipt.rule, &receipt.detail, &receipt.stage, &receipt.origin}) {
            text->clear();
        }
    }
    receipt.actor = set.actor;
    receipt.spawned.clear();
    if (set.outcome != nullptr) {
        receipt.result = Value{set.outcome->result};
        receipt.spawned.assign(set.outcome->spawned.begin(), set.outcome->spawned.end());
    } else if (receipt.result) {
        receipt.result = {};
    }
}

}  // namespace detail

std::string to_string(Code code) {
    return to_string(ValueView::of(code));
}

std::ostream& operator<<(std::ostream& out, Code code) {
    return out << to_string(code);
}

std::string to_string(const Explanation& explanation) {
    std::string text = explanation.reason;
    if (!explanation.detail.empty()) {
        text += ": " + explanation.detail;
    }
    text += " [" + to_string(explanation.code) + "; rule " + detail::in_quotes(explanation.rule);
    if (explanation.where.line != 0) {
        text += std::string{" at "} + explanation.where.file + ':' +
                std::to_string(explanation.where.line);
    }
    text += "; stage " + explanation.stage;
    if (explanation.actor) {
        text += "; entity " + to_string(explanation.actor);
    }
    return text + ']';
}

}  // namespace takt
