#include "models.hpp"

#include <takt/cards.hpp>
#include <takt/display.hpp>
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

std::int64_t payoff_of(const Reader& world, Entity player) {
    return world.resource<Betting>().payoff * (world.name_of(player) == "first" ? 1 : -1);
}

/// Returns the chips that a player has put in, with the ante. The players' choices alternate.
int stake_of(const Reader& world, Entity player) {
    const std::vector<Choice>& choices = world.resource<Betting>().choices;
    int stake = 1;
    for (std::size_t i = world.name_of(player) == "first" ? 0 : 1; i < choices.size(); i += 2) {
        stake += choices[i] == Choice::bet ? 1 : 0;
    }
    return stake;
}

/// Returns 0 for a check, 1 for a bet, 2 for a fold and 3 for a call.
std::size_t meaning_of(const Reader& world, const Play& play) {
    const bool faces_a_bet =
        std::ranges::count(world.resource<Betting>().choices, Choice::bet) != 0;
    return (faces_a_bet ? 2U : 0U) + (play.choice == Choice::bet ? 1U : 0U);
}

display::Scene show_hands(const Reader& world, Entity viewer) {
    std::vector<Entity> players = world.resource<turns::Turns>().players;
    display::Scene scene{
        .caption = "The pot holds " +
                   std::to_string(stake_of(world, players[0]) + stake_of(world, players[1])) +
                   " chips."};
    const auto* outcome = world.try_resource<turns::Outcome>();
    std::stable_partition(players.begin(), players.end(),
                          [&](Entity player) { return player != viewer; });
    for (const Entity player : players) {
        const std::vector<cards::Card>& hand = world.get<cards::Zone>(player).cards;
        const auto rank = static_cast<std::size_t>(hand.empty() ? 0 : hand[0]);
        const bool has_won =
            outcome != nullptr && std::ranges::count(outcome->winners, player) != 0;
        scene.areas.push_back(
            {display::Layout::cards,
             player == viewer ? "Your card"
                              : "The " + std::string{world.name_of(player)} + " player's card",
             {{.text = std::array{"", "J", "Q", "K"}.at(rank),
               .note = std::array{"", "Jack", "Queen", "King"}.at(rank),
               .highlight = has_won ? display::Highlight::win : display::Highlight::none,
               .face_down = hand.empty()}}});
    }
    return scene;
}

void add_hand_display(Game game) {
    game.explain(
        "Win the pot, with the higher card or by making the other player fold.",
        "The pack is a jack, a queen and a king. Each player puts in one chip, and gets one card "
        "that only they can see.\n\n"
        "In turn, a player checks, or bets one more chip. After a bet, the other player folds and "
        "loses, or calls with a chip.\n\n"
        "After a call or two checks, the cards are shown, and the higher one takes the pot.");
    game.label<Play>([](const Reader& world, Entity, const Play& play) {
        return std::array{"Check", "Bet", "Fold", "Call"}.at(meaning_of(world, play));
    });
    game.narrate<Play>([](const Reader& world, Entity player, const Play& play) {
        return "The " + std::string{world.name_of(player)} + " player " +
               std::array{"checked.", "bet a chip.", "folded.", "called."}.at(
                   meaning_of(world, play));
    });
    game.show_player([](const Reader& world, Entity player) {
        std::vector<std::string> facts{"In the pot: " + std::to_string(stake_of(world, player))};
        if (const std::int64_t payoff = payoff_of(world, player); payoff != 0) {
            facts.push_back((payoff > 0 ? "Won: " : "Lost: ") + std::to_string(std::abs(payoff)));
        }
        return facts;
    });
    game.show_table(show_hands);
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
        return static_cast<double>(payoff_of(world, player));
    });
    add_hand_display(model.schedule().game());
    model.setup(deal_hands);
    model.metric("payoff", [](const World& world) { return world.resource<Betting>().payoff; });
    return model;
}

}  // namespace takt::models
