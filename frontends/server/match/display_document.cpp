#include "server/match/display_document.hpp"

#include "input/json_action.hpp"

#include <takt/turns.hpp>

namespace takt::frontend {
namespace {

std::vector<std::string> seat_names(const World& world, const std::vector<Entity>& players) {
    std::vector<std::string> names;
    names.reserve(players.size());
    for (const Entity player : players) {
        names.emplace_back(world.name_of(player));
    }
    return names;
}

}  // namespace

std::string DisplayDocument::text(const std::vector<Value>& legal) {
    const auto or_null = [](const std::string& json) { return json.empty() ? "null" : json; };
    const auto label_all = [&] {
        std::vector<std::string> labels;
        std::ranges::transform(legal, std::back_inserter(labels),
                               [&](const Value& action) { return presenter_.label(action); });
        return labels;
    };
    std::vector<std::string> labels = unless_it_fails(label_all, "name your moves");
    while (labels.size() != legal.size()) {
        labels.push_back(display::in_words(match_.world(), legal[labels.size()]));
    }
    const World seen = match_.view_world(viewer_);
    const auto* turns = seen.try_resource<turns::Turns>();
    const std::vector<Entity> left = turns::remaining(seen);
    JsonObject display;
    display.add_json("table", or_null(unless_it_fails([&] { return table(); }, "show the table")));
    display.add_json("facts",
                     or_null(unless_it_fails([&] { return facts(); }, "show the players")));
    display.add("labels", labels)
        .add("out", seat_names(seen, turns == nullptr ? std::vector<Entity>{} : turns->out));
    display.add("can_resign", !match_.is_over() && std::ranges::count(left, viewer_) != 0);
    look_for_stuck_bots();
    return display.add("problems", problems_).text();
}

std::string DisplayDocument::table() const {
    const std::optional<display::Scene> scene = presenter_.scene();
    const auto area_document = [&](const display::Area& area) {
        JsonObject object;
        object.add("layout", area.layout).add("title", area.title).add("columns", area.columns);
        area.color == display::Color::none ? object : object.add("color", area.color);
        return object.add_list("spots", area.spots,
                               [&](const display::Spot& spot) { return spot_document(spot); });
    };
    return scene ? JsonObject{}
                       .add_list("areas", scene->areas, area_document)
                       .add("caption", scene->caption)
                       .text()
                 : "";
}

// A board has many spots, so each leaves out the members that have their defaults.
JsonObject DisplayDocument::spot_document(const display::Spot& spot) const {
    const World& world = match_.world();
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
        object.add_json("move", JsonObject{}
                                    .add("action", spot.move.type().name())
                                    .add_json("fields", action_json(spot.move, world))
                                    .text());
        add_if(static_cast<bool>(viewer_), "label", viewer_ ? presenter_.label(spot.move) : "");
    }
    return object;
}

std::string DisplayDocument::facts() const {
    std::vector<std::vector<std::string>> all;
    for (const Seat& seat : hosted_.record().seats) {
        const Entity player = match_.world().find(seat.name);
        std::optional<std::vector<std::string>> lines =
            player ? presenter_.facts(player) : std::vector<std::string>{};
        if (!lines) {
            return {};
        }
        all.push_back(std::move(*lines));
    }
    return std::ranges::all_of(all, &std::vector<std::string>::empty) ? ""
                                                                      : to_json(ValueView::of(all));
}

// The game cannot go on if it waits only for bots, none of them can move, and no deadline is set.
void DisplayDocument::look_for_stuck_bots() {
    const std::vector<std::size_t> bots = hosted_.seats_to_act(match_, true);
    const auto can_move = [&](std::size_t seat) {
        const Entity bot = entity_at_seat(hosted_.record(), match_.world(), seat);
        return unless_it_fails([&] { return !match_.legal_actions(bot).empty(); },
                               "list a bot's moves");
    };
    if (!bots.empty() && !hosted_.deadline() && hosted_.seats_to_act(match_, false).empty() &&
        std::ranges::none_of(bots, can_move)) {
        problems_.emplace_back("The bot cannot move, because the game lists no moves for it.");
    }
}

}  // namespace takt::frontend
