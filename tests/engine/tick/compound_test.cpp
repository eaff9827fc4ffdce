#include "support/toys.hpp"

#include <set>

namespace test {
namespace {

void two_members(takt::Systems& members) {
    members.system("a", Stage::update, idle);
    members.system("b", Stage::update, idle);
}

TEST_CASE("others are ordered against a member, or against the whole group") {
    Schedule schedule;
    schedule.system("last", Stage::update, idle).after("group");
    schedule.system("between", Stage::update, idle).after("a").before("b");
    schedule.compound("group", two_members).after("first");
    schedule.system("first", Stage::update, idle);
    CHECK(turns_of(Simulation{schedule}.tick()) == "first a between b last");
    CHECK(schedule.outline().at("b").group == "group");
}

TEST_CASE("the successors of a group wait for every member, in nested groups too") {
    Schedule schedule;
    schedule.system("after group", Stage::update, idle).after("outer");
    schedule.system("after a", Stage::update, idle).after("a");
    schedule.compound("outer", [](takt::Systems& outer) {
        outer.system("closing", Stage::update, idle).after("outer");
        outer.compound("inner", [](takt::Systems& inner) {
            two_members(inner);
            inner.system("c", Stage::update, [] { throw 1; });
        });
    });
    CHECK(turns_of(Simulation{schedule, quiet()}.tick()) ==
          "a after a b c:threw closing:dependency_failed after group:dependency_failed");
}

TEST_CASE("a nested group that is ordered against its parent goes against the parent's others") {
    Schedule schedule;
    schedule.compound("outer", [](takt::Systems& outer) {
        outer.compound("inner", two_members).after("outer");
        outer.system("c", Stage::update, idle);
    });
    CHECK(turns_of(Simulation{schedule}.tick()) == "c a b");
}

TEST_CASE("a member's own priority, even 0, stands over its group's") {
    Schedule schedule;
    schedule
        .compound("group",
                  [](takt::Systems& members) {
                      members
                          .system("own", Stage::update,
                                  [](Context& ctx) { ctx.propose().emit(Ping{1}); })
                          .priority(0);
                      members.system("heir", Stage::update,
                                     [](Context& ctx) { ctx.propose().emit(Ping{2}); });
                  })
        .priority(5);
    CHECK(Simulation{schedule}.tick().events_of<Ping>() == std::vector{Ping{2}, Ping{1}});
}

struct Misspelt {
    static void configure(takt::SystemBuilder& builder) { builder.name("misspelt"); }
    static void exeucte(Purse& /*unused*/) {}
};

TEST_CASE("a class that does nothing is warned of") {
    Schedule schedule;
    schedule.add<Misspelt>();
    std::ostringstream log;
    const Simulation unneeded{schedule, quiet(&log)};
    CHECK_CONTAINS(log.str(), "has no public execute");
    log.str("");
    schedule.system("user", Stage::update, [](takt::Need<Misspelt>) {});
    const Simulation needed{schedule, quiet(&log)};
    CHECK(log.str().empty());
}

TEST_CASE("a group's condition, period and being disabled hold for all its members alike") {
    Schedule schedule;
    schedule.compound("group", two_members).every(2).when([](Context& ctx) {
        return ctx.rng().chance(0.5);
    });
    Simulation sim{schedule};
    std::set<std::string> seen;
    for (int tick = 0; tick != 60; ++tick) {
        seen.insert(turns_of(sim.tick()));
    }
    CHECK(seen == std::set<std::string>{"a b", "a:condition_false b:condition_false",
                                        "a:not_due b:not_due"});
    sim.disable("group");
    sim.enable("a");
    CHECK(turns_of(sim.tick()) == "a:disabled b:disabled");
}

struct Mint {
    static void configure(takt::SystemBuilder& builder) { builder.name("mint"); }
    static void execute(Purse& purse) { purse.coins += 10; }
};

struct Bank {
    static void configure(takt::SystemBuilder& builder) {
        builder.name("bank").stage(Stage::late).owns<Purse>([](const takt::RowRequest&) {
            return true;
        });
    }
    static void execute(takt::Systems& members) {
        members.add<Mint>();
        members.each("fee", Stage::input, [](Entity entity, const Purse&, Context& ctx) {
            ctx.propose().subtract(entity, &Purse::coins, 1);
            ctx.propose().add(entity, &Purse::coins, 0);
        });
    }
};

TEST_CASE("the members of a class start in its stage, and may change what it owns") {
    Schedule schedule;
    schedule.add(Bank{});
    schedule.each("thief", Stage::update, [](Purse& purse) { purse.coins = 0; });
    Simulation sim{schedule};
    const Entity ann = sim.spawn(Purse{5});
    CHECK(turns_of(sim.tick()) == "fee thief mint");
    CHECK(sim.world().get<Purse>(ann).coins == 14);

    schedule.resolve("waive", [](takt::Proposal& set) { set.erase(*set.updates()); });
    Simulation meddled{schedule};
    meddled.spawn(Purse{5});
    CHECK(meddled.tick().rejections.at(0).code == Code::not_owner);
}

}  // namespace
}  // namespace test
