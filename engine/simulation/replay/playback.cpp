#include "simulation/replay/cursor.hpp"
#include "simulation/replay/why.hpp"

namespace takt {
namespace {

std::vector<TickTrace::Occurrence> actions_in(std::span<const detail::Input> inputs,
                                              const std::shared_ptr<const detail::Plan>& plan) {
    std::vector<TickTrace::Occurrence> actions;
    for (const auto& [actor, action] : inputs) {
        const detail::RuleList& rules = plan->of(detail::info_of(action)).translators;
        const detail::Rule& rule =
            rules.empty() ? plan->rules[detail::submitted_id] : *rules.front();
        actions.push_back({{plan->stages.front().stage.name(), 0, "submitted", rule.name,
                            rule.where.file, rule.where.line, actor},
                           Value{action}});
    }
    return actions;
}

/// The report has the traced events in the same order, among those that constraints raised.
std::vector<TickTrace::Occurrence> events_in(const TickReport& report,
                                             std::span<const detail::TracedWrite> traced) {
    const auto is_sent_in_tick = [](const detail::TracedWrite& write) {
        return write.tag == detail::event_tag && write.attribution.stage != "host";
    };
    std::vector<TickTrace::Occurrence> events;
    auto next = std::ranges::find_if(traced, is_sent_in_tick);
    for (const auto& [value, actor] : report.events) {
        const bool is_traced = next != traced.end() && next->after == value;
        events.push_back({is_traced ? author_of(next->attribution) : Author{}, value});
        events.back().actor = actor;
        next = is_traced ? std::find_if(next + 1, traced.end(), is_sent_in_tick) : next;
    }
    return events;
}

}  // namespace

detail::Cursor& detail::cursor_of(const Playback& playback) {
    return *playback.cursor_;
}

Playback::Playback(const Archive& replay, const Schedule& rules, const Options& options)
    : cursor_{std::make_unique<detail::Cursor>(replay, rules, options)} {}

Playback::Playback(const Playback& other)
    : cursor_{std::make_unique<detail::Cursor>(*other.cursor_)} {}

Playback& Playback::operator=(const Playback& other) {
    return this == &other ? *this : *this = Playback{other};
}

Playback::Playback(Playback&& other) noexcept = default;
Playback& Playback::operator=(Playback&& other) noexcept = default;
Playback::~Playback() = default;

const TickReport* Playback::next(const std::function<void()>& on_reload) {
    std::shared_ptr<const detail::Plan> rules;
    const auto notice_reload = [&](detail::Section section, bool is_after) {
        if (section == detail::Section::reload &&
            std::exchange(rules, detail::state_of(sim()).plan) != rules && is_after) {
            on_reload();
        }
    };
    const bool has_run = on_reload ? cursor_->advance(notice_reload) : cursor_->advance();
    return has_run && !has_diverged() ? &detail::state_of(sim()).work().tick_report : nullptr;
}

std::optional<TickTrace> Playback::trace_next(Detail detail) {
    TickTrace result;
    const std::shared_ptr<detail::Trace> trace = cursor_->trace();
    trace->explain(detail == Detail::writes ? std::nullopt : std::optional{detail::Trace::Focus{}});
    const auto note_actions = [&](detail::Section section, bool is_after) {
        if (section == detail::Section::tick && !is_after) {
            result.actions =
                actions_in(cursor_->reader().inputs().actions, detail::state_of(sim()).plan);
        }
    };
    if (!cursor_->advance(note_actions)) {
        return std::nullopt;
    }
    result.report = detail::state_of(sim()).work().tick_report;
    result.rejections = std::move(trace->rejections);
    result.rejections.resize(result.report.rejections.size());
    result.events = detail == Detail::writes ? events_in(result.report, trace->writes)
                                             : decltype(result.events){};
    result.writes.reserve(trace->writes.size());
    auto next = trace->writes.begin();
    for (TickTrace::StageEnd& end : trace->stage_ends) {
        for (; next != trace->writes.begin() + static_cast<std::ptrdiff_t>(end.writes); ++next) {
            if (detail::is_to_a_row(*next)) {
                result.writes.push_back(detail::write_from(std::move(*next), tick()));
            }
        }
        end.writes = result.writes.size();
    }
    result.stages = std::move(trace->stage_ends);
    return result;
}

bool Playback::seek(std::uint64_t tick) {
    return cursor_->seek(tick);
}

std::vector<Write> Playback::rewind(const Address& address) {
    const bool is_at_fault = has_diverged();
    const std::uint64_t until = tick();
    if (until == replay().first_tick()) {
        return {};
    }
    const std::uint64_t start = cursor_->start_for(until - 1);
    cursor_->seek(start);
    std::vector<Write> writes = detail::writes_until(*cursor_, until, address);
    is_at_fault&& tick() == until ? void() : cursor_->require_agreement();
    cursor_->seek(start);
    return writes;
}

const Archive& Playback::replay() const {
    return cursor_->replay();
}

const Simulation& Playback::sim() const {
    return cursor_->sim();
}

bool Playback::has_diverged() const {
    return cursor_->has_diverged();
}

}  // namespace takt
