#include "support/town.hpp"

#include <map>

namespace test {
namespace {

TEST_CASE("a history goes back to any of its ticks, and forgets older ones") {
    Simulation sim = town();
    takt::History history{sim, 5};
    std::vector hashes{sim.hash()};
    for (int tick = 0; tick != 12; ++tick) {
        run_town(sim, 1);
        hashes.push_back(sim.hash());
    }
    CHECK(history.oldest() == 7);
    CHECK(history.world_at(7).hash() == hashes[7]);
    CHECK_ERROR(history.rewind(6), "it holds ticks 7 to 12");
    meddle(sim);
    history.rewind(9);
    CHECK(sim.hash() == hashes[9]);
    CHECK_ERROR(history.world_at(10), "no tick 10");
    run_town(sim, 3);
    CHECK(sim.hash() == hashes[12]);
    CHECK_ERROR(takt::History(sim, 1), "has a history already");
    sim.restore(takt::World{});
    CHECK(history.oldest() == 0);
    sim = town();
    CHECK_ERROR(history.oldest(), "lost its simulation");
}

TEST_CASE("actions that come late give the worlds that they would have given on time") {
    const auto gift_for = [](std::uint64_t tick) {
        return Gift{{2, 0}, static_cast<std::int64_t>(tick % 4)};
    };
    const auto run_tick = [&](Simulation& sim, bool on_time) {
        meddle(sim);
        if (on_time) {
            sim.submit(Entity{0, 0}, gift_for(sim.world().tick() + 1));
        }
        sim.tick();
    };
    Simulation punctual = town();
    Simulation sim = town();
    takt::History history{sim, 8};
    std::vector hashes{sim.hash()};
    std::multimap<std::uint64_t, std::uint64_t> arrivals;
    takt::Rng rng{5};
    for (std::uint64_t tick = 1; tick <= 60; ++tick) {
        run_tick(punctual, true);
        run_tick(sim, false);
        hashes.push_back(punctual.hash());
        arrivals.emplace(std::min<std::uint64_t>(tick + rng.uniform(0U, 7U), 60), tick);
        for (auto [late, end] = arrivals.equal_range(tick); late != end; ++late) {
            history.submit_at(late->second, Entity{0, 0}, gift_for(late->second));
        }
        CHECK(history.resimulate() == 0);
        CHECK(tick - history.oldest() <= 2 * 8 + 8);
    }
    CHECK(sim.hash() == punctual.hash());
    for (std::uint64_t tick = 52; tick <= 60; ++tick) {
        CHECK(history.world_at(tick).hash() == hashes[tick]);
    }
    CHECK_ERROR(history.submit_at(history.oldest(), {}, Gift{}), "too late");
    CHECK_ERROR(history.submit_at(60, {}, Point{}), "no rule translates");
}

TEST_CASE("running again reports each tick, keeps the queue, and counts edits that now fail") {
    Schedule rules = no_overdraft();
    rules.translate("spend", [](UpdateSet& set, Entity actor, const Gift& gift) {
        set.subtract(actor, &Purse::coins, gift.coins);
    });
    Simulation sim{rules};
    const Entity ann = sim.spawn(Purse{10});
    takt::History history{sim, 4};
    sim.tick();
    sim.tick();
    REQUIRE(sim.edit([&](UpdateSet& set) { set.subtract(ann, &Purse::coins, 8); }).accepted);
    sim.submit(ann, Gift{{}, 1});
    history.submit_at(1, ann, Gift{{}, 5});
    CHECK_THROWS(history.resimulate([](const takt::TickReport&) { throw 1; }));
    CHECK(sim.world().get<Purse>(ann).coins == 2);
    std::vector<std::size_t> receipts;
    CHECK(history.resimulate([&](const takt::TickReport& report) {
        receipts.push_back(report.receipts.size());
    }) == 1);
    CHECK(receipts == std::vector<std::size_t>{1, 0});
    sim.tick();
    CHECK(sim.world().get<Purse>(ann).coins == 4);
}

}  // namespace
}  // namespace test
