#include "models.hpp"

#include <takt/cards.hpp>
#include <takt/turns.hpp>

namespace takt::models {
namespace {

/// After a bet, to pass is to fold, and to bet is to call.
enum class Choice : std::uint8_t { pass, bet };
TAKT_DESCRIBE_ENUM(Choice, pass, bet)

struct Play {
    Choice choice = Choice::pass;
};
TAKT_DESCRIBE(Play, choice)

struct Betting {
    std::vector<Choice> choices;
    std::int64_t payoff = 0;  ///< The first player's winnings, once the hand is over.
};
TAKT_DESCRIBE(Betting, choices, payoff)

Entity show_down(Staged& staged, const std::vector<Entity>& players) {
    for (const Entity player : players) {
        staged.apply(cards::ShowZone{.zone = player, .face_up = true});
    }
    return std::ranges::max(
        players, {}, [&](Entity player) { return staged.get<cards::Zone>(player).cards.at(0); });
}

void play_hand(Staged& staged, Entity player, const Play& play) {
    if (!turns::require_turn(staged)) {
        return;
    }
    auto betting = staged.resource<Betting>();
    const std::optional<Choice> last =
        betting.choices.empty() ? std::nullopt : std::optional{betting.choices.back()};
    betting.choices.push_back(play.choice);
    if (!last || (last == Choice::pass && play.choice == Choice::bet)) {
        staged.apply(turns::EndTurn{});
    } else {
        const std::vector<Entity> players = turns::remaining(staged);
        const bool folds = last != play.choice;
        const Entity winner =
            folds ? players[player == players[0] ? 1 : 0] : show_down(staged, players);
        betting.payoff = (play.choice == Choice::bet ? 2 : 1) * (winner == players[0] ? 1 : -1);
        staged.apply(turns::End{{winner}, folds ? "the other folded" : "the higher card"});
    }
    staged.set(resource, betting);
}

void deal_hands(Simulation& sim) {
    const std::vector<Entity> players{sim.spawn("first"), sim.spawn("second")};
    const Entity deck = sim.spawn("deck");
    sim.apply(cards::MakeZone{deck, {1, 2, 3}});
    sim.apply(cards::Shuffle{deck});
    for (const Entity player : players) {
        sim.apply(cards::MakeZone{.zone = player, .seen_by = {player}});
        sim.apply(cards::Deal{deck, player});
    }
    sim.set_resource(Betting{});
    sim.apply(turns::Begin{players});
}

}  // namespace

Model kuhn() {
    Model model{"kuhn", "Poker with three cards, a hidden one each, and one round of betting."};
    turns::add(model.schedule());
    cards::add(model.schedule());
    model.schedule()
        .action("play", play_hand)
        .writes<Betting, turns::EndTurn, turns::End, cards::ShowZone>()
        .reads<turns::Turns, turns::Collection, cards::Zone>();
    model.schedule().game().score([](const Reader& world, Entity player) {
        return static_cast<double>(world.resource<Betting>().payoff *
                                   (world.name_of(player) == "first" ? 1 : -1));
    });
    model.setup(deal_hands);
    model.metric("payoff", [](const World& world) { return world.resource<Betting>().payoff; });
    return model;
}

}  // namespace takt::models
