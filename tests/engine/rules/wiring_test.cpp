#include "support/toys.hpp"

namespace test {
namespace {

using takt::Need;
using takt::SystemBuilder;

class Prices {
public:
    virtual ~Prices() = default;
    [[nodiscard]] virtual int price() const = 0;
};

struct Stall {
    std::string name;
};

// Prices is not its first base, so finding it takes more than a cast of the address.
struct Shop : Stall, Prices {
    Shop(std::string shop_name, int shop_price) : Stall{std::move(shop_name)}, asks{shop_price} {}
    void configure(SystemBuilder& builder) const { builder.name(name); }
    [[nodiscard]] int price() const override { return asks; }
    int asks;
};

struct Shopper {
    static void configure(SystemBuilder& builder) { builder.name("shopper").stage(Stage::late); }
    void execute(Purse& purse, Need<Prices> prices) const {
        purse.coins -= baskets * prices->price();
    }
    std::int64_t baskets = 2;
};

struct Nameless {
    static void configure(SystemBuilder& /*builder*/) {}
};

void nothing() {}

TEST_CASE("a needed system is injected by interface or by class, whichever was added first") {
    Schedule schedule;
    schedule.add(Shopper{});
    schedule.translate(
        "ask", [](UpdateSet& set, const Ping&, Need<Shop> shop) { set.emit(Ping{shop->asks}); });
    schedule.add(Shop{"corner", 7});
    Simulation sim{schedule};
    const Entity ann = sim.spawn(Purse{20});
    sim.submit(Ping{});
    CHECK(sim.tick().events_of<Ping>() == std::vector<Ping>{{7}});
    CHECK(sim.world().get<Purse>(ann).coins == 6);
}

TEST_CASE("a missing or ambiguous dependency is an error naming both sides") {
    Schedule schedule;
    schedule.add(Shopper{});
    CHECK_ERROR(Simulation{schedule}, "system \"shopper\" (");
    CHECK_ERROR(Simulation{schedule}, "::Prices, which no system is or derives from");
    schedule.add(Shop{"corner", 1});
    schedule.add(Shop{"mall", 2});
    CHECK_ERROR(Simulation{schedule}, "Prices, which could be system \"corner\"");
    CHECK_ERROR(Simulation{schedule}, " or system \"mall\"");

    Schedule agents;
    agents.each("look", Stage::update, [](Purse&, takt::Given<Point>) {});
    CHECK_ERROR(Simulation{agents}, "needs test::Point, which no provider returns");
    agents.provide("near", [] { return Point{}; });
    agents.provide("far", [] { return Point{}; });
    CHECK_ERROR(Simulation{agents}, "which could be provider \"near\"");
}

TEST_CASE("unsound rules are refused when the simulation is built") {
    Schedule schedule;
    const auto refusal = [&] {
        return error_of([&] { Simulation{std::exchange(schedule, {})}.tick(); });
    };

    schedule.system("clean", Stage::update, nothing).after("haul");
    schedule.system("haul", Stage::update, nothing).after("scrap");
    schedule.system("scrap", Stage::update, nothing).after("haul");
    CHECK(refusal() == "stage \"update\" has a cycle: haul -> scrap -> haul");

    schedule.system("twin", Stage::update, nothing);
    schedule.invariant("twin", [](const Purse&) { return true; });
    CHECK_CONTAINS(refusal(), "has the same name as system \"twin\"");

    schedule.add(Nameless{});
    CHECK_CONTAINS(refusal(), "has no name");

    schedule.system("lost", Stage{"updat"}, nothing);
    CHECK_CONTAINS(refusal(), "unknown stage \"updat\": the nearest is \"update\"");

    schedule.system("bank").owns<Purse>();
    schedule.system("mint").owns<Purse>();
    CHECK_CONTAINS(refusal(), "both own Purse");

    schedule.system("bank").owns<Purse>();
    schedule.merge<Purse>(takt::last_wins);
    CHECK_CONTAINS(refusal(), "would change rows that system \"bank\" owns");

    schedule.accept("one", [](takt::Staged&, const Ping&) {});
    schedule.accept("two", [](takt::Staged&, const Ping&) {});
    CHECK_CONTAINS(refusal(), "both accept Ping");

    schedule.agent("mute", Stage::update, [](Purse&) { return std::optional<Ping>{}; });
    CHECK_CONTAINS(refusal(), "returns Ping, which no rule translates");
}

TEST_CASE("a mistake in one call is refused at that call") {
    Schedule schedule;
    CHECK_ERROR(schedule.each("greedy", Stage::update, [](Purse&, Purse&) {}),
                "rewrites Purse twice");
    CHECK_ERROR(schedule.system("bank").owns<Purse>([](const Point&) { return true; }),
                "takes Point, but is given Purse");
    CHECK_ERROR(schedule.set_step(takt::Duration{0}), "above zero");
    Simulation sim{schedule};
    CHECK_ERROR(sim.submit(Ping{}), "cannot submit Ping, which no rule translates");
    CHECK_ERROR(sim.disable("bnak"), "the nearest is \"bank\"");
    CHECK_ERROR(sim.tick(takt::Duration{-1}), "time cannot go backwards");
}

TEST_CASE("an order against a rule that is not there is logged, and is no error") {
    Schedule schedule;
    schedule.system("early", Stage::input, nothing);
    schedule.system("eager", Stage::update, nothing).before("early");
    std::ostringstream log;
    const Simulation sim{schedule, quiet(&log)};
    CHECK_CONTAINS(log.str(), "before \"early\", which is impossible");
}

TEST_CASE("changing a schedule does not change the simulations already built from it") {
    Schedule schedule;
    Simulation lax{schedule};
    schedule.invariant("poor", [](const Purse& purse) { return purse.coins == 0; });
    CHECK_NOTHROW(lax.spawn(Purse{1}));
    CHECK_ERROR(Simulation{schedule}.spawn(Purse{1}), "poor");
}

}  // namespace
}  // namespace test
