#include "experiment/report/sections.hpp"

#include "experiment/report/html.hpp"

#include <takt/text.hpp>

#include <spdlog/fmt/fmt.h>

namespace takt::frontend {

std::string rejections_section(const ReasonCounts& reasons, std::uint64_t rejected) {
    constexpr std::size_t most_listed = 50;
    TableCells rows{{"reason", "sets", "share"}};
    std::uint64_t unlisted = rejected;
    const auto add = [&](const std::string& reason, std::uint64_t count) {
        const double share = 100 * static_cast<double>(count) / static_cast<double>(rejected);
        rows.push_back({reason, std::to_string(count), fmt::format("{:.1f}%", share)});
        unlisted -= std::min(count, unlisted);
    };
    for (const RejectionCount& each : reasons.top(most_listed)) {
        add(each.reason, each.count);
    }
    if (unlisted != 0) {
        add("other reasons", unlisted);
    }
    return section("Rejections", rejected == 0 ? note("No set was rejected.") : table(rows));
}

std::string schedule_section(const Model* model) {
    if (model == nullptr) {
        return section("Schedule", note("This program lacks the model."));
    }
    TableCells systems{{"stage", "system", "kind", "after"}};
    for (const PlannedSystem& system : model->schedule().outline().systems) {
        systems.push_back({system.stage.name(), system.name, to_string(ValueView::of(system.kind)),
                           join(system.predecessors)});
    }
    const std::vector<std::string> actions = names_of(model->schedule().actions());
    return section("Schedule", (systems.size() == 1 ? note("It has no systems.") : table(systems)) +
                                   (actions.empty() ? "" : note("Actions: " + join(actions))));
}

}  // namespace takt::frontend
