#include "experiment/report/sections.hpp"

#include "experiment/report/html.hpp"

#include <takt/text.hpp>

#include <spdlog/fmt/fmt.h>

#include <cmath>

namespace takt::frontend {

namespace {

/// A share never reads as 0% or 100% unless it is that.
std::string percentage(std::uint64_t part, std::uint64_t whole) {
    const double share = 100 * static_cast<double>(part) / static_cast<double>(whole);
    return share < 0.05 && part != 0       ? "under 0.1%"
           : share > 99.9 && part != whole ? "over 99.9%"
                                           : fmt::format("{}%", std::round(share * 10) / 10);
}

bool has_numbers(const Plot& plot) {
    return std::ranges::any_of(plot.series, [&](const Curve& series) {
        return std::ranges::any_of(series.points, [&](const Curve::Point& point) {
            return std::isfinite(plot.y.categories.empty() ? point.y : point.z);
        });
    });
}

}  // namespace

std::string plots_html(const std::vector<MetricPlots>& metrics) {
    std::string groups;
    std::string meanings;
    std::vector<std::string> left_out;
    for (const auto& [name, info, plots] : metrics) {
        meanings += info.meaning.empty() ? "" : note(name + ": " + info.meaning);
        if (std::ranges::none_of(plots, has_numbers)) {
            left_out.push_back(name);
            continue;
        }
        std::string figures;
        std::vector<std::string> documents;
        for (const Plot& plot : plots) {
            const std::string title =
                with_unit(name, info) + (plot.title.empty() ? "" : ", " + plot.title);
            const std::string meaning =
                info.meaning.empty() ? "" : element("small", escaped(info.meaning));
            figures += element("figure", element("figcaption", escaped(title) + meaning) +
                                             element("div", "", "class='plot'"));
            documents.push_back(plot.document().text());
        }
        groups += element("div", figures,
                          "data-plots='" + escaped('[' + join(documents, ",") + ']') + '\'') +
                  '\n';
    }
    return element("div", groups, "class='plots'") +
           element("noscript",
                   note("The plots need scripts. The table has their values.") + meanings) +
           (left_out.empty() ? "" : note("Not plotted, for want of numbers: " + join(left_out)));
}

std::string rejections_html(const ReasonCounts& reasons, std::uint64_t rejected,
                            std::optional<std::uint64_t> accepted) {
    constexpr std::size_t most_listed = 50;
    const std::uint64_t sets = rejected + accepted.value_or(0);
    const std::string total = accepted
                                  ? fmt::format("Of {} sets, {} were accepted and {} rejected.",
                                                sets, *accepted, rejected)
                                  : fmt::format("Sets that were rejected: {}.", rejected);
    TableCells rows{{"reason", "sets", accepted ? "share of all sets" : "share of the rejected"}};
    std::uint64_t unlisted = rejected;
    const auto add = [&](const std::string& reason, std::uint64_t count) {
        rows.push_back({reason, std::to_string(count), percentage(count, sets)});
        unlisted -= std::min(count, unlisted);
    };
    for (const RejectionCount& each : reasons.top(most_listed)) {
        add(each.reason, each.count);
    }
    if (unlisted != 0) {
        add("other reasons", unlisted);
    }
    return sets == 0 ? note("No set was rejected.")
                     : note(total) + (rejected == 0 ? "" : table(rows));
}

std::string schedule_section(const Model* model) {
    if (model == nullptr) {
        return "";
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
