#include "cli/output/run_summary.hpp"

#include "cli/output/text_table.hpp"
#include "state/json_object.hpp"
#include "text/words.hpp"
#include "transaction/exception_text.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <ostream>

namespace takt::detail {
namespace {

/// With `#N` for each id such as `#106` or `#106.6`.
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

const std::string* ReasonCounts::add(const std::string& reason, std::uint64_t count) {
    constexpr std::size_t most_counted = 1000;
    const std::string masked = reason.find('#') == std::string::npos ? "" : without_ids(reason);
    const std::string& key = masked.empty() ? reason : masked;
    if (const auto known = counts_.find(key); known != counts_.end()) {
        known->second += count;
        return nullptr;
    }
    return counts_.size() < most_counted ? &counts_.emplace(key, count).first->first : nullptr;
}

std::vector<ReasonCounts::Entry> ReasonCounts::top(std::size_t most) const {
    std::vector<Entry> entries{counts_.begin(), counts_.end()};
    std::ranges::stable_sort(entries, std::greater{}, &Entry::second);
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
        if (const std::string* fresh = reasons.add(rejection.reason)) {
            first_given_[*fresh] =
                fmt::format("first in tick {}, by {}", report.tick, in_quotes(rejection.rule));
        }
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
    hash = hexadecimal(world.hash());
    for (Value& value : measure(ran, world)) {
        metrics.emplace_back(ran.metric_names()[metrics.size()], std::move(value));
    }
}

void RunSummary::print(std::ostream& out) const {
    TextTable table{{"model", model},
                    {"seed", std::to_string(seed)},
                    {"ticks", std::to_string(ticks)},
                    {"accepted", std::to_string(accepted)},
                    {"rejected", std::to_string(rejected)}};
    std::uint64_t unlisted = rejected;
    for (const auto& [reason, count] : reasons.top(5)) {
        table.push_back(
            {"", fmt::format("  {} x {} ({})", count, reason, first_given_.at(reason))});
        unlisted -= count;
    }
    if (unlisted != 0) {
        table.push_back({"", fmt::format("  {} for other reasons", unlisted)});
    }
    if (bad_rows) {
        table.push_back({"bad rows", std::to_string(*bad_rows)});
    }
    table.push_back({"failures", std::to_string(failures)});
    table.push_back({"hash", hash});
    if (!metrics.empty()) {
        table.emplace_back();
    }
    for (const auto& [name, value] : metrics) {
        table.push_back({name, value ? to_string(value) : "failed"});
    }
    print_table(out, table);
}

void RunSummary::print_json(std::ostream& out) const {
    JsonObject measured;
    for (const auto& [name, value] : metrics) {
        measured.add_json(name, value ? to_json(value) : "null");
    }
    JsonObject summary;
    summary.add("model", model).add("seed", seed).add("ticks", ticks).add("hash", hash);
    summary.add("accepted", accepted).add("rejected", rejected).add("failures", failures);
    if (bad_rows) {
        summary.add("bad_rows", *bad_rows);
    }
    out << summary.add_json("metrics", measured.text()).text() << '\n';
}

}  // namespace takt::detail
