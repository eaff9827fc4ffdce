#pragma once

// The pages of a report, and the sections that they share.

#include "experiment/output/run_summary.hpp"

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

std::string rejections_section(const ReasonCounts& reasons, std::uint64_t rejected);

/// `model` is null if this program does not have the model.
std::string schedule_section(const Model* model);

}  // namespace takt::frontend
