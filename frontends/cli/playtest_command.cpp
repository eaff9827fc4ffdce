#include "cli/arguments.hpp"

#include <ostream>

namespace takt::frontend {

int playtest_model(const Model& model, const PlaytestArguments& arguments, const Console& console) {
    PlaytestOptions settings = arguments.options;
    settings.parameters = parameters_with(model, arguments.settings);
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

}  // namespace takt::frontend
