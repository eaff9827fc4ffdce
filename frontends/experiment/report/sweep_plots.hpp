#pragma once

#include "experiment/report/plot.hpp"
#include "experiment/report/sweep_table.hpp"

namespace takt::frontend {

/// Assigns a sweep's varied parameters to plots. In a grid, the one with the most values (numeric
/// ones first) is the x axis. The next with few enough values has a line for each value; failing
/// that, the next is the y axis of a heat map. Each combination of the rest has a plot of its own.
/// A sampled design has a scatter plot for each parameter.
class SweepPlots {
public:
    explicit SweepPlots(const SweepTable& sweep);

    [[nodiscard]] const std::vector<std::size_t>& varied() const { return varied_; }

    /// Returns short labels that tell a parameter's values apart.
    [[nodiscard]] const std::vector<std::string>& labels_of(std::size_t parameter) const {
        return labels_[parameter];
    }

    /// `title` is the metric's name and unit.
    [[nodiscard]] std::vector<Plot> of(std::size_t metric, const std::string& title) const;

private:
    using Position = std::vector<std::size_t>;

    [[nodiscard]] std::size_t count_of(std::size_t parameter) const;
    [[nodiscard]] std::string setting(std::size_t parameter, std::size_t value) const;
    [[nodiscard]] Plot::Axis axis_of(std::optional<std::size_t> parameter,
                                     bool as_categories = false) const;
    [[nodiscard]] double coordinate(std::size_t parameter, std::size_t value) const;
    [[nodiscard]] Plot panel(std::size_t metric, const std::string& title, Position at) const;
    [[nodiscard]] Plot scatter(std::size_t metric, const std::string& title,
                               std::size_t parameter) const;

    const SweepTable& sweep_;
    std::vector<std::vector<std::string>> labels_;
    std::vector<std::size_t> varied_;
    std::optional<std::size_t> along_;
    std::optional<std::size_t> across_;
    std::vector<std::size_t> rest_;
};

}  // namespace takt::frontend
