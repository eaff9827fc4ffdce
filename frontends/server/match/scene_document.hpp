#pragma once

#include <takt/display.hpp>
#include <takt/json_object.hpp>

namespace takt::frontend {

/// Returns the table as JSON, or "" if the game shows none. `viewer` is the presenter's.
std::string scene_document(const display::Presenter& presenter, const World& world, Entity viewer);

std::vector<std::string> seat_names(const World& world, const std::vector<Entity>& players);

}  // namespace takt::frontend
