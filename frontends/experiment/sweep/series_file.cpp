#include "experiment/sweep/series_file.hpp"

#include "experiment/sweep/sweep_row.hpp"

#include <boost/unordered/unordered_flat_map.hpp>

namespace takt::frontend {

SeriesFile::SeriesFile(const Series& series, const Experiment& experiment)
    : out_{series.path}, header_{series.header}, blocks_(experiment.grid().runs()) {
    const std::string start = read({0, header_.size()});
    if (start == header_ ? !find_blocks(experiment) : !header_.starts_with(start)) {
        warning_ = out_.copy_aside();
    }
}

std::string SeriesFile::read(Block block) const {
    std::string text(block.size, '\0');
    text.resize(out_.file().read_at(block.start, text.data(), text.size()));
    return text;
}

/// Returns false if the file holds rows of other runs, or a run's rows are not adjacent.
bool SeriesFile::find_blocks(const Experiment& experiment) {
    boost::unordered_flat_map<std::string, std::uint64_t> runs_by_name;
    for (std::uint64_t run = 0; run != blocks_.size(); ++run) {
        runs_by_name.emplace(experiment.name_of(run), run);
    }
    bool found_all = true;
    std::uint64_t start = header_.size();
    std::string pending;
    for (std::string more; !(more = read({start + pending.size(), 1U << 20U})).empty();) {
        std::string_view text = pending += more;
        for (auto ends = cell_ends(text); !ends.empty(); ends = cell_ends(text)) {
            const auto run = runs_by_name.find(std::string{text.substr(0, ends.front())});
            const std::uint64_t size = ends.back() + 1;
            if (run == runs_by_name.end()) {
                found_all = false;
            } else if (Block& block = blocks_[run->second]; block.size == 0) {
                block = {start, size};
            } else if (block.start + block.size == start) {
                block.size += size;
            } else {
                blocks_.assign(blocks_.size(), {});  // The file has been sorted.
                return false;
            }
            text.remove_prefix(size);
            start += size;
        }
        pending = std::string{text};
    }
    return found_all;
}

void SeriesFile::add(std::uint64_t run, std::string_view rows) {
    blocks_[run] = {out_.file().size(), rows.size()};
    out_.file().write(rows);
}

void SeriesFile::rewrite() {
    out_.rewrite(header_, blocks_.size(), [&](std::uint64_t run) { return read(blocks_[run]); });
    std::uint64_t start = header_.size();
    for (Block& block : blocks_) {
        block.start = std::exchange(start, start + block.size);
    }
}

}  // namespace takt::frontend
