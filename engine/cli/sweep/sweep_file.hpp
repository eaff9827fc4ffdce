#pragma once

#include "cli/sweep/design.hpp"
#include "files/descriptor.hpp"

namespace takt::detail {

/// A sweep's CSV while it is being written. Rows are added as runs end, and put in order at the
/// end.
///
/// A hidden file beside it names the experiment that the rows came from: the program, the ticks and
/// the save. Rows are kept only if that is this one, so a changed model never inherits old results.
class SweepFile {
public:
    /// Throws `Error`, with nothing changed, if another process is writing the file, or it holds an
    /// unfinished sweep of another experiment.
    SweepFile(std::string path, std::string header, std::string experiment, const Design& design);

    /// Empty if that run has yet to be done. One that failed is done again.
    [[nodiscard]] const std::string& row(std::uint64_t run) const { return rows_[run]; }

    void add(std::uint64_t run, std::string row);
    void finish();

private:
    void keep_rows(std::string_view text, const Design& design);
    void rewrite() const;
    void mark(const std::string& state) const;

    std::string path_;
    std::string header_;
    std::string experiment_;
    std::vector<std::string> rows_;
    Descriptor marker_;
    Descriptor out_;
};

}  // namespace takt::detail
