#pragma once

// The pages of a report, and the sections that they share.

#include "experiment/report/survey.hpp"

#include <takt/platform.hpp>

namespace takt::frontend {

/// Returns null if no model has this name.
inline const Model* model_named(const std::vector<Model>& models, const std::string& name) {
    const auto found = std::ranges::find(models, name, &Model::name);
    return found == models.end() ? nullptr : &*found;
}

struct ReplayPage {
    std::string html;
    std::string divergence;  ///< Empty unless a tick came out differently when it was run again.
};

// Each page is defined in the file of the same name.
ReplayPage replay_page(const std::optional<Model>& model, const Archive& replay);
std::string sweep_page(const std::vector<Model>& models, const std::vector<platform::File>& files);
std::string metrics_page(const std::vector<Model>& models,
                         const std::vector<platform::File>& files);

/// Returns whether a file has the columns that `--metrics` writes, and not those of a sweep.
bool holds_metrics(const platform::File& file);

/// The plots of one metric, which share their scales.
struct MetricPlots {
    std::string name;
    MetricInfo info;
    std::vector<Plot> plots;
};

/// Lays figures out side by side, and names the metrics that have nothing to draw.
std::string plots_html(const std::vector<MetricPlots>& metrics);

/// Returns plots, a way to read any tick's values, and a table. Defined in history_html.cpp.
std::string history_html(const std::vector<MetricHistory>& metrics,
                         const std::vector<double>& marks);

/// Returns a table of reasons, with their shares of all sets if the number `accepted` is known.
std::string rejections_html(const ReasonCounts& reasons, std::uint64_t rejected,
                            std::optional<std::uint64_t> accepted);

/// `model` is null if this program does not have the model.
std::string schedule_section(const Model* model);

}  // namespace takt::frontend
