#include "experiment/output/run_summary.hpp"

#include <takt/text.hpp>

#include <algorithm>

namespace takt::frontend {
namespace {

/// Replaces each entity id, such as `#106` or `#106.6`, with `#N`.
std::string without_ids(std::string_view reason) {
    const auto skip_number_after = [&](char sign) {
        const std::size_t end = std::min(reason.find_first_not_of("0123456789", 1), reason.size());
        const bool found = reason.starts_with(sign) && end > 1;
        reason.remove_prefix(found ? end : 0);
        return found;
    };
    std::string masked;
    while (!reason.empty()) {
        if (skip_number_after('#')) {
            skip_number_after('.');
            masked += "#N";
        } else {
            masked += reason.front();
            reason.remove_prefix(1);
        }
    }
    return masked;
}

}  // namespace

std::uint64_t ReasonCounts::add(const std::string& reason, std::uint64_t count, std::uint64_t tick,
                                const std::string& rule) {
    constexpr std::size_t most_counted = 1000;
    const std::string masked = reason.find('#') == std::string::npos ? "" : without_ids(reason);
    const std::string& key = masked.empty() ? reason : masked;
    if (const auto known = counts_.find(key); known != counts_.end()) {
        return known->second.count += count;
    }
    if (counts_.size() < most_counted) {
        counts_.emplace(key, RejectionCount{key, count, tick, rule});
    }
    return count;
}

std::vector<RejectionCount> ReasonCounts::top(std::size_t most) const {
    std::vector<RejectionCount> entries;
    for (const auto& [reason, entry] : counts_) {
        entries.push_back(entry);
    }
    std::ranges::stable_sort(entries, std::greater{}, &RejectionCount::count);
    entries.resize(std::min(entries.size(), most));
    return entries;
}

void RunSummary::add(const TickReport& report) {
    if (failures == 0 && !report.failures.empty()) {
        first_failure =
            "tick " + std::to_string(report.tick) + ": " + to_string(report.failures[0]);
    }
    accepted += report.accepted_sets;
    rejected += report.rejections.size();
    failures += report.failures.size();
    for (const Explanation& rejection : report.rejections) {
        reason_counts.add(rejection.reason, 1, report.tick, rejection.rule);
    }
}

std::vector<Value> RunSummary::measure(const Model& ran, const World& world) {
    std::vector<Value> values(ran.metric_names().size());
    for (std::size_t i = 0; i != values.size(); ++i) {
        try {
            values[i] = ran.measure(world, i);
        } catch (...) {
            const std::string& name = ran.metric_names()[i];
            const std::string prefix = "metric " + in_quotes(name) + ": ";
            const std::string cause = exception_text();
            const std::string message = "tick " + std::to_string(world.tick()) + ": " +
                                        (cause.starts_with(prefix) ? cause : prefix + cause);
            const auto [last, is_first] = failed_metrics_.emplace(name, world.tick());
            if (is_first && log) {
                log(message);
            }
            first_failure = failures == 0 ? message : first_failure;
            failures +=
                is_first || std::exchange(last->second, world.tick()) != world.tick() ? 1U : 0U;
        }
    }
    return values;
}

void RunSummary::finish(const Model& ran, const World& world) {
    model = ran.name();
    seed = world.seed().low;
    ticks = world.tick();
    hash = world.hash();
    reasons = reason_counts.top(SIZE_MAX);
    for (Value& value : measure(ran, world)) {
        metrics.emplace_back(ran.metric_names()[metrics.size()], std::move(value));
    }
}

}  // namespace takt::frontend
