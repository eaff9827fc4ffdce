#include "experiment/input/unpacking.hpp"
#include "experiment/output/output_files.hpp"
#include "experiment/report/sections.hpp"

#include <takt/platform.hpp>

namespace takt {
namespace {

bool starts_as_archive(const platform::File& file) {
    std::string start(8, '\0');
    start.resize(file.read_at(0, start.data(), start.size()));
    return Archive::is_signature(start);
}

ReportResult report_replay(const ReportOptions& options, const platform::File& file,
                           std::ostream& out) {
    // Input that came through a pipe, or was decompressed, cannot be reopened by its path.
    std::error_code ignored;
    const Archive replay =
        std::filesystem::file_size(platform::path_of(options.files[0]), ignored) == file.size()
            ? Archive::open(options.files[0])
            : Archive::from_bytes(file.read_all(), file.name());
    if (!replay.is_replay()) {
        throw Error{replay.name() + " is a save, which has no ticks to plot: record a replay"};
    }
    const Model* named = frontend::model_named(options.models, replay.model());
    const std::optional<Model> model = options.model_of   ? options.model_of(replay)
                                       : named != nullptr ? std::optional{*named}
                                                          : std::nullopt;
    const frontend::ReplayPage page = frontend::replay_page(model, replay);
    out << page.html;
    return {replay.defect(), replay.is_cut_off(), page.divergence};
}

}  // namespace

ReportResult write_report(const ReportOptions& options) {
    if (options.files.empty()) {
        throw Error{"a report needs a replay, a file of metrics, or the files of a sweep"};
    }
    frontend::OutputFiles files;
    std::vector<platform::File> inputs;
    for (const std::string& path : options.files) {
        files.protect_input(path, "FILE");
        inputs.push_back(frontend::open_unpacked(path));
    }
    std::ostream& out = files.open(options.out, "-o");
    ReportResult result;
    if (std::ranges::none_of(inputs, starts_as_archive)) {
        out << (frontend::holds_metrics(inputs[0]) ? frontend::metrics_page : frontend::sweep_page)(
            options.models, inputs);
    } else if (inputs.size() == 1) {
        result = report_replay(options, inputs[0], out);
    } else {
        throw Error{
            "only files of a sweep or of metrics can share a report: give each replay its own"};
    }
    files.commit();
    return result;
}

}  // namespace takt
