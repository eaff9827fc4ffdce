#include "server/match/display_document.hpp"

#include "server/match/scene_document.hpp"

#include <takt/turns.hpp>

namespace takt::frontend {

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
    const World& seen = presenter_.seen();
    const auto* turns = seen.try_resource<turns::Turns>();
    const std::vector<Entity> left = turns::remaining(seen);
    JsonObject display;
    display.add_json(
        "table",
        or_null(unless_it_fails([&] { return scene_document(presenter_, match_.world(), viewer_); },
                                "show the table")));
    display.add_json("facts",
                     or_null(unless_it_fails([&] { return facts(); }, "show the players")));
    display.add("labels", labels)
        .add("out", seat_names(seen, turns == nullptr ? std::vector<Entity>{} : turns->out));
    display.add("can_resign", !match_.is_over() && std::ranges::count(left, viewer_) != 0);
    look_for_stuck_bots();
    return display.add("problems", problems_).text();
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
