#include "engine/game/table.hpp"

#include "models.hpp"

#include <takt/playtest.hpp>

namespace test {
namespace {

TEST_CASE("the bundled games pass the kit") {
    for (const Model& game : {models::connect4(), models::kuhn()}) {
        const PlaytestReport report = playtest(game, {.matches = 3});
        CAPTURE(report.problems);
        CHECK(report.problems.empty());
        CHECK(report.finished == 3);
    }
}

struct Call {
    bool high = false;
};
TAKT_DESCRIBE(Call, high)

struct Coin {
    std::int64_t side = 0;
};
TAKT_DESCRIBE(Coin, side)

struct Hint {
    std::int64_t side = 0;
};
TAKT_DESCRIBE(Hint, side)

using Flaw = std::function<void(Staged&, const Call&, std::int64_t coin)>;

void toss(Simulation& sim, Entity /*viewer*/) {
    sim.set_resource(Coin{sim.rng("coin").uniform(0, 1)});
}

/// Two players call in turn, over a coin that nobody sees. `flaw` runs with each call.
Model coin_game(const Flaw& flaw = {}, bool has_guess = true) {
    Model model{"coin", ""};
    turns::add(model.schedule());
    model.schedule().action("call", [flaw](Staged& staged, const Call& call) {
        if (turns::require_turn(staged)) {
            if (flaw) {
                flaw(staged, call, staged.resource<Coin>().side);
            }
            staged.resource<turns::Turns>().number == 4 ? staged.apply(turns::End{})
                                                        : staged.apply(turns::EndTurn{});
        }
    });
    model.schedule().game().secret<Coin>();
    if (has_guess) {
        model.schedule().game().guess(toss);
    }
    return model.setup([](Simulation& sim) {
        toss(sim, {});
        sim.apply(turns::Begin{{sim.spawn("ann"), sim.spawn("bob")}});
    });
}

std::string first_problem_of(const Model& game) {
    const PlaytestReport report = playtest(game, {.matches = 2});
    return report.problems.empty() ? "" : report.problems.front();
}

std::string problem_with(const Flaw& flaw) {
    return first_problem_of(coin_game(flaw));
}

TEST_CASE("the kit finds each kind of fault in a game, and none in a sound one") {
    CHECK(problem_with([](Staged&, const Call&, std::int64_t) {}).empty());
    CHECK_CONTAINS(problem_with([](Staged& staged, const Call&, std::int64_t coin) {
                       staged.emit(Hint{coin});
                   }),
                   "what comes of Call");
    CHECK_CONTAINS(problem_with([](Staged& staged, const Call& call, std::int64_t coin) {
                       if (call.high && coin == 0) {
                           staged.reject("no");
                       }
                   }),
                   "the list of legal actions would tell");
    CHECK_CONTAINS(
        problem_with([](Staged& staged, const Call&, std::int64_t) { staged.reject("never"); }),
        "nobody has a legal action");
    CHECK_CONTAINS(problem_with([](Staged&, const Call& call, std::int64_t) {
                       if (call.high) {
                           throw Error{"a slip"};
                       }
                   }),
                   "a slip");
    CHECK_CONTAINS(problem_with([calls = std::make_shared<std::int64_t>()](
                                    Staged& staged, const Call&, std::int64_t) {
                       staged.emit(Hint{++*calls});
                   }),
                   "seed 0, tick 0");
}

TEST_CASE("the kit lets a deadline pass, and finds a secret that it tells") {
    const auto problems_if_it = [](bool tells) {
        Model model{"coin", ""};
        turns::add(model.schedule());
        model.schedule().action("call",
                                [](Staged& staged, const Call&) { staged.apply(turns::End{}); });
        model.schedule().handle("time", [tells](const turns::DeadlinePassed&, Context& ctx) {
            ctx.propose().emit(Hint{tells ? ctx.resource<Coin>().side : 0});
        });
        const auto draw = [](Simulation& sim, Entity /*viewer*/) {
            sim.set_resource(Coin{sim.rng("coin").uniform(0, 1000)});
        };
        model.schedule().game().secret<Coin>().guess(draw);
        model.setup([draw](Simulation& sim) {
            draw(sim, {});
            sim.apply(turns::Begin{{sim.spawn("ann"), sim.spawn("bob")}});
            sim.apply(turns::SetDeadline{"turn", 1000});
        });
        return playtest(model, {.matches = 2}).problems;
    };
    CHECK(problems_if_it(false).empty());
    CHECK_CONTAINS(problems_if_it(true).at(0), "what comes of the next deadline would tell");
}

TEST_CASE("a reveal to some players is still checked for all others") {
    Model game = coin_game([](Staged& staged, const Call&, std::int64_t coin) {
        staged.emit(Hint{coin});
        staged.emit(RevealedTo{{staged.entity()}});
    });
    const std::string problem = first_problem_of(game);
    CHECK_CONTAINS(problem, R"(a secret: it is Hint {"side":)");
    CHECK_CONTAINS(problem, "Hide the event with game().secret<Hint>(sees)");
    CHECK(problem.size() < 280);
    game.schedule().game().secret<Hint>(only_own);
    CHECK(first_problem_of(game).empty());
}

TEST_CASE("a reveal with no audience warns once of each event that tells spectators") {
    Model game = coin_game([](Staged& staged, const Call& call, std::int64_t coin) {
        staged.emit(call);
        staged.emit(Hint{coin});
        staged.emit(Revealed{});
    });
    const PlaytestReport report = playtest(game, {.matches = 3});
    CHECK(report.problems.empty());
    REQUIRE(report.warnings.size() == 1);
    CHECK_CONTAINS(report.warnings[0], "the event Hint tells spectators a secret");
    const bool is_meant = GENERATE(false, true);
    is_meant ? game.schedule().game().announces<Hint>()
             : game.schedule().game().secret<Hint>(only_own);
    CHECK(playtest(game, {.matches = 3}).warnings.empty());
}

TEST_CASE("the kit finds a secret that is copied to a public row as it is dealt") {
    Model game = coin_game();
    game.population([](Simulation& sim) { sim.set_resource(Hint{sim.rng("die").uniform(0, 1)}); });
    CHECK(first_problem_of(game).empty());
    game.population(
        [](Simulation& sim) { sim.spawn("table", Hint{sim.world().resource<Coin>().side}); });
    CHECK_CONTAINS(first_problem_of(game),
                   R"(the set-up copies the secret Coin.side to Hint.side of "table")");
    game.schedule().game().guess([](Simulation& sim, Entity /*viewer*/) {
        sim.set_resource(Coin{sim.world().get<Hint>(sim.world().find("table")).side});
    });
    CHECK(first_problem_of(game).empty());

    Model redealt = coin_game([](Staged& staged, const Call&, std::int64_t) {
        const std::int64_t side = staged.rng().uniform(0, 51);
        staged.set(resource, Coin{side});
        staged.set(resource, Hint{side});
    });
    redealt.population([](Simulation& sim) { sim.set_resource(Hint{}); });
    CHECK_CONTAINS(first_problem_of(redealt), "copies the secret Coin.side to Hint.side,");
}

TEST_CASE("the kit finds a secret in the reason for refusing an action that no list has") {
    const bool has_guess = GENERATE(false, true);
    for (const bool tells : {false, true}) {
        Model game = coin_game({}, has_guess);
        game.schedule().action("ask", [tells](Staged& staged, const Hint& asked) {
            const std::optional<Coin> coin = staged.try_resource<Coin>();
            staged.reject(tells && coin && asked.side > 2 ? "it is " + std::to_string(coin->side)
                                                          : "no");
        });
        CHECK(contains(first_problem_of(game), "the refusal of Hint") == tells);
    }
}

}  // namespace
}  // namespace test
