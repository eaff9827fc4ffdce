// A stage keeps its whole undo log only if something could ask for it, as a constraint could.

#include "support/toys.hpp"

#include <set>

namespace test {
namespace {

/// Sets of sums, or of spawns, destroys, inserts and removes. Many fail, some after a write or two.
/// With `looks_back`, the last asks what the snapshot held.
void propose_at_random(Context& ctx, bool looks_back) {
    takt::Rng& rng = ctx.rng();
    const auto anyone = [&] {
        const std::uint32_t index = rng.uniform(0U, 1500U);
        return Entity{index, rng.uniform(0U, 1U)};
    };
    for (int count = 0; count != 1500; ++count) {
        UpdateSet set = ctx.propose();
        const bool sums = rng.chance(0.2);
        Entity entity = anyone();
        for (int left = rng.uniform(1, 3); left != 0; --left) {
            const int amount = rng.uniform(-1, 5);
            switch (sums ? 0 : rng.uniform(1, 8)) {
                case 0:
                    set.subtract(entity, &Purse::coins, amount);
                    break;
                case 1:
                    set.destroy(entity);
                    break;
                case 2:
                    set.remove<Purse>(entity);
                    break;
                case 3:
                    set.insert(entity, Purse{amount});
                    break;
                case 4:
                    set.insert(entity, Link{entity});
                    break;
                case 5:
                    set.insert(entity, Point{amount, 0});
                    break;
                case 6:
                    entity = anyone();
                    break;
                default:
                    entity = set.spawn(Purse{amount});
            }
        }
    }
    for (int count = 0; looks_back && count != 200; ++count) {
        ctx.propose().require_unchanged<Purse>(anyone());
    }
}

Simulation churning(bool constrained) {
    Schedule schedule = no_overdraft();
    schedule.system("churn", Stage::update,
                    [](Context& ctx) { propose_at_random(ctx, ctx.tick() % 3 == 0); });
    schedule.system("keeper").owns<Point>([](const Point& point) { return point.x < 3; });
    if (constrained) {
        schedule.constraint("anything goes", [](takt::Check&) { return true; });
    }
    return Simulation{schedule, quiet()};
}

std::vector<std::string> reasons_in(const takt::TickReport& report) {
    std::vector<std::string> reasons;
    for (const takt::Explanation& rejection : report.rejections) {
        reasons.push_back(to_string(rejection.code) + ": " + rejection.reason);
    }
    return reasons;
}

TEST_CASE("a stage that keeps only the end of its log gives what one that keeps all gives") {
    Simulation forgetful = churning(false);
    Simulation keeping = churning(true);
    std::set<Code> codes;
    for (int tick = 0; tick != 9; ++tick) {
        CAPTURE(tick);
        const takt::TickReport& report = forgetful.tick();
        REQUIRE(reasons_in(report) == reasons_in(keeping.tick()));
        REQUIRE(forgetful.hash() == keeping.hash());
        CHECK(report.accepted_sets > 200);
        for (const takt::Explanation& rejection : report.rejections) {
            codes.insert(rejection.code);
        }
    }
    CHECK(codes == std::set{Code::changed, Code::invariant, Code::absent, Code::present, Code::gone,
                            Code::owner_refused});
}

TEST_CASE("a set that destroys its own spawn by the real handle cannot then give it a row") {
    Schedule schedule;
    schedule.system("churn", Stage::update, [](Context& ctx) {
        UpdateSet set = ctx.propose();
        const Entity spawned = set.spawn();
        set.destroy(Entity{1, 0});
        set.insert(spawned, Purse{2});
    });
    Simulation sim{schedule, quiet()};
    REQUIRE(sim.spawn(Purse{1}) == Entity{0, 0});
    const takt::TickReport& report = sim.tick();
    REQUIRE(report.rejections.size() == 1);
    CHECK(report.rejections[0].code == Code::gone);
}

}  // namespace
}  // namespace test
