#include "c/handles.hpp"
#include "input/json_action.hpp"
#include "input/place.hpp"

namespace takt::c {
namespace {

void note_play(News& news, const PlayResult& played, std::uint64_t tick) {
    news.failures = played.failures;
    for (const Event& event : played.events) {
        news.events.push_back({0, tick, Effect::State::confirmed, true, event});
    }
}

void note_receipt(News& news, const Receipt& receipt) {
    news.receipts = {receipt};
    receipt.accepted ? void() : news.rejections.push_back(receipt);
}

std::vector<std::string> labels_of(const World& world, const std::vector<Entity>& players) {
    std::vector<std::string> labels;
    std::ranges::transform(players, std::back_inserter(labels),
                           [&](Entity player) { return frontend::label_in(world, player); });
    return labels;
}

template <class Body>
takt_status with_match(takt_handle handle, const Body& body) {
    return with(handle, [&](Object& object) { body(object, object.as<Match>("a match")); });
}

}  // namespace
}  // namespace takt::c

using namespace takt;
using namespace takt::c;

takt_status takt_become_match(takt_handle sim) {
    return with(sim, [&](Object& object) {
        auto& own = object.as<Simulation>("a simulation");
        object.begin_change();
        object.thing = Match{std::move(own)};
    });
}

takt_status takt_act(takt_handle match, takt_entity player, const char* action,
                     const char* fields) {
    return with_match(match, [&](Object& object, Match& game) {
        const Value move = action_from(object, action, fields);
        News& news = object.begin_change();
        const PlayResult played = game.act(entity_of(player), move);
        note_receipt(news, played);
        note_play(news, played, game.world().tick());
    });
}

takt_status takt_undo(takt_handle match, takt_entity player) {
    return with_match(match, [&](Object& object, Match& game) {
        News& news = object.begin_change();
        note_receipt(news, game.undo(entity_of(player)));
    });
}

takt_status takt_wait(takt_handle match, int64_t elapsed_nanoseconds) {
    return with_match(match, [&](Object& object, Match& game) {
        News& news = object.begin_change();
        const PlayResult played = game.wait(Duration{elapsed_nanoseconds});
        note_play(news, played, game.world().tick());
    });
}

takt_status takt_match_status(takt_handle match, const char** json) {
    return with_match(match, [&](Object& object, const Match& game) {
        std::vector<double> scores;
        std::ranges::transform(game.players(), std::back_inserter(scores),
                               [&](Entity player) { return game.score(player); });
        const std::optional<Duration> left = game.time_left();
        JsonObject status;
        status.add("players", labels_of(game.world(), game.players())).add("scores", scores);
        status.add("to_act", labels_of(game.world(), game.to_act())).add("over", game.is_over());
        status.add("time_left_ns",
                   left ? std::optional<std::int64_t>{left->count()} : std::nullopt);
        object.give("match_status", status.text(), json);
    });
}

takt_status takt_view(takt_handle match, takt_entity viewer, const char** json) {
    return with_match(match, [&](Object& object, const Match& game) {
        object.give("view", game.view_json(entity_of(viewer)), json);
    });
}

takt_status takt_legal_actions(takt_handle match, takt_entity player, const char** json) {
    return with_match(match, [&](Object& object, const Match& game) {
        std::vector<std::string> moves;
        for (const Value& action : game.legal_actions(entity_of(player))) {
            moves.push_back(frontend::move_document(action, game.world()).text());
        }
        object.give("legal_actions", '[' + join(moves, ",") + ']', json);
    });
}

takt_status takt_choose(takt_handle match, takt_entity player, uint32_t playouts, uint64_t seed,
                        const char** json) {
    return with_match(match, [&](Object& object, const Match& game) {
        Rng rng{seed};
        const Value move = choose(playouts == 0 ? random_bot() : search_bot({.playouts = playouts}),
                                  game, entity_of(player), rng);
        object.give("choose", move ? frontend::move_document(move, game.world()).text() : "null",
                    json);
    });
}
