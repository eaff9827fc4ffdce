// A game as one player, or a spectator, saw it after a tick.

#include "explorer/documents.hpp"
#include "input/json_action.hpp"
#include "input/place.hpp"
#include "server/match/scene_document.hpp"

#include <takt/match.hpp>

namespace takt::frontend {
namespace {

/// Goes through the last ticks, for the sentences that the player was told, and for the moves and
/// rolls that the table shows. Returns the match after `tick`.
Match follow_story(ExploredRun& run, std::uint64_t tick, Entity viewer,
                   std::vector<std::string>& story) {
    constexpr std::uint64_t ticks_told = 30;
    Playback playback = run.at(tick);
    Match last{playback.sim().fork()};
    run.seek(playback, std::max(tick, run.replay().first_tick() + ticks_told) - ticks_told);
    std::string recent;
    while (playback.tick() != tick && !playback.has_diverged()) {
        const World before = playback.sim().world();
        const TickTrace trace = playback.trace_next(Playback::Detail::causes).value();
        Match match{playback.sim().fork()};
        match.set_recent(recent);
        const auto tell = [&](const Event& action, std::span<const Event> events) {
            match.note_recent(action.value, events);
            std::ranges::copy(display::Presenter{match, viewer}.story(before, action, events),
                              std::back_inserter(story));
        };
        for (std::size_t i = 0; i != trace.actions.size(); ++i) {
            trace.report.receipts[i].accepted
                ? tell({trace.actions[i].value, trace.actions[i].actor}, {})
                : void();
        }
        tell({}, trace.report.events);
        recent = match.recent();
    }
    last.set_recent(recent);
    return last;
}

}  // namespace

JsonObject show_game(const Question& question) {
    constexpr std::size_t most_entities = 5000;
    const World world = question.run().at(question.tick()).sim().world();
    const Entity viewer =
        question.text("as").empty() ? Entity{} : entity_called(world, question.text("as"));
    std::vector<std::string> story;
    const Match match = follow_story(question.run(), question.tick(), viewer, story);
    const display::Presenter presenter{match, viewer};
    JsonObject object;
    object.add_list("players", match.players(), [&](Entity player) {
        return JsonObject{}
            .add("name", label_in(world, player))
            .add("facts", presenter.facts(player).value_or(std::vector<std::string>{}))
            .add("acts", std::ranges::count(match.to_act(), player) != 0);
    });
    object.add_list("legal", viewer ? match.legal_actions(viewer) : std::vector<Value>{},
                    [&](const Value& action) {
                        return JsonObject{}
                            .add("label", presenter.label(action))
                            .add_json("move", move_document(action, world).text());
                    });
    object.add("story", story)
        .add("is_over", match.is_over())
        .add("bookkeeping", presenter.bookkeeping());
    const std::string table = scene_document(presenter, world, viewer);
    object.add_json("table", table.empty() ? "null" : table);
    return object.add_json("world",
                           world.entity_count() > most_entities
                               ? "null"
                               : with_numbers(NumberFormat::exact, match.view_json(viewer)));
}

}  // namespace takt::frontend
