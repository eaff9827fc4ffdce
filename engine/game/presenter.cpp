#include <takt/display.hpp>

#include "game/plain_words.hpp"
#include "game/recent.hpp"
#include "game/secrets.hpp"
#include "simulation/simulation_state.hpp"

namespace takt::display {
namespace {

const detail::Plan& plan_behind(const Match& match) {
    return *detail::state_of(match.sim()).plan;
}

const detail::GameRules& looks_of(const Match& match) {
    return plan_behind(match).settings.game;
}

const detail::GameRules::Teller* teller_in(const detail::GameRules::Tellers& tellers,
                                           ValueView value) {
    const auto found = tellers.find(value.type().name());
    return found == tellers.end() ? nullptr : &found->second;
}

void check_scene(const Scene& scene, const detail::Plan& plan) {
    for (const Area& area : scene.areas) {
        if (area.columns < 0) {
            throw Error{"the table's area " + in_quotes(area.title) +
                        " has a negative number of columns"};
        }
        for (const Spot& spot : area.spots) {
            if (spot.move && plan.of(detail::info_of(spot.move)).translators.empty()) {
                throw Error{"a spot on the table has the move " + spot.move.type().name() +
                            ", which is not an action"};
            }
        }
    }
}

}  // namespace

Presenter::Presenter(const Match& match, Entity viewer) : match_{match}, viewer_{viewer} {}

const World& Presenter::seen() const {
    return seen_ ? *seen_ : seen_.emplace(match_.view_world(viewer_));
}

const std::string& Presenter::goal() const {
    return looks_of(match_).goal;
}

const std::string& Presenter::rules() const {
    return looks_of(match_).rules;
}

const std::vector<std::string>& Presenter::bookkeeping() const {
    return looks_of(match_).bookkeeping;
}

std::string Presenter::label(ValueView action) const {
    const auto* labeller = teller_in(looks_of(match_).labellers, action);
    const std::string words = labeller == nullptr ? "" : labeller->tell(seen(), viewer_, action);
    return words.empty() ? in_words(seen(), action) : words;
}

std::optional<Scene> Presenter::scene() const {
    if (!looks_of(match_).show_table) {
        return std::nullopt;
    }
    World world = seen();
    add_recent(world, plan_behind(match_), match_.recent());
    Scene scene = looks_of(match_).show_table(world, viewer_);
    check_scene(scene, plan_behind(match_));
    return scene;
}

std::optional<std::vector<std::string>> Presenter::facts(Entity player) const {
    const auto& show = looks_of(match_).show_player;
    return show ? std::optional{show(seen(), player)} : std::nullopt;
}

// In a game with secrets, an action may itself be one, so it is told to others only if the game
// narrates it. Otherwise they learn who acted only where their lists of who is to act show it.
std::string Presenter::sentence_for_action(const World& before, const Event& action) const {
    const detail::GameRules& game = looks_of(match_);
    const detail::Viewpoint viewpoint{plan_behind(match_), before, viewer_};
    const auto* narrator = teller_in(game.narrators, action.value);
    const Value visible = viewpoint.masked(action);
    if (narrator != nullptr && visible) {
        return narrator->tell(viewpoint.masked(), action.actor, visible);
    }
    const std::string actor{before.name_of(action.actor)};
    if (game.secrets.empty() || (viewer_ && viewer_ == action.actor)) {
        const auto* labeller = teller_in(game.labellers, action.value);
        const std::string words =
            labeller == nullptr ? ""
                                : labeller->tell(viewpoint.masked(), action.actor, action.value);
        return (actor.empty() ? "" : actor + ": ") +
               (words.empty() ? in_words(before, action.value) : words);
    }
    const std::vector<Entity> awaited = game.to_act ? game.to_act(before) : std::vector<Entity>{};
    const bool is_evident =
        std::ranges::count(awaited, action.actor) != 0 &&
        (awaited.size() == 1 ||
         (!match_.is_over() && std::ranges::count(match_.to_act(), action.actor) == 0));
    return is_evident ? actor + " made a move." : "";
}

std::vector<std::string> Presenter::story(const World& before, const Event& action,
                                          std::span<const Event> events) const {
    const detail::GameRules& game = looks_of(match_);
    const detail::Viewpoint viewpoint{plan_behind(match_), match_.world(), viewer_};
    std::vector<std::string> sentences;
    if (action.value) {
        sentences.push_back(sentence_for_action(before, action));
    }
    for (const Event& event : events) {
        const auto* narrator = teller_in(game.narrators, event.value);
        const bool is_told =
            narrator != nullptr ||
            (std::ranges::count(game.bookkeeping, event.value.type().name()) == 0 &&
             event.value.try_as<Revealed>() == nullptr &&
             event.value.try_as<RevealedTo>() == nullptr);
        if (const Value visible = is_told ? viewpoint.masked(event) : Value{}) {
            sentences.push_back(
                narrator != nullptr
                    ? narrator->tell(seen(), event.actor, visible)
                    : detail::words_without(seen(), event.value, viewpoint.omissions(event)));
        }
    }
    std::erase(sentences, "");
    return sentences;
}

}  // namespace takt::display
