#include "server/match/scene_document.hpp"

#include "input/json_action.hpp"

namespace takt::frontend {
namespace {

// A board has many spots, so each leaves out the members that have their defaults.
JsonObject spot_document(const display::Spot& spot, const display::Presenter& presenter,
                         const World& world, Entity viewer) {
    JsonObject object;
    const auto add_if = [&](bool is_set, const char* key, const auto& value) {
        is_set ? object.add(key, value) : object;
    };
    add_if(!spot.text.empty(), "text", spot.text);
    add_if(!spot.note.empty(), "note", spot.note);
    add_if(!spot.pieces.empty(), "pieces", seat_names(world, spot.pieces));
    add_if(static_cast<bool>(spot.owner), "owner", world.name_of(spot.owner));
    add_if(spot.color != display::Color::none, "color", spot.color);
    add_if(spot.highlight != display::Highlight::none, "highlight", spot.highlight);
    add_if(spot.face_down, "face_down", true);
    if (spot.move) {
        object.add_json("move", move_document(spot.move, world).text());
        add_if(static_cast<bool>(viewer), "label", viewer ? presenter.label(spot.move) : "");
    }
    return object;
}

}  // namespace

std::vector<std::string> seat_names(const World& world, const std::vector<Entity>& players) {
    std::vector<std::string> names;
    names.reserve(players.size());
    for (const Entity player : players) {
        names.emplace_back(world.name_of(player));
    }
    return names;
}

std::string scene_document(const display::Presenter& presenter, const World& world, Entity viewer) {
    const std::optional<display::Scene> scene = presenter.scene();
    const auto area_document = [&](const display::Area& area) {
        JsonObject object;
        object.add("layout", area.layout).add("title", area.title).add("columns", area.columns);
        area.color == display::Color::none ? object : object.add("color", area.color);
        return object.add_list("spots", area.spots, [&](const display::Spot& spot) {
            return spot_document(spot, presenter, world, viewer);
        });
    };
    return scene ? JsonObject{}
                       .add_list("areas", scene->areas, area_document)
                       .add("caption", scene->caption)
                       .text()
                 : "";
}

}  // namespace takt::frontend
