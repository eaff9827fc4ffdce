#include "cli/parameter_arguments.hpp"
#include "cli/run_arguments.hpp"

#include <takt/playtest.hpp>

#include <ostream>

namespace takt::detail {

int playtest_model(const Model& model, const PlaytestArguments& arguments, const Console& console) {
    PlaytestOptions settings;
    settings.matches = arguments.matches
                           ? parse_count("--matches", *arguments.matches, UINT64_MAX, 1)
                           : settings.matches;
    settings.seed = parse_count("--seed", arguments.seed.value_or("0"));
    settings.parameters =
        with_settings(model.defaults(), parse_settings(model, arguments.settings));
    const PlaytestReport report = playtest(model, settings);
    for (const std::string& warning : report.warnings) {
        console.err << "warning: " << warning << '\n';
    }
    for (const std::string& problem : report.problems) {
        console.out << problem << '\n';
    }
    console.out << settings.matches << " matches, " << report.finished << " finished, "
                << report.actions << " actions, " << report.problems.size() << " with a problem\n";
    return report.problems.empty() ? 0 : 1;
}

}  // namespace takt::detail
