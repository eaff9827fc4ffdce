#pragma once

#include "cli/sweep/design.hpp"
#include "files/descriptor.hpp"

namespace takt::detail {

/// A sweep's CSV while it is being written. Rows are added as runs end, and put in order at the
/// end.
class SweepFile {
public:
    /// Keeps the rows that it holds of this design and experiment. If it holds anything else, all
    /// of it is first copied aside. Throws `Error`, with nothing changed, if another process is
    /// writing it.
    SweepFile(std::string path, std::string header, const std::string& experiment,
              const Design& design);

    /// Where the old contents were copied to. Empty if there was no need.
    [[nodiscard]] const std::string& copy() const { return copy_; }

    /// Empty if that run has yet to be done. One that failed is done again.
    [[nodiscard]] const std::string& row(std::uint64_t run) const { return rows_[run]; }

    void add(std::uint64_t run, std::string row);
    void finish() { rewrite(); }

private:
    [[nodiscard]] bool keep_rows(std::string_view text, const std::string& experiment,
                                 const Design& design);
    void copy_aside();
    void rewrite();

    std::string path_;
    std::string header_;
    std::string copy_;
    std::vector<std::string> rows_;
    Descriptor out_;  ///< Locked.
};

}  // namespace takt::detail
