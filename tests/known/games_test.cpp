// Figures that are known from elsewhere, counted through the engine.

#include "support/catch.hpp"

#include "connect4/connect4.hpp"
#include "models.hpp"

#include <takt/bundled_libraries.hpp>
#include <takt/cards.hpp>
#include <takt/json.hpp>
#include <takt/match.hpp>
#include <takt/playtest.hpp>
#include <takt/script.hpp>

#include <map>

namespace test {
namespace {

using namespace takt;

/// Calls `visit(match)` in each position that is one legal action on from a world.
template <class Visit>
void each_successor(Match& match, const World& world, const Visit& visit) {
    match.sim().restore(world);
    for (const Entity player : match.to_act()) {
        for (const Value& action : match.legal_actions(player)) {
            match.sim().restore(world);
            match.act(player, action);
            visit(match);
        }
    }
}

TEST_CASE("Connect Four has the positions of OEIS A212693") {
    Match match{models::connect4().start()};
    std::map<std::uint64_t, World> positions{{match.world().hash(), match.world()}};
    std::vector<std::size_t> counts{1};
    while (counts.size() != 9) {
        for (const auto& [hash, world] : std::exchange(positions, {})) {
            each_successor(match, world, [&](const Match& next) {
                positions.try_emplace(next.world().hash(), next.world());
            });
        }
        counts.push_back(positions.size());
    }
    CHECK(counts == std::vector<std::size_t>{1, 7, 49, 238, 1120, 4263, 16422, 54859, 184275});
}

Model tictactoe() {
    return load_script(TAKT_SOURCE "/models/tictactoe/tictactoe.lua",
                       {.libraries = bundled_libraries()});
}

// Here because they are too slow under a sanitizer.
TEST_CASE("estates and tic-tac-toe pass the kit") {
    for (const Model& game : {models::estates(), tictactoe()}) {
        const PlaytestReport report = playtest(game, {.matches = 2});
        CAPTURE(game.name(), report.problems);
        CHECK(report.problems.empty());
        CHECK(report.finished == 2);
    }
}

TEST_CASE("tic-tac-toe has 255,168 games") {
    Match match{tictactoe().start()};
    const Entity first = match.players().at(0);
    // Each position stands for all the games that lead to it.
    std::map<std::uint64_t, std::pair<World, std::int64_t>> positions{
        {match.world().hash(), {match.world(), 1}}};
    std::map<double, std::int64_t> games_by_score;
    while (!positions.empty()) {
        for (const auto& [hash, position] : std::exchange(positions, {})) {
            each_successor(match, position.first, [&, games = position.second](const Match& next) {
                (next.is_over() ? games_by_score[next.score(first)]
                                : positions.try_emplace(next.world().hash(), next.world(), 0)
                                      .first->second.second) += games;
            });
        }
    }
    CHECK(games_by_score ==
          std::map<double, std::int64_t>{{0, 77'904}, {0.5, 46'080}, {1, 131'184}});
}

/// The thirds with which a card bets after some choices, in the equilibrium in which the first
/// player never opens.
std::int64_t thirds_to_bet(const std::string& choices, cards::Card card) {
    const std::map<std::string, std::array<std::int64_t, 3>> thirds{
        {"", {0, 0, 0}}, {"p", {1, 0, 3}}, {"b", {0, 1, 3}}, {"pb", {0, 1, 3}}};
    return thirds.at(choices).at(static_cast<std::size_t>(card - 1));
}

/// To the first player, in 27ths. `free` plays each of its cards as the bits of `plan` say, and not
/// as above.
std::int64_t worth(const Match& match, Entity free, unsigned plan, const std::string& choices = "",
                   std::int64_t weight = 27) {
    if (match.is_over()) {
        return weight * static_cast<std::int64_t>(match.score(match.players().at(0)));
    }
    const Entity player = match.to_act().at(0);
    const cards::Card card = match.view(player).world().get<cards::Zone>(player).cards.at(0);
    const auto bit = static_cast<unsigned>(card - 1 + (choices.ends_with('b') ? 3 : 0));
    const std::int64_t bets =
        player == free ? 3 * ((plan >> bit) & 1U) : thirds_to_bet(choices, card);
    std::int64_t total = 0;
    for (const Value& action : match.legal_actions(player)) {
        const bool is_bet = to_json(action) == R"({"choice":"bet"})";
        Match next = match.fork();
        next.act(player, action);
        total += worth(next, free, plan, choices + (is_bet ? 'b' : 'p'),
                       weight * (is_bet ? bets : 3 - bets) / 3);
    }
    return total;
}

TEST_CASE("Kuhn poker is worth -1/18 to the first player, and neither can do better") {
    const Model kuhn = models::kuhn();
    std::map<std::vector<cards::Card>, Match> deals;
    for (std::uint64_t seed = 0; seed != 100; ++seed) {
        Match match{kuhn.start({.seed = seed})};
        std::vector<cards::Card> hands;
        for (const Entity player : match.players()) {
            hands.push_back(match.world().get<cards::Zone>(player).cards.at(0));
        }
        deals.try_emplace(hands, std::move(match));
    }
    REQUIRE(deals.size() == 6);
    const auto over_all_deals = [&](Entity free, unsigned plan) {
        std::int64_t total = 0;
        for (const auto& [hands, match] : deals) {
            total += worth(match, free, plan);
        }
        return total;
    };
    constexpr std::int64_t value = -6 * 27 / 18;
    CHECK(over_all_deals({}, 0) == value);
    const std::vector<Entity> players = deals.begin()->second.players();
    for (unsigned plan = 0; plan != 64; ++plan) {
        CHECK(over_all_deals(players[0], plan) <= value);
        CHECK(over_all_deals(players[1], plan) >= value);
    }
}

}  // namespace
}  // namespace test
