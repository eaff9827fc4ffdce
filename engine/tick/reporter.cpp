#include "tick/reporter.hpp"

#include <takt/text.hpp>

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

/// Assigns `with` to `text`, with a fast path for when their lengths are equal.
[[gnu::always_inline]] inline void refill(std::string& text, std::string_view with) {
    if (text.size() != with.size()) {
        text.clear();
        text.append(with);
    } else if (with.size() > 16) {
        with.copy(text.data(), with.size());
    } else if (!with.empty()) {
        copy_few(text.data(), with.data(), with.size());
    }
}

/// Assigns `with` to `value`, with a fast path for when their types are equal.
[[gnu::always_inline]] inline void refill(Value& value, ValueView with) {
    if (value && with && &info_of(value) == &info_of(with)) {
        assign(info_of(value), const_cast<void*>(value.data()), with.data());
    } else if (value || with) {
        value = Value{with};
    }
}

}  // namespace

void Reporter::begin(Report& report) {
    report_ = &report;
    timed_ = false;
    report.accepted_sets = 0;
    events_ = 0;
    rejections_ = {&report.rejections};
    failures_ = {&report.failures};
    skips_ = {&report.skips};
}

void Reporter::set_aside(const List& list) {
    for (; list.entries->size() != list.used; list.entries->pop_back()) {
        spare_.push_back(std::move(list.entries->back()));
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
    timing(
        {stage_context_.stage->stage.name(), name, false, 0, std::chrono::steady_clock::now(), {}});
    return tick_->timings.size() - 1;
}

void Reporter::stop_timing(std::size_t entry) {
    tick_->timings[entry].length = std::chrono::steady_clock::now() - tick_->timings[entry].start;
}

void Reporter::explain(Explanation& entry, const Outcome& outcome, const Writer& origin) const {
    const Rule& rule = stage_context_.plan->rules[outcome.rule];
    entry.code = outcome.code;
    entry.where = rule.where;
    refill(entry.reason, outcome.reason);
    refill(entry.rule, rule.name);
    refill(entry.detail, outcome.detail);
    refill(entry.stage, stage_context_.stage->stage.name());
    refill(entry.origin, stage_context_.plan->rules[origin.origin].name);
    entry.actor = origin.actor;
}

void Reporter::add(List& list, const Outcome& outcome, const Writer& origin) {
    if (list.used == list.entries->size()) {
        if (spare_.empty()) {
            list.entries->emplace_back();
        } else {
            list.entries->push_back(std::move(spare_.back()));
            spare_.pop_back();
        }
    }
    explain((*list.entries)[list.used++], outcome, origin);
}

void Reporter::rejected(const Outcome& outcome, const Writer& origin) {
    add(rejections_, outcome, origin);
    if (outcome.code == Code::threw) {
        add(failures_, outcome, origin);
    }
}

void Reporter::failed(const Outcome& outcome, Entity entity) {
    add(failures_, outcome, {outcome.rule, entity});
}

void Reporter::threw(const Rule& rule, Entity entity, std::string_view detail) {
    failed({Code::threw, rule.id, threw_reason(rule), detail}, entity);
}

void Reporter::skipped(const Rule& system, Code why) {
    add(skips_, {why, system.id, reason_to_skip(why)}, {system.id, {}});
}

void Reporter::skipped_after(const Rule& rule, const Rule& failed_rule) {
    const std::string reason = "it runs after " + label_of(failed_rule) + ", which failed";
    add(skips_, {Code::dependency_failed, rule.id, reason}, {rule.id, {}});
}

void Reporter::events(std::span<const PendingEvent> events) {
    std::vector<Event>& list = report_->events;
    if (list.size() < events_ + events.size()) {
        list.resize(events_ + events.size());
    }
    Event* next = list.data() + events_;
    for (const PendingEvent& event : events) {
        refill(next->value, event.value);
        next++->actor = event.actor;
    }
    events_ += events.size();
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
        // Usually the old and new receipts are both plain acceptances, so only the actor changes.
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
        refill(receipt.result, set.outcome->result);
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
    text += " [" + to_string(explanation.code) + "; rule " + in_quotes(explanation.rule);
    if (explanation.where.line != 0) {
        text += std::string{" at "} + explanation.where.file + ':' +
                std::to_string(explanation.where.line);
    }
    text += "; stage " + explanation.stage;
    if (explanation.actor) {
        text += "; entity " + to_string(explanation.actor);
    }
    return escape_controls(text) + ']';
}

}  // namespace takt
