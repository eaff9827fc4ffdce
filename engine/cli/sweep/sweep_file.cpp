#include "cli/sweep/sweep_file.hpp"

#include "cli/sweep/sweep_row.hpp"
#include "files/replacement.hpp"

#include <fcntl.h>
#include <boost/unordered/unordered_flat_map.hpp>

#include <charconv>

namespace takt::detail {
namespace {

/// Where each cell of the first record ends. Empty if the record is cut off.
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

SweepFile::SweepFile(std::string path, std::string header, std::string experiment,
                     const Design& design)
    : path_{std::move(path)},
      header_{std::move(header)},
      experiment_{std::move(experiment)},
      rows_(design.runs()) {
    static_cast<void>(Replacement{path_});  // Shows whether it can be written.
    const std::filesystem::path real = resolved(path_);
    const std::string beside = real.parent_path() / ('.' + real.filename().string() + ".sweep");
    marker_ = Descriptor::open(beside, O_RDWR | O_CREAT | O_APPEND, beside);
    if (!marker_.try_lock()) {
        throw Error{path_ + ": another sweep is writing it: give each shard a file of its own"};
    }
    const std::string state = marker_.read_all();
    const std::string old =
        std::filesystem::exists(real) ? Descriptor::open_to_read(path_).read_all() : "";
    const bool has_rows = old.find('\n') + 1 < old.size();
    if (state.starts_with(experiment_) && old.starts_with(header_)) {
        keep_rows(std::string_view{old}.substr(header_.size()), design);
    } else if (state.ends_with(" unfinished\n") && has_rows) {
        throw Error{path_ +
                    " holds an unfinished sweep by another program, or of other --ticks or " +
                    "--from: finish that one, delete the file, or choose another --out"};
    } else {
        marker_.clear();
    }
    rewrite();
    mark("unfinished");
    out_ = Descriptor::open(path_, O_WRONLY | O_APPEND, path_);
}

void SweepFile::keep_rows(std::string_view text, const Design& design) {
    boost::unordered_flat_map<std::string, std::uint64_t> first_run_by_cells;
    for (std::uint64_t run = 0; run != design.runs(); run += design.seeds()) {
        first_run_by_cells.emplace(parameter_cells(design.parameters_of(run)), run);
    }
    const Value sample = design.parameters_of(0);
    const std::size_t parameters = sample ? sample.info().members.size() : 0;
    const std::size_t columns = cell_ends(header_).size();
    for (auto ends = cell_ends(text); !ends.empty(); ends = cell_ends(text)) {
        const std::string_view row = text.substr(0, ends.back() + 1);
        text.remove_prefix(row.size());
        std::uint64_t seed = 0;
        if (ends.size() != columns || row_has_error(row) ||
            std::from_chars(row.data(), &row[ends[0]], seed).ec != std::errc{}) {
            continue;
        }
        const auto point =
            first_run_by_cells.find(std::string{row.substr(ends[0], ends[parameters] - ends[0])});
        if (point != first_run_by_cells.end() && seed < design.seeds()) {
            rows_[point->second + seed] = row;
        }
    }
}

void SweepFile::rewrite() const {
    Replacement replacement{path_};
    std::string text = header_;
    for (const std::string& row : rows_) {
        if ((text += row).size() > std::size_t{1} << 20U) {
            replacement.file().write(std::exchange(text, {}));
        }
    }
    replacement.file().write(text);
    replacement.file().finish();
    replacement.put_in_place();
}

// States are added to the end, so that no crash leaves good rows without their experiment.
void SweepFile::mark(const std::string& state) const {
    marker_.write(experiment_ + ' ' + state + '\n');
    marker_.finish();
}

void SweepFile::add(std::uint64_t run, std::string row) {
    out_.write(row);
    rows_[run] = std::move(row);
}

void SweepFile::finish() {
    rewrite();
    mark("finished");
}

}  // namespace takt::detail
