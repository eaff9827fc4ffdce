#pragma once

#include "experiment/sweep/grid.hpp"

#include <takt/platform.hpp>

namespace takt::frontend {

/// A sweep's CSV file while it is being written. Rows are appended as runs finish, and sorted at
/// the end.
class SweepFile {
public:
    /// Opens the file, and keeps the rows that belong to this sweep grid and experiment. If it
    /// holds anything else, the whole file is first backed up. Throws `Error`, with nothing
    /// changed, if another process is writing it.
    SweepFile(std::string path, std::string header, const std::string& experiment,
              const SweepGrid& grid);

    /// The path of the backup of the old contents. Empty if none was needed.
    [[nodiscard]] const std::string& copy() const { return copy_; }

    /// Returns a run's row, or "" if the run is still to do. A run that failed earlier is redone.
    [[nodiscard]] const std::string& row(std::uint64_t run) const { return rows_[run]; }

    void add(std::uint64_t run, std::string row);
    void finish() { rewrite(); }

private:
    [[nodiscard]] bool keep_rows(std::string_view text, const std::string& experiment,
                                 const SweepGrid& grid);
    void copy_aside();
    void rewrite();

    std::string path_;
    std::string header_;
    std::string copy_;
    std::vector<std::string> rows_;
    platform::File out_;  ///< Locked.
};

}  // namespace takt::frontend
