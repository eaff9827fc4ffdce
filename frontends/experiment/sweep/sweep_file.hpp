#pragma once

#include "experiment/sweep/experiment.hpp"
#include "experiment/sweep/growing_file.hpp"

namespace takt::frontend {

/// A sweep's CSV file, with one row for each run, while it is being written.
class SweepFile {
public:
    /// Opens the file, and keeps the rows that belong to this experiment and its grid. If it holds
    /// anything else, the whole file is first backed up.
    SweepFile(std::string path, const Experiment& experiment);

    /// Says where the old contents were backed up. Empty if that was not needed.
    [[nodiscard]] const std::string& warning() const { return warning_; }

    /// Returns whether a run is done. A run that failed in an earlier sweep is not.
    [[nodiscard]] bool has(std::uint64_t run) const {
        return !rows_[grid_.first_like(run)].empty();
    }

    void add(std::uint64_t run, std::string row);
    void forget(std::uint64_t run) { rows_[run].clear(); }

    /// Writes the rows in order, and repeats those of a repeated point.
    void rewrite();

private:
    [[nodiscard]] bool keep_rows(std::string_view text, const std::string& experiment);

    const SweepGrid& grid_;
    GrowingFile out_;
    std::string header_;
    std::string warning_;
    std::vector<std::string> rows_;
};

}  // namespace takt::frontend
