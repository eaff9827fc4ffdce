#pragma once

#include <takt/model.hpp>

#include <boost/container/flat_map.hpp>

namespace takt::detail {

/// How often each reason was given. Those that differ only in the ids of entities are one, with
/// `#N` for each id. They can hold names and keys too, so only so many are told apart.
class ReasonCounts {
public:
    using Entry = std::pair<std::string, std::uint64_t>;

    /// Gives the reason as it is counted if this is its first time, and else null.
    const std::string* add(const std::string& reason, std::uint64_t count = 1);

    /// The commonest first.
    [[nodiscard]] std::vector<Entry> top(std::size_t most) const;

private:
    boost::container::flat_map<std::string, std::uint64_t> counts_;
};

/// Adds up the reports of a run, and prints the result for people or as JSON.
struct RunSummary {
    void add(const TickReport& report);

    /// The metrics of a world. One that throws is a failure, and has an empty value.
    std::vector<Value> measure(const Model& ran, const World& world);

    /// Measures the final world.
    void finish(const Model& ran, const World& world);

    void print(std::ostream& out) const;
    void print_json(std::ostream& out) const;

    std::string model;
    std::uint64_t seed = 0;
    std::uint64_t ticks = 0;
    std::uint64_t accepted = 0;
    std::uint64_t rejected = 0;
    std::uint64_t failures = 0;
    std::optional<std::uint64_t> bad_rows;  ///< Counted only if they are skipped.
    std::string first_failure;
    std::string hash;
    ReasonCounts reasons;
    std::vector<std::pair<std::string, Value>> metrics;

    /// Is told of the first failure of each metric.
    std::function<void(const std::string&)> log;

private:
    /// By reason, the rule that first gave it, and when.
    boost::container::flat_map<std::string, std::string> first_given_;

    /// By name, the last tick at which each has failed.
    boost::container::flat_map<std::string, std::uint64_t> failed_metrics_;
};

}  // namespace takt::detail
