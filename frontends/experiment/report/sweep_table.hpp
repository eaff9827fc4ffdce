#pragma once

#include "experiment/output/run_summary.hpp"
#include "experiment/report/html.hpp"

#include <takt/platform.hpp>

#include <map>
#include <set>

namespace takt::frontend {

/// A running mean and variance, computed by Welford's method.
class Sample {
public:
    /// Ignores NaN.
    void add(double value);

    [[nodiscard]] std::uint64_t size() const { return size_; }

    /// NaN for an empty sample.
    [[nodiscard]] double mean() const;

    /// Returns half the mean's 95% confidence interval, by Student's t. Needs at least two values.
    [[nodiscard]] std::optional<double> margin() const;

private:
    std::uint64_t size_ = 0;
    double mean_ = 0;
    double squares_ = 0;
};

/// The rows of a sweep's files, aggregated for each point of the sweep grid.
struct SweepTable {
    /// Also accepts files resaved by a spreadsheet. Throws `Error` with the location of any fault.
    SweepTable(const std::vector<Model>& models, const std::vector<platform::File>& files);

    struct Parameter {
        std::string name;
        std::vector<std::string> values{};  ///< Numbers ascend. Others are as they first appear.
        std::vector<double> numbers{};      ///< `values` as numbers, or NaN if not numeric.
        bool has_text = false;

        [[nodiscard]] bool is_numeric() const { return !has_text; }
    };

    struct Point {
        std::uint64_t runs = 0;  ///< Excludes the runs that failed.
        std::uint64_t failed = 0;
        std::vector<Sample> metrics{};
    };

    static constexpr std::size_t max_points_shown = 5000;

    /// Returns how many points a full grid of the parameters' values has.
    [[nodiscard]] double combinations() const;

    /// A sampled design has far fewer points than its values make combinations.
    [[nodiscard]] bool is_grid() const {
        return combinations() <= 2 * static_cast<double>(points.size());
    }

    std::string model;
    std::vector<Parameter> parameters;
    std::vector<std::string> metrics;

    /// Keyed by the index of each parameter's value.
    std::map<std::vector<std::size_t>, Point> points;

    std::set<std::uint64_t> seeds;
    std::set<std::uint64_t> ticks;  ///< The lengths of the runs that did not fail.
    std::uint64_t runs = 0;
    std::uint64_t failed = 0;
    std::uint64_t cut_off = 0;
    TableCells first_failures;  ///< Seed, parameters and error.
    bool has_rejections = false;
    std::uint64_t rejected = 0;
    std::optional<std::uint64_t> accepted;
    ReasonCounts reasons;

private:
    void sort_values();
};

}  // namespace takt::frontend
