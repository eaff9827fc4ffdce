#pragma once

#include "experiment/output/observations.hpp"
#include "experiment/sweep/grid.hpp"

#include <mutex>

namespace takt::frontend {

/// A file of metrics, of a panel or of events, with the rows of all runs.
struct Series {
    std::string path;
    std::string option;
    std::string header;
};

/// Everything that one process needs to do any run of a sweep.
class Experiment {
public:
    Experiment(Model model, const SweepOptions& asked);

    [[nodiscard]] const Model& model() const { return model_; }
    [[nodiscard]] const SweepGrid& grid() const { return grid_; }
    [[nodiscard]] const std::vector<Series>& series() const { return series_; }
    [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

    /// A digest of everything that a run depends on, except its seed and parameters.
    [[nodiscard]] const std::string& name() const { return name_; }

    /// A digest of everything that a run depends on. It is the first cell of its rows in a series.
    [[nodiscard]] std::string name_of(std::uint64_t run) const;

    /// Returns the run's row and then its lines for each series, or nothing if `goes_on` stops it.
    [[nodiscard]] std::vector<std::string> results_of(std::uint64_t run,
                                                      const std::function<bool()>& goes_on) const;

private:
    [[nodiscard]] Simulation set_up(Seed seed, ValueView parameters) const;
    std::vector<std::string> populate(Simulation& sim) const;
    [[nodiscard]] RunLabel label_of(std::uint64_t run) const;
    [[nodiscard]] std::string text_of_options() const;
    void check_start();

    Model model_;
    RunOptions each_run_;
    mutable std::mutex mutex_;
    Simulation start_;
    SweepGrid grid_;
    std::vector<Series> series_;
    std::vector<std::string> warnings_;
    std::string name_;
};

}  // namespace takt::frontend
