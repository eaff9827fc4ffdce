#pragma once

#include <takt/experiment.hpp>

#include <boost/container/flat_map.hpp>

namespace takt::frontend {

/// Counts rejections by reason. Reasons that differ only in entity ids are merged, with `#N` for
/// each id. Reasons can also hold names and keys, so the number of distinct ones is capped.
class ReasonCounts {
public:
    /// The tick and the rule are kept only the first time that a reason is given. Returns
    /// the reason's count so far.
    std::uint64_t add(const std::string& reason, std::uint64_t count, std::uint64_t tick = 0,
                      const std::string& rule = {});

    /// Returns up to `most` reasons, the most frequent first.
    [[nodiscard]] std::vector<RejectionCount> top(std::size_t most) const;

private:
    boost::container::flat_map<std::string, RejectionCount> counts_;
};

/// Adds up the reports of a run.
struct RunSummary : RunResult {
    void add(const TickReport& report);

    /// Returns a world's metrics. A metric that throws counts as a failure, and its value is empty.
    std::vector<Value> measure(const Model& ran, const World& world);

    /// Measures the final world.
    void finish(const Model& ran, const World& world);

    ReasonCounts reason_counts;

    /// A callback for the first failure of each metric.
    std::function<void(const std::string&)> log;

private:
    /// The last tick at which each metric failed, by name.
    boost::container::flat_map<std::string, std::uint64_t> failed_metrics_;
};

}  // namespace takt::frontend
