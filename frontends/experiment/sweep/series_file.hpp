#pragma once

#include "experiment/sweep/experiment.hpp"
#include "experiment/sweep/growing_file.hpp"

namespace takt::frontend {

/// A file that has many rows for each run of a sweep. Only their places are held in memory.
/// Invariant: a run's rows are appended before its row in the sweep's file, which so vouches that
/// they are whole.
class SeriesFile {
public:
    /// Opens the file, and finds the rows of each run. If it holds anything else, it is backed up.
    SeriesFile(const Series& series, const Experiment& experiment);

    /// Says where the old contents were backed up. Empty if that was not needed.
    [[nodiscard]] const std::string& warning() const { return warning_; }

    [[nodiscard]] bool has(std::uint64_t run) const { return blocks_[run].size != 0; }
    void add(std::uint64_t run, std::string_view rows);
    void forget(std::uint64_t run) { blocks_[run] = {}; }

    /// Writes the runs' rows in order.
    void rewrite();

private:
    struct Block {
        std::uint64_t start = 0;
        std::uint64_t size = 0;
    };

    [[nodiscard]] std::string read(Block block) const;
    [[nodiscard]] bool find_blocks(const Experiment& experiment);

    GrowingFile out_;
    std::string header_;
    std::string warning_;
    std::vector<Block> blocks_;
};

}  // namespace takt::frontend
