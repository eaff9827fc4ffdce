#include "systems/economy.hpp"

namespace test {
namespace {

using market::AcceptOffer;
using market::MakeOffer;
using market::OfferId;

TEST_CASE_METHOD(Economy, "an offer goes to the first who accepts it") {
    REQUIRE(run(ann, MakeOffer{wheat, Side::sell, 3, 10}).empty());
    const auto offer = result<OfferId>();
    CHECK(grain(ann) == 90);
    sim.submit(ann, AcceptOffer{offer});
    sim.submit(bob, market::WithdrawOffer{offer});
    sim.submit(bob, AcceptOffer{offer});
    sim.submit(cat, AcceptOffer{offer});
    CHECK(tick() == Reasons{"cannot trade with oneself", "only its maker can withdraw an offer", "",
                            "unknown offer"});
    CHECK(fills() == Reasons{"bob ann 10@3"});
    CHECK((money(ann) == 1030 && grain(bob) == 110));
}

TEST_CASE_METHOD(Economy, "an offer to one target is to others as one that does not exist") {
    run(ann, MakeOffer{wheat, Side::buy, 5, 10, bob});
    const auto secret = result<OfferId>();
    run(dan, MakeOffer{wheat, Side::sell, 9, 1});
    CHECK(market::offers_for(sim.world(), bob).size() == 2);
    CHECK(market::offers_for(sim.world(), bob).at(0).id == secret);
    CHECK(market::offers_for(sim.world(), cat).size() == 1);
    CHECK(market::offers_for(sim.world(), dan).empty());
    CHECK(run(cat, AcceptOffer{secret}) == "unknown offer");
    CHECK(run(cat, market::WithdrawOffer{secret}) == "unknown offer");
    CHECK(run(bob, AcceptOffer{secret}).empty());
    CHECK(fills() == Reasons{"ann bob 10@5"});
}

TEST_CASE_METHOD(Economy, "an offer lasts through its last tick, and then gives back its hold") {
    run(ann, MakeOffer{wheat, Side::buy, 5, 10, {}, 3});
    const auto offer = result<OfferId>();
    tick();
    CHECK(money(ann) == 950);
    Simulation in_time = sim.fork();
    in_time.submit(bob, AcceptOffer{offer});
    CHECK(in_time.tick().receipts[0].accepted);
    tick();
    CHECK(money(ann) == 1000);
    CHECK(run(bob, AcceptOffer{offer}) == "unknown offer");
    CHECK(run(ann, MakeOffer{wheat, Side::buy, 5, 10, {}, 4}) == "the offer has expired already");
}

TEST_CASE("offers are refused with a reason, and can be withdrawn") {
    Economy town{false};
    const auto [wheat, ann, bob] = std::array{town.wheat, town.ann, town.bob};
    CHECK(town.run(ann, MakeOffer{wheat, Side::sell, -1}) == "price must not be negative");
    CHECK(town.run(ann, MakeOffer{wheat, Side::sell, 1, 101}) == "not enough wheat");
    CHECK(town.run(ann, MakeOffer{wheat, Side::sell, 1, 1, ann}) == "cannot trade with oneself");
    CHECK(town.run(ann, MakeOffer{wheat, Side::sell, 1, 1, wheat}) == "the target has no account");
    town.run(ann, MakeOffer{wheat, Side::sell, 11, 100});
    const auto offer = town.result<OfferId>();
    CHECK(town.run(bob, AcceptOffer{offer}) == "not enough money");
    town.sim.apply(ledger::Retire{ann, 1, "wheat"});
    CHECK(town.run(bob, AcceptOffer{offer}) == "the offer is no longer covered");
    CHECK(town.run(ann, market::WithdrawOffer{offer}).empty());
    CHECK(market::offers_for(town.sim.world(), bob).empty());
}

TEST_CASE("an agent is given the offers that it can accept") {
    Economy town{true, [](Schedule& schedule) {
                     schedule.agent("shop", Stage::update,
                                    [](const Ping&, const takt::Given<market::Offers>& offers) {
                                        return offers->empty()
                                                   ? std::nullopt
                                                   : std::optional{AcceptOffer{offers->front().id}};
                                    });
                 }};
    REQUIRE(town.sim.edit([&](UpdateSet& set) { set.insert(town.cat, Ping{}); }).accepted);
    town.run(town.ann, MakeOffer{town.wheat, Side::sell, 1, 1, town.bob});
    CHECK(town.fills().empty());
    town.run(town.ann, MakeOffer{town.wheat, Side::sell, 2, 1, town.cat});
    CHECK(town.fills() == Reasons{"cat ann 1@2"});
}

TEST_CASE_METHOD(Economy, "an offer keeps its market open, and goes with its maker or its target") {
    const Entity eve = ledger::open(sim);
    const auto destroys = [&](Entity entity) {
        return sim.edit([&](UpdateSet& set) { set.destroy(entity); }).accepted;
    };
    run(eve, MakeOffer{wheat, Side::buy, 0});
    const auto orphan = result<OfferId>();
    run(ann, MakeOffer{wheat, Side::buy, 5, 1, eve});
    CHECK_FALSE(destroys(wheat));
    REQUIRE(destroys(eve));
    CHECK(market::offers_for(sim.world(), bob).empty());
    CHECK(run(bob, AcceptOffer{orphan}) == "unknown offer");
    CHECK(destroys(wheat));
    while (sim.world().tick() != 64) {
        tick();
    }
    CHECK(money(ann) == 1000);
}

}  // namespace
}  // namespace test
