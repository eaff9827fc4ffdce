#include "cli/output/run_summary.hpp"

#include "cli/output/text_table.hpp"
#include "state/json_object.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <ostream>

namespace takt::detail {

void RunSummary::add(const TickReport& report) {
    // Reasons can name entities, so there is no end to how many there are.
    constexpr std::size_t most_counted = 1000;
    accepted_ += report.accepted_sets;
    rejected_ += report.rejections.size();
    failures_ += report.failures.size();
    for (const Explanation& rejection : report.rejections) {
        if (reasons_.size() < most_counted || reasons_.contains(rejection.reason)) {
            ++reasons_[rejection.reason];
        }
    }
}

void RunSummary::finish(const Model& model, const World& world) {
    model_ = model.name();
    seed_ = world.seed().low;
    ticks_ = world.tick();
    hash_ = hexadecimal(world.hash());
    for (Value& value : model.measure(world)) {
        metrics_.emplace_back(model.metric_names()[metrics_.size()], std::move(value));
    }
}

void RunSummary::print(std::ostream& out) const {
    TextTable table{{"model", model_},
                    {"seed", std::to_string(seed_)},
                    {"ticks", std::to_string(ticks_)},
                    {"accepted", std::to_string(accepted_)},
                    {"rejected", std::to_string(rejected_)}};
    std::vector<std::pair<std::string, std::uint64_t>> reasons{reasons_.begin(), reasons_.end()};
    std::ranges::stable_sort(reasons, std::greater{}, &decltype(reasons)::value_type::second);
    reasons.resize(std::min<std::size_t>(reasons.size(), 5));
    std::uint64_t unlisted = rejected_;
    for (const auto& [reason, count] : reasons) {
        table.push_back({"", fmt::format("  {} x {}", count, reason)});
        unlisted -= count;
    }
    if (unlisted != 0) {
        table.push_back({"", fmt::format("  {} for other reasons", unlisted)});
    }
    table.push_back({"failures", std::to_string(failures_)});
    table.push_back({"hash", hash_});
    if (!metrics_.empty()) {
        table.emplace_back();
    }
    for (const auto& [name, value] : metrics_) {
        table.push_back({name, to_string(value)});
    }
    print_table(out, table);
}

void RunSummary::print_json(std::ostream& out) const {
    JsonObject metrics;
    for (const auto& [name, value] : metrics_) {
        metrics.add(name, value);
    }
    JsonObject summary;
    summary.add("model", model_).add("seed", seed_).add("ticks", ticks_).add("hash", hash_);
    summary.add("accepted", accepted_).add("rejected", rejected_).add("failures", failures_);
    out << summary.add_json("metrics", metrics.text()).text() << '\n';
}

}  // namespace takt::detail
