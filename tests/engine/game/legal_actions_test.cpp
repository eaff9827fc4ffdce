// Lists of actions, trying them, and playouts.

#include "engine/game/table.hpp"

#include "models.hpp"

#include <takt/comparison.hpp>
#include <takt/playtest.hpp>

#include <map>

namespace test {
namespace {

struct Heap {
    std::int64_t stones = 0;
};
TAKT_DESCRIBE(Heap, stones)

struct Lift {
    std::int64_t stones = 0;
};
TAKT_DESCRIBE(Lift, stones)

struct Patience {
    std::int64_t ticks = 0;
};
TAKT_DESCRIBE(Patience, ticks)

using LiftList = std::function<std::vector<Lift>(const Reader&, Entity)>;

std::vector<Lift> lifts_up_to(std::int64_t most) {
    std::vector<Lift> lifts;
    for (std::int64_t stones = 1; stones <= most; ++stones) {
        lifts.push_back({stones});
    }
    return lifts;
}

std::vector<Lift> legal_lifts(const Reader& world, Entity player) {
    return lifts_up_to(world.resource<turns::Turns>().player == player
                           ? std::min<std::int64_t>(3, world.resource<Heap>().stones)
                           : 0);
}

/// Each lifts one to three of eleven stones. Other rules work in the stage of the actions too.
Model heap_game(const LiftList& list, bool exact) {
    Model model{"heap", ""};
    Schedule& rules = model.schedule();
    turns::add(rules);
    rules.register_types<Heap>();
    rules.action("lift", [](Staged& staged, Entity player, const Lift& lift) {
        if (turns::require_turn(staged)) {
            staged.spawn(Patience{});
            staged.subtract(resource, &Heap::stones, lift.stones);
            const std::int64_t left = staged.resource<Heap>().stones;
            staged.require(lift.stones >= 1 && lift.stones <= 3 && left >= 0, "not so many");
            left == 0 ? staged.apply(turns::End{{player}}) : staged.apply(turns::EndTurn{});
        }
    });
    rules.each("wait", Stage::input, [](Patience& patience) { ++patience.ticks; });
    exact ? rules.game().legal_actions<Lift>(list) : rules.game().candidates<Lift>(list);
    model.setup([](Simulation& sim) {
        sim.set_resource(Heap{11});
        sim.apply(turns::Begin{{sim.spawn("ann", Patience{}), sim.spawn("bob", Patience{})}});
    });
    return model;
}

Model loosely_listed() {
    return heap_game([](const Reader&, Entity) { return lifts_up_to(5); }, false);
}

std::string problem_in(const Model& game) {
    const PlaytestReport report = playtest(game, {.matches = 3});
    return report.problems.empty() ? "" : report.problems.front();
}

TEST_CASE("trying candidates finds what an exact list holds, and changes nothing") {
    Match tried{loosely_listed().start()};
    Match exact{heap_game(legal_lifts, true).start()};
    while (!tried.is_over()) {
        const std::uint64_t before = tried.world().hash();
        const turns::Turns& held = tried.world().resource<turns::Turns>();
        for (const Entity player : held.players) {
            CHECK(tried.legal_actions(player) == exact.legal_actions(player));
        }
        CHECK(tried.world().hash() == before);
        const Entity player = held.player;
        const Value action = tried.legal_actions(player).back();
        CHECK(tried.act(player, action).accepted);
        CHECK(exact.act(player, action).accepted);
    }
    CHECK(tried.world().tick() == 4);
    CHECK(tried.world().hash() == exact.world().hash());
}

TEST_CASE("a playout makes only legal moves, one a tick, and its replay verifies") {
    for (const Model& game : {loosely_listed(), models::connect4(), models::kuhn()}) {
        Match match{game.start()};
        std::ostringstream replay;
        match.sim().record(replay, {.detail = RecordOptions::Detail::full});
        Rng rng{Seed{3}};
        const std::uint64_t start = match.world().tick();
        CHECK(match.play_out(rng, 1) == 1);
        const std::size_t rest = match.play_out(rng);
        CHECK(match.is_over());
        CHECK(match.world().tick() == start + 1 + rest);
        CHECK(match.play_out(rng) == 0);
        match.sim().stop_recording();
        CHECK(verify(Archive::from_bytes(replay.str()), game.schedule()).ok());
    }
}

TEST_CASE("a playout picks each legal action as often as any other") {
    const Match start{loosely_listed().start()};
    Rng rng{Seed{1}};
    std::map<std::int64_t, int> left;
    for (int i = 0; i != 600; ++i) {
        Match match = start.fork();
        match.play_out(rng, 1);
        ++left[match.world().resource<Heap>().stones];
    }
    REQUIRE(left.size() == 3);
    for (const std::int64_t stones : {8, 9, 10}) {
        CHECK(left[stones] > 160);
    }
}

TEST_CASE("the kit and a playout find a list that is not exact") {
    CHECK(problem_in(heap_game(legal_lifts, true)).empty());
    const Model too_many = heap_game(
        [](const Reader& world, Entity player) {
            return lifts_up_to(legal_lifts(world, player).empty() ? 0 : 4);
        },
        true);
    CHECK_CONTAINS(problem_in(too_many), "is listed as legal, but was rejected: not so many");
    const Model too_few = heap_game(
        [](const Reader& world, Entity player) {
            std::vector<Lift> lifts = legal_lifts(world, player);
            lifts.resize(std::min<std::size_t>(lifts.size(), world.tick() == 0 ? 3 : 1));
            return lifts;
        },
        true);
    CHECK_CONTAINS(problem_in(too_few), "is accepted, but is not listed as legal");

    Match match{
        heap_game([](const Reader&, Entity) { return std::vector{Lift{9}}; }, true).start()};
    Rng rng{Seed{1}};
    CHECK_ERROR(match.play_out(rng), "Lift {\"stones\":9} is listed as legal");
}

}  // namespace
}  // namespace test
