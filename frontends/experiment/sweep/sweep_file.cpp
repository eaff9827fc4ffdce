#include "experiment/sweep/sweep_file.hpp"

#include "experiment/sweep/sweep_row.hpp"

#include <boost/unordered/unordered_flat_map.hpp>

#include <charconv>

namespace takt::frontend {

SweepFile::SweepFile(std::string path, const Experiment& experiment)
    : grid_{experiment.grid()},
      out_{std::move(path)},
      header_{sweep_header(experiment.model())},
      rows_(grid_.runs()) {
    const std::string old = out_.file().read_all();
    if (old.starts_with(header_)
            ? !keep_rows(std::string_view{old}.substr(header_.size()), experiment.name())
            : !header_.starts_with(old)) {
        warning_ = out_.copy_aside();
    }
}

/// Keeps the rows of `text` that belong to this sweep. Returns false if it holds other results.
bool SweepFile::keep_rows(std::string_view text, const std::string& experiment) {
    bool kept_all = true;
    boost::unordered_flat_map<std::string, std::uint64_t> first_run_by_cells;
    for (std::uint64_t run = 0; run != grid_.runs(); run += grid_.seeds()) {
        first_run_by_cells.emplace(parameter_cells(grid_.parameters_of(run)), run);
    }
    const Value sample = grid_.parameters_of(0);
    const std::size_t parameters = sample ? sample.size() : 0;
    const std::size_t columns = cell_ends(header_).size();
    for (auto ends = cell_ends(text); !ends.empty(); ends = cell_ends(text)) {
        const std::string_view row = text.substr(0, ends.back() + 1);
        text.remove_prefix(row.size());
        std::uint64_t seed = 0;
        if (ends.size() == columns && row_has_error(row)) {
            continue;
        }
        const bool is_ours = ends.size() == columns && row.ends_with(',' + experiment + ",\n") &&
                             std::from_chars(row.data(), &row[ends[0]], seed).ec == std::errc{};
        const auto point = !is_ours ? first_run_by_cells.end()
                                    : first_run_by_cells.find(std::string{
                                          row.substr(ends[0], ends[parameters] - ends[0])});
        if (point != first_run_by_cells.end() && seed < grid_.seeds()) {
            rows_[point->second + seed] = row;
        } else {
            kept_all = false;
        }
    }
    return kept_all && text.find('\n') == std::string_view::npos;
}

void SweepFile::rewrite() {
    out_.rewrite(header_, rows_.size(),
                 [&](std::uint64_t run) { return rows_[grid_.first_like(run)]; });
}

void SweepFile::add(std::uint64_t run, std::string row) {
    out_.file().write(row);
    rows_[run] = std::move(row);
}

}  // namespace takt::frontend
