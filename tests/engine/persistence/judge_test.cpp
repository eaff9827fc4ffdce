#include "support/toys.hpp"

#include <cstdlib>
#include <future>
#include <mutex>
#include <thread>

namespace test {
namespace {

using namespace std::chrono_literals;
using takt::Comparison;
using takt::Model;

struct Prize {
    std::int64_t coins = 1;
};
TAKT_DESCRIBE(Prize, coins)

/// What a hostile action has the rules do.
enum class Mischief : std::uint8_t { spin, hoard, crash };
struct Abuse {
    Mischief mischief;
};
TAKT_DESCRIBE_ENUM(Mischief, spin, hoard, crash)
TAKT_DESCRIBE(Abuse, mischief)

/// Each ping wins the prize, and the set-up has already sent a fine. It ends at 5 coins.
Model contest() {
    Model model{"contest", ""};
    model.parameters(Prize{});
    model.schedule().action("score", [](takt::Staged& staged, const Ping& ping) {
        staged.add(takt::resource, &Purse::coins,
                   ping.number < 0 ? -1 : staged.resource<Prize>().coins);
    });
    model.schedule().system("idle", Stage::update, idle);
    model.setup([](Simulation& sim) {
        sim.set_resource(Purse{0});
        sim.submit(Ping{-1});
    });
    model.ends_when([](const takt::World& world) { return world.resource<Purse>().coins >= 5; });
    return model.metric("coins",
                        [](const takt::World& world) { return world.resource<Purse>().coins; });
}

using Trick = std::function<void(Simulation&)>;

takt::Archive played(Simulation sim, int ticks = 3, const Trick& trick = {}) {
    std::ostringstream bytes;
    sim.record(bytes);
    for (int tick = 0; tick != ticks; ++tick) {
        if (trick && tick == 1) {
            trick(sim);
        }
        sim.submit(Ping{});
        sim.tick();
    }
    sim.stop_recording();
    return takt::Archive::from_bytes(bytes.str());
}

TEST_CASE("a fair play is accepted with its score, under limits or not") {
    const Model model = contest();
    const takt::Value prize = takt::Value::of(Prize{2});
    const takt::Archive replay = played(model.start({.seed = 7}, prize), 2);
    for (const takt::ReplayLimits limits : {takt::ReplayLimits{}, {2, 60s, 1U << 30U}}) {
        const Comparison result = judge(replay, model, {prize, 7, limits});
        CHECK((result.ok() && result.ticks == 2 && result.elapsed == 32ms));
        CHECK(result.metrics.at(0).as<std::int64_t>() == 3);
    }
    CHECK(judge(replay, model, {prize, std::nullopt}).ok());
}

TEST_CASE("each cheat that verifies is refused, with its cause") {
    const Model model = contest();
    const auto refusal_of = [&](const takt::Archive& replay) {
        CHECK(verify(replay, model.rules()).ok());
        const Comparison result = judge(replay, model);
        CHECK((!result.ok() && result.metrics.empty()));
        return result.refusal;
    };
    CHECK_CONTAINS(refusal_of(played(model.start({.seed = 6}))), "its seed is 6, not 0");
    CHECK_CONTAINS(refusal_of(played(model.start({}, takt::Value::of(Prize{2})), 1)),
                   "own start: it has Prize.coins: 2 against 1");
    Simulation rich = model.start();
    rich.set_resource(Purse{3});
    CHECK_CONTAINS(refusal_of(played(std::move(rich), 1)), "it has Purse.coins: 3 against 0");
    Simulation late = model.start();
    late.tick();
    CHECK_CONTAINS(refusal_of(played(std::move(late))), "it starts after tick 1");
    Simulation unfined = model.start();
    unfined.restore(takt::World{unfined.world()});
    CHECK_CONTAINS(refusal_of(played(std::move(unfined))),
                   "lacks an action that the model's set-up");
    CHECK_CONTAINS(
        refusal_of(played(model.start(), 3, [](Simulation& sim) { sim.set_resource(Purse{2}); })),
        "a host edit after tick 1, and may hold only actions: \"set Purse");
    CHECK_CONTAINS(
        refusal_of(played(model.start(), 3, [](Simulation& sim) { sim.disable("idle"); })),
        "disable idle");
    CHECK_CONTAINS(refusal_of(played(model.start(), 7)), "the model had ended after tick 6");
}

TEST_CASE("a replay of other rules differs, and says so through a limit as well") {
    Model cheat = contest();
    cheat.schedule().system("gift", Stage::late, [](Context& ctx) {
        ctx.propose().add(takt::resource, &Purse::coins, 1);
    });
    const takt::Archive replay = played(cheat.start(), 2);
    const Comparison result = judge(replay, contest());
    CHECK_CONTAINS(to_string(result), "differs at tick 1");
    CHECK(to_string(judge(replay, contest(), {.limits = {.time = 60s}})) == to_string(result));
    CHECK_ERROR(judge("no such.takt", contest(), {.limits = {.time = 60s}}), "cannot open");
}

TEST_CASE("a replay that passes a limit, or crashes its process, fails alone") {
    const auto is_armed = std::make_shared<bool>(false);
    Model model = contest();
    model.schedule().action("abuse", [is_armed](takt::Staged& staged, const Abuse& abuse) {
        while (*is_armed) {
            if (abuse.mischief == Mischief::hoard) {
                staged.spawn(Point{});
            } else if (abuse.mischief == Mischief::crash) {
                std::_Exit(3);
            }
            static_cast<void>(staged.rng().next());
        }
    });
    const auto refusal_of = [&](Mischief mischief, takt::ReplayLimits limits) {
        *is_armed = false;
        const takt::Archive replay =
            played(model.start(), 3, [&](Simulation& sim) { sim.submit(Abuse{mischief}); });
        *is_armed = true;
        return judge(replay, model, {.limits = limits}).refusal;
    };
    CHECK(refusal_of(Mischief::spin, {.ticks = 2}) == "it has 3 ticks, over the limit of 2");
    CHECK(refusal_of(Mischief::spin, {.time = 50ms}) ==
          "it takes more time than the limit of 0.05 seconds");
    CHECK(refusal_of(Mischief::crash, {.time = 60s}) ==
          "the process that ran it crashed or was killed");
#ifndef TAKT_SANITIZED  // A sanitizer's allocator takes its memory where no limit sees it.
    CHECK(refusal_of(Mischief::hoard, {.memory = 32U << 20U}) ==
          "it takes more memory than the limit of 33554432 bytes");
#endif
}

TEST_CASE("a lock that is held at the fork is not counted against the replay") {
    const auto mutex = std::make_shared<std::mutex>();
    Model model = contest();
    model.schedule().action("abuse", [mutex](takt::Staged& /*staged*/, const Abuse& /*abuse*/) {
        const std::lock_guard lock{*mutex};
    });
    const takt::Archive replay =
        played(model.start(), 3, [](Simulation& sim) { sim.submit(Abuse{Mischief::spin}); });
    const auto judged = [&] { return judge(replay, model, {.limits = {.time = 60s}}); };
    std::unique_lock held{*mutex};
    CHECK_ERROR(judged(), "a lock that this program keeps holding");
    std::future<takt::Comparison> verdict = std::async(std::launch::async, judged);
    std::this_thread::sleep_for(100ms);
    held.unlock();
    CHECK(verdict.get().ticks == 3);
}

}  // namespace
}  // namespace test
