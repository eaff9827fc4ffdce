#pragma once

// The pages of a report, and the sections that they share.

#include "cli/model_shelf.hpp"
#include "cli/output/run_summary.hpp"
#include "files/descriptor.hpp"

namespace takt::detail {

struct ReplayPage {
    std::string html;
    std::string divergence;  ///< Empty unless a tick came out differently when it was run again.
};

// Each is in the file of its name.
ReplayPage replay_page(const ModelShelf& models, const Archive& replay);
std::string sweep_page(const ModelShelf& models, const std::vector<Descriptor>& files);

std::string rejections_section(const ReasonCounts& reasons, std::uint64_t rejected);

/// `model` is null if the program lacks it.
std::string schedule_section(const Model* model);

}  // namespace takt::detail
