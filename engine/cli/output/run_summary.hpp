#pragma once

#include <takt/model.hpp>

#include <boost/container/flat_map.hpp>

namespace takt::detail {

/// Adds up the reports of a run, and prints the result for people or as JSON.
class RunSummary {
public:
    void add(const TickReport& report);

    /// Measures the final world.
    void finish(const Model& model, const World& world);

    [[nodiscard]] bool has_failures() const { return failures_ != 0; }

    void print(std::ostream& out) const;
    void print_json(std::ostream& out) const;

private:
    std::string model_;
    std::uint64_t seed_ = 0;
    std::uint64_t ticks_ = 0;
    std::uint64_t accepted_ = 0;
    std::uint64_t rejected_ = 0;
    std::uint64_t failures_ = 0;
    std::string hash_;
    boost::container::flat_map<std::string, std::uint64_t> reasons_;
    std::vector<std::pair<std::string, Value>> metrics_;
};

}  // namespace takt::detail
