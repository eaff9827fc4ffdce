#include "support/toys.hpp"

namespace test {
namespace {

TEST_CASE("defining a system again in C++ swaps its body where it stands") {
    Schedule schedule;
    schedule.each("earn", Stage::update, [](Purse& purse) { purse.coins += 1; });
    schedule.each("double", Stage::update, [](Purse& purse) { purse.coins *= 2; });
    Simulation sim{schedule, quiet()};
    const Entity ann = sim.spawn(Purse{0});
    const auto id = sim.id_for("earn");
    for (const std::int64_t expected : {20, 60}) {
        sim.reload([](Schedule& rules) {
            rules.each("earn", Stage::update, [](Purse& purse) { purse.coins += 10; });
        });
        CHECK(turns_of(sim.tick()) == "earn double");
        CHECK((sim.world().get<Purse>(ann).coins == expected && sim.id_for("earn") == id));
    }

    sim.reload([](Schedule& rules) {
        rules.remove("double");
        rules.each("earn", Stage::update, [](Purse& purse, const Point*) { purse.coins += 1; });
    });
    const takt::ReloadReport result = sim.tick().reloads.at(0);
    CHECK((result.renewed.at(0) == "earn" && result.removed.at(0) == "double" &&
           sim.id_for("earn") != id));
    CHECK(sim.world().get<Purse>(ann).coins == 61);
}

TEST_CASE("a rule that a reload defines and then removes is gone") {
    Schedule schedule;
    schedule.system("wind", Stage::update, idle);
    Simulation sim{schedule, quiet()};
    sim.reload([](Schedule& rules) {
        rules.system("wind", Stage::update, idle);
        rules.remove("wind");
    });
    CHECK(turns_of(sim.tick()).empty());
}

TEST_CASE(
    "a system that is defined again keeps its parts and its rows, and loses them when it is "
    "removed") {
    Schedule schedule;
    auto mint = schedule.system("mint", Stage::update, idle).owns<Purse>();
    mint.action("strike",
                [](takt::Staged& staged, const Ping& ping) { staged.spawn(Purse{ping.number}); });
    Simulation sim{schedule, quiet()};
    sim.reload([](Schedule& rules) { rules.system("mint", Stage::update, idle); });
    sim.submit(Ping{3});
    CHECK(sim.tick().receipts.at(0).accepted);
    CHECK_ERROR(sim.spawn(Purse{1}), "mint");

    sim.reload([](Schedule& rules) { rules.remove("mint"); });
    CHECK(sim.tick().reloads.at(0).removed == std::vector<std::string>{"mint", "strike"});
    CHECK(sim.world().alive(sim.spawn(Purse{1})));
    CHECK_ERROR(sim.submit(Ping{3}), "no rule translates");
}

TEST_CASE("members of a compound system can be defined again, alone or with it") {
    Schedule schedule;
    const auto group = [](Schedule& rules, const std::vector<const char*>& names) {
        rules.compound("group", [&](takt::Systems& members) {
            for (const char* name : names) {
                members.system(name, Stage::update, idle);
            }
        });
    };
    group(schedule, {"a", "b"});
    Simulation sim{schedule, quiet()};
    sim.disable("group");
    sim.reload([](Schedule& rules) { rules.system("b", Stage::update, idle); });
    sim.reload([&](Schedule& rules) { group(rules, {"c", "a"}); });
    CHECK(turns_of(sim.tick()) == "a:disabled b:disabled c:disabled");
}

TEST_CASE("definitions in C++ that throw, or that no replay could hold, are refused") {
    Simulation sim{Schedule{}, quiet()};
    sim.reload([](Schedule& rules) { rules.remove("none"); });
    CHECK_CONTAINS(sim.tick().reloads.at(0).error, "there is no rule \"none\"");
    std::ostringstream bytes;
    sim.record(bytes);
    sim.reload([](Schedule& rules) { rules.system("late", Stage::late, idle); });
    CHECK_CONTAINS(sim.tick().reloads.at(0).error, "a replay cannot hold");
    CHECK(sim.systems().empty());
    sim.stop_recording();
}

}  // namespace
}  // namespace test
