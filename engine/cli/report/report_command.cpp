#include "cli/commands.hpp"
#include "cli/input/unpacking.hpp"
#include "cli/output/output_files.hpp"
#include "cli/report/sections.hpp"
#include "format/blocks.hpp"
#include "text/words.hpp"

#include <algorithm>

namespace takt::detail {

int write_report(const ModelShelf& models, const ArchiveArguments& arguments,
                 const Console& console) {
    OutputFiles files;
    std::vector<Descriptor> inputs;
    for (const std::string& path : arguments.files) {
        files.protect_input(path, "FILE");
        inputs.push_back(open_unpacked(path));
    }
    std::ostream& out = files.open(arguments.page, "-o");
    const std::string& first = arguments.files.front();
    int status = 0;
    if (std::ranges::none_of(inputs, starts_as_archive)) {
        out << sweep_page(models, inputs);
    } else if (inputs.size() != 1) {
        throw Error{"only the files of a sweep can share a report: give each replay its own"};
    } else {
        // What came through a pipe, or was unpacked, cannot be opened again.
        std::error_code ignored;
        const Archive replay = std::filesystem::file_size(first, ignored) == inputs[0].size()
                                   ? Archive::open(first)
                                   : Archive::from_bytes(inputs[0].read_all(), inputs[0].name());
        const ReplayPage page = replay_page(models, replay);
        out << page.html;
        for (const std::string& problem : {replay.defect(), page.divergence}) {
            console.err << (problem.empty() ? "" : "warning: " + visible(problem) + '\n');
        }
        status = !replay.defect().empty() && !replay.is_cut_off() ? 2
                 : !page.divergence.empty()                       ? 1
                                                                  : 0;
    }
    files.commit();
    return status;
}

}  // namespace takt::detail
