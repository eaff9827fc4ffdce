#include "cli/commands.hpp"
#include "cli/output/output_files.hpp"
#include "cli/report/sections.hpp"
#include "format/blocks.hpp"

#include <algorithm>

namespace takt::detail {

int write_report(const ModelShelf& models, const ArchiveArguments& arguments,
                 const Console& /*console*/) {
    OutputFiles files;
    std::vector<Descriptor> inputs;
    for (const std::string& path : arguments.files) {
        files.protect_input(path, "FILE");
        inputs.push_back(Descriptor::open_to_read(path));
    }
    std::ostream& out = files.open(arguments.page, "-o");
    const std::string& first = arguments.files.front();
    if (std::ranges::none_of(inputs, starts_as_archive)) {
        out << sweep_page(models, inputs);
    } else if (inputs.size() != 1) {
        throw Error{"only the files of a sweep can share a report: give each replay its own"};
    } else {
        // What came through a pipe cannot be opened again.
        out << replay_page(models,
                           std::filesystem::is_regular_file(first)
                               ? Archive::open(first)
                               : Archive::from_bytes(inputs[0].read_all(), inputs[0].name()));
    }
    files.commit();
    return 0;
}

}  // namespace takt::detail
