// The bundled games, and bots.

#include "engine/game/table.hpp"

#include "connect4/connect4.hpp"
#include "estates/estates.hpp"
#include "models.hpp"

#include <map>

namespace test {
namespace {

using models::Drop;
namespace estate_game = models::estate_game;

Match connect4_after(std::string_view columns) {
    Match match{models::connect4().start()};
    for (const char column : columns) {
        REQUIRE(match.act(match.to_act().at(0), Drop{column - '0'}).accepted);
    }
    return match;
}

std::int64_t winner_of(const Match& match) {
    return match.sim().model()->measure(match.world(), 1).as<std::int64_t>();
}

TEST_CASE("connect4 rejects a move out of turn, off the board, in a full column or after the end") {
    Match match = connect4_after("111111");
    const Entity red = match.world().find("red");
    CHECK(match.act(match.world().find("yellow"), Drop{2}).reason == "it is not your turn");
    CHECK(match.act(red, Drop{0}).reason == "the column must be from 1 to 7");
    CHECK(match.act(red, Drop{8}).reason == "the column must be from 1 to 7");
    CHECK(match.act(red, Drop{1}).reason == "the column is full");
    CHECK(match.legal_actions(red).size() == 6);

    Simulation ended = connect4_after("1212121").sim().fork();
    ended.submit(ended.world().find("yellow"), Drop{2});
    CHECK(ended.tick().receipts.at(0).reason == "the game is over");
}

TEST_CASE("connect4 is won in each direction, or drawn") {
    CHECK(winner_of(connect4_after("1212121")) == 1);
    CHECK(winner_of(connect4_after("14151627")) == 2);
    CHECK(winner_of(connect4_after("12233434474")) == 1);
    CHECK(winner_of(connect4_after("76655454414")) == 1);
    const Match drawn = connect4_after("121212212121343434434343565656656565777777");
    CHECK(drawn.is_over());
    CHECK(winner_of(drawn) == 0);
}

TEST_CASE("a bot that searches takes a win, and stops a loss") {
    for (const auto& [columns, best] : {std::pair{"717172", 7}, std::pair{"11223", 4}}) {
        const Match match = connect4_after(columns);
        Rng rng{Seed{1}};
        CHECK(choose(search_bot({.playouts = 200}), match, match.to_act().at(0), rng)
                  .as<Drop>()
                  .column == best);
    }
}

TEST_CASE("a bot's choice does not depend on what it cannot see") {
    const Match match{models::kuhn().start({.seed = 3})};
    const Entity first = match.to_act().at(0);
    const Bot peeker = [&](const Match& view, Entity self, std::span<const Value> legal, Rng& rng) {
        CHECK(view.world().get<cards::Zone>(view.world().find("second")).cards.empty());
        return search_bot({.playouts = 10})(view, self, legal, rng);
    };
    for (std::uint64_t seed = 0; seed != 8; ++seed) {
        Rng one{Seed{seed}};
        Rng other{Seed{seed}};
        CHECK(to_json(choose(peeker, match, first, one)) ==
              to_json(choose(peeker, match.guess(first, seed), first, other)));
        CHECK(one.next() == other.next());
    }
}

struct Estates {
    Estates() {
        // Plays on to the first auction.
        while (match.to_act().size() == 1) {
            match.wait(*match.time_left());
        }
    }

    PlayResult bid(Entity player, const std::string& amount) {
        Value order = match.legal_actions(player).at(0);
        order.edit()["amount"].parse(amount);
        return match.act(player, order);
    }

    Match match{models::estates().start({.seed = 1})};
    std::vector<Entity> players = match.players();
};

TEST_CASE_METHOD(Estates, "in estates, the highest sealed bid wins at the second highest") {
    const std::int64_t cash = estate_game::cash_of(match.world(), players[1]);
    CHECK(bid(players[0], "301").reason == "a bid must be from 0 to your cash");
    bid(players[1], "90");
    bid(players[0], "35");
    SECTION("when all are in") {
        bid(players[2], "20");
    }
    SECTION("at the deadline") {
        match.wait(*match.time_left());
    }
    CHECK(estate_game::cash_of(match.world(), players[1]) == cash - 35);
    CHECK(estate_game::estates_of(match.world(), players[1]).size() == 1);
}

/// Returns who had each turn that was not an extra one, when the game moves for everybody.
std::vector<Entity> regular_turns_of(Match& match) {
    std::vector<Entity> turns;
    for (; !match.is_over(); match.wait(*match.time_left())) {
        const Entity regular = match.world().resource<turns::Turns>().regular;
        turns.empty() || turns.back() != regular ? turns.push_back(regular) : void();
    }
    return turns;
}

TEST_CASE("in estates, a double takes nobody else's turn") {
    int doubles = 0;
    for (std::uint64_t seed = 0; seed != 40; ++seed) {
        Match match{
            models::estates().start({.seed = seed}, Value::of(estate_game::Charter{3, 5000, 1}))};
        CHECK(regular_turns_of(match) == match.players());
        doubles += match.world().resource<turns::Turns>().number > 4 ? 1 : 0;
    }
    CHECK(doubles > 5);
}

TEST_CASE("a world of estates that does not count rounds ends after its number of turns") {
    Match match{models::estates().start({}, Value::of(estate_game::Charter{3, 5000, 4}))};
    REQUIRE(match.sim()
                .edit([](UpdateSet& set) { set.remove<estate_game::Round>(resource); })
                .accepted);
    regular_turns_of(match);
    CHECK(match.world().resource<turns::Turns>().number == 3 * 4 + 1);
}

TEST_CASE("random matches of estates have rent, trades and bankruptcies, and end") {
    const Model model = models::estates();
    std::map<std::string, int> seen;
    for (std::int64_t players = 2; players <= 6; ++players) {
        Match match{model.start({.seed = static_cast<std::uint64_t>(players)},
                                Value::of(estate_game::Charter{players, 200, 12}))};
        Rng rng{Seed{5}};
        while (!match.is_over()) {
            const Entity player = match.to_act().at(0);
            const Value action = choose(random_bot(), match, player, rng);
            const PlayResult played = match.act(player, action);
            REQUIRE(played.accepted);
            ++seen[action.type().name()];
            for (const Event& event : played.events) {
                ++seen[event.value.type().name()];
            }
        }
    }
    for (const char* name : {"RentDue", "Auctioned", "Sell", "Buy", "Bankrupt"}) {
        CAPTURE(name);
        CHECK(seen[name] > 0);
    }
    CHECK(seen["Outcome"] == 5);
}

}  // namespace
}  // namespace test
