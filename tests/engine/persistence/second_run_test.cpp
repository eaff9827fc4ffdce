#include "support/town.hpp"

#include <ctime>
#include <map>

namespace test {
namespace {

takt::Options checking() {
    takt::Options options = quiet();
    options.check_determinism = true;
    return options;
}

TEST_CASE("a deterministic model passes the check with the same hashes, and records as usual") {
    std::ostringstream out;
    Simulation checked = town(town_rules(), checking());
    Simulation plain = town();
    checked.record(out, {.detail = takt::RecordOptions::Detail::full});
    for (int tick = 0; tick != 15; ++tick) {
        meddle(checked);
        meddle(plain);
        CHECK(checked.tick().failures.empty());
        plain.tick();
        CHECK(checked.hash() == plain.hash());
    }
    checked.stop_recording();
    CHECK(verify(takt::Archive::from_bytes(out.str()), town_rules()).ok());
}

void use_a_counter(Schedule& rules) {
    rules
        .each("culprit", Stage::update,
              [](Point& point) noexcept {
                  static int calls = 0;
                  point.y = ++calls;
              })
        .serial();
}

void use_the_wall_clock(Schedule& rules) {
    rules.system("culprit", Stage::update, [](Context& ctx) {
        // The set is rejected, so only what was proposed can show it.
        ctx.propose().subtract(Entity{0, 0}, &Purse::coins, std::time(nullptr));
    });
}

void use_pointer_order(Schedule& rules) {
    rules.system("culprit", Stage::update, [](Context& ctx) {
        std::map<const Purse*, Entity> by_address;
        ctx.each([&](Entity entity, const Purse& purse) { by_address.emplace(&purse, entity); });
        ctx.propose().add(by_address.begin()->second, &Purse::coins, 1);
    });
}

void use_a_counter_in_an_acceptor(Schedule& rules) {
    rules.system("innocent", Stage::update, [](Context& ctx) { ctx.propose().apply(Link{}); });
    rules.accept("culprit", [](takt::Staged& staged, const Link&) {
        static int calls = 0;
        staged.emit(Ping{++calls});
    });
}

TEST_CASE("the check names a rule that uses a static counter, the wall clock or pointer order") {
    Schedule rules = no_overdraft();
    rules.each("bystander", Stage::update, [](Point& point) { ++point.x; });
    GENERATE(&use_a_counter, &use_the_wall_clock, &use_pointer_order, &use_a_counter_in_an_acceptor)
    (rules);
    rules.each("victim", Stage::late,
               [](Purse& purse, const Point& point) { purse.coins += point.y; });
    Simulation sim{rules, checking()};
    for (int i = 0; i != 600; ++i) {
        sim.spawn(Purse{}, Point{});
    }
    const takt::TickReport& report = sim.tick();
    REQUIRE(report.failures.size() == 1);
    CHECK(report.failures[0].code == Code::nondeterministic);
    CHECK(report.failures[0].rule == "culprit");
    CHECK(report.failures[0].stage == "update");
    CHECK(report.failures[0].where.line != 0);
    CHECK(!report.failures[0].detail.empty());
}

}  // namespace
}  // namespace test
