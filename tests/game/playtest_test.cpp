#include "game/table.hpp"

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

/// Two players call in turn, over a coin that nobody sees. `flaw` runs with each call.
std::string problem_with(const std::function<void(Staged&, const Call&, std::int64_t coin)>& flaw) {
    Model model{"coin", ""};
    turns::add(model.schedule());
    model.schedule().action("call", [flaw](Staged& staged, const Call& call) {
        if (turns::require_turn(staged)) {
            flaw(staged, call, staged.resource<Coin>().side);
            staged.resource<turns::Turns>().number == 4 ? staged.apply(turns::End{})
                                                        : staged.apply(turns::EndTurn{});
        }
    });
    const auto toss = [](Simulation& sim, Entity /*viewer*/) {
        sim.set_resource(Coin{sim.rng("coin").uniform(0, 1)});
    };
    model.schedule().game().secret<Coin>().guess(toss);
    model.setup([toss](Simulation& sim) {
        toss(sim, {});
        sim.apply(turns::Begin{{sim.spawn("ann"), sim.spawn("bob")}});
    });
    const PlaytestReport report = playtest(model, {.matches = 2});
    return report.problems.empty() ? "" : report.problems.front();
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
        const auto toss = [](Simulation& sim, Entity /*viewer*/) {
            sim.set_resource(Coin{sim.rng("coin").uniform(0, 1000)});
        };
        model.schedule().game().secret<Coin>().guess(toss);
        model.setup([toss](Simulation& sim) {
            toss(sim, {});
            sim.apply(turns::Begin{{sim.spawn("ann"), sim.spawn("bob")}});
            sim.apply(turns::SetDeadline{"turn", 1000});
        });
        return playtest(model, {.matches = 2}).problems;
    };
    CHECK(problems_if_it(false).empty());
    CHECK_CONTAINS(problems_if_it(true).at(0), "what comes of the next deadline would tell");
}

}  // namespace
}  // namespace test
