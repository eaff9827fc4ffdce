#pragma once

#include "cli/model_shelf.hpp"
#include "cli/output/run_summary.hpp"
#include "cli/output/text_table.hpp"
#include "files/descriptor.hpp"

#include <map>

namespace takt::detail {

/// A mean and its spread, gathered one value at a time by Welford's method.
class Sample {
public:
    void add(double value);

    [[nodiscard]] std::uint64_t size() const { return size_; }

    /// NaN for an empty sample.
    [[nodiscard]] double mean() const;

    /// Half the 95% confidence interval of the mean, by Student's t. One value has none.
    [[nodiscard]] std::optional<double> margin() const;

private:
    std::uint64_t size_ = 0;
    double mean_ = 0;
    double squares_ = 0;
};

/// The rows of a sweep's files, summed up for each point of its grid.
struct SweepTable {
    /// Takes the files as spreadsheets save them. Throws `Error` with the place of any fault.
    SweepTable(const ModelShelf& models, const std::vector<Descriptor>& files);

    struct Parameter {
        std::string name;
        std::vector<std::string> values{};  ///< As they first appear.
        std::vector<double> numbers{};      ///< The same, NaN where one is not a number.
    };

    struct Point {
        std::uint64_t runs = 0;  ///< Less those that failed.
        std::vector<Sample> metrics{};
    };

    std::string model;
    std::vector<Parameter> parameters;
    std::vector<std::string> metrics;

    /// By the position of each parameter's value.
    std::map<std::vector<std::size_t>, Point> points;

    std::uint64_t runs = 0;
    std::uint64_t failed = 0;
    std::uint64_t cut_off = 0;
    TextTable first_failures;  ///< Seed, parameters and error.
    bool has_rejections = false;
    std::uint64_t rejected = 0;
    ReasonCounts reasons;
};

}  // namespace takt::detail
