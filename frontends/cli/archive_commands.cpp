// The commands diff, inspect and report.

#include "cli/arguments.hpp"
#include "cli/exit_status.hpp"
#include "input/explaining.hpp"

#include <ostream>

namespace takt::frontend {
namespace {

/// Its model's rules, if this program has them.
std::optional<Schedule> rules_for(const ModelFinder& models, const Archive& archive) {
    const std::optional<Model> model = models.maker_of(archive);
    return model ? std::optional{model->rules()} : std::nullopt;
}

}  // namespace

int diff_files(const ModelFinder& models, const ArchiveArguments& arguments,
               const Console& console) {
    const Archive first = Archive::open(arguments.files.at(0));
    const Archive second = Archive::open(arguments.files.at(1));
    const std::optional<Schedule> rules = rules_for(models, first.is_replay() ? first : second);
    const Comparison comparison = diff(first, second, rules ? &*rules : nullptr);
    if (arguments.json) {
        JsonObject object;
        add_comparison(object.add("files", arguments.files), comparison, {"first", "second"});
        console.out << object.text() << '\n';
    } else if (comparison.ok() && !(first.is_replay() && second.is_replay())) {
        console.out << "the same, hash " << hexadecimal(comparison.hash) << '\n';
    } else {
        console.out << to_string(comparison);
    }
    return status_of(comparison, is_damaged(first) || is_damaged(second));
}

int inspect_file(const ModelFinder& models, const ArchiveArguments& arguments,
                 const Console& console) {
    const Archive archive = Archive::open(arguments.files.at(0));
    const std::optional<Schedule> rules = rules_for(models, archive);
    archive.write_json(console.out, arguments.tick, rules ? &*rules : nullptr);
    if (!archive.defect().empty()) {
        console.err << "warning: " << archive.defect() << '\n';
    }
    return 0;
}

int report_files(const ModelFinder& models, const ArchiveArguments& arguments,
                 const Console& console) {
    const ReportResult result =
        write_report({arguments.files, arguments.page, models.built_in(),
                      [&](const Archive& replay) { return models.maker_of(replay); }});
    for (const std::string& problem : {result.defect, result.divergence}) {
        console.err << (problem.empty() ? "" : "warning: " + escape_controls(problem) + '\n');
    }
    if (!result.defect.empty() && !result.is_cut_off) {
        return 2;
    }
    return result.divergence.empty() ? 0 : 1;
}

}  // namespace takt::frontend
