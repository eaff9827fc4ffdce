#include "experiment/sweep/sweep_file.hpp"

#include "experiment/sweep/sweep_row.hpp"

#include <takt/platform.hpp>

#include <boost/unordered/unordered_flat_map.hpp>

#include <charconv>

namespace takt::frontend {
namespace {

/// Returns the end offset of each cell of the first record. Empty if the record is truncated.
std::vector<std::size_t> cell_ends(std::string_view text) {
    std::vector<std::size_t> ends;
    bool quoted = false;
    for (std::size_t i = 0; i != text.size(); ++i) {
        quoted = quoted != (text[i] == '"');
        if (!quoted && (text[i] == ',' || text[i] == '\n')) {
            ends.push_back(i);
            if (text[i] == '\n') {
                return ends;
            }
        }
    }
    return {};
}

}  // namespace

SweepFile::SweepFile(std::string path, std::string header, const std::string& experiment,
                     const SweepGrid& grid)
    : path_{std::move(path)}, header_{std::move(header)}, rows_(grid.runs()) {
    static_cast<void>(platform::FileReplacement{path_});  // Throws if it cannot be replaced.
    out_ = platform::File::open(path_, platform::File::Mode::update_or_create);
    if (!out_.try_lock()) {
        throw Error{path_ + ": another sweep is writing it: give each shard a file of its own"};
    }
    const std::string old = out_.read_all();
    if (old.starts_with(header_)
            ? !keep_rows(std::string_view{old}.substr(header_.size()), experiment, grid)
            : !header_.starts_with(old)) {
        copy_aside();
    }
    rewrite();
}

void SweepFile::copy_aside() {
    for (int number = 1; copy_.empty() || std::filesystem::exists(copy_); ++number) {
        copy_ = path_ + '.' + std::to_string(number);
    }
    platform::FileReplacement copy{copy_};
    copy.file().copy_from(out_);
    copy.file().sync();
    copy.put_in_place();
}

/// Keeps the rows of `text` that belong to this sweep. Returns false if it holds other results.
bool SweepFile::keep_rows(std::string_view text, const std::string& experiment,
                          const SweepGrid& grid) {
    bool kept_all = true;
    boost::unordered_flat_map<std::string, std::uint64_t> first_run_by_cells;
    for (std::uint64_t run = 0; run != grid.runs(); run += grid.seeds()) {
        first_run_by_cells.emplace(parameter_cells(grid.parameters_of(run)), run);
    }
    const Value sample = grid.parameters_of(0);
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
        if (point != first_run_by_cells.end() && seed < grid.seeds()) {
            rows_[point->second + seed] = row;
        } else {
            kept_all = false;
        }
    }
    return kept_all && text.find('\n') == std::string_view::npos;
}

void SweepFile::rewrite() {
    platform::FileReplacement replacement{path_};
    std::string text = header_;
    for (const std::string& row : rows_) {
        if ((text += row).size() > std::size_t{1} << 20U) {
            replacement.file().write(std::exchange(text, {}));
        }
    }
    replacement.file().write(text);
    replacement.file().sync();
    static_cast<void>(replacement.file().try_lock());  // Before another process can open it.
    out_ = replacement.put_in_place();
}

void SweepFile::add(std::uint64_t run, std::string row) {
    out_.write(row);
    rows_[run] = std::move(row);
}

}  // namespace takt::frontend
