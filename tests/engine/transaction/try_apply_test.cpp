#include "support/toys.hpp"

#include <takt/staged.hpp>

namespace test {
namespace {

using takt::Attempt;
using takt::Staged;

/// Runs one of a test's bodies as an acceptor.
struct Step {
    std::uint32_t index;
};
TAKT_DESCRIBE(Step, index)

struct Unheard {};
TAKT_DESCRIBE(Unheard)

struct Diary {
    std::vector<std::string> lines;
};
TAKT_DESCRIBE(Diary, lines)

using Body = std::function<std::int64_t(Staged&)>;

/// Submitting `Step{i}` runs `bodies[i]`.
struct Steps {
    Steps() : sim{rules(), quiet()} {
        sim.set_resource(Diary{{"a line that is too long to be kept inside its string"}});
        REQUIRE(sim.edit([](UpdateSet& set) { set.insert(Stock::row("iron"), 4); }).accepted);
    }

    Schedule rules() {
        Schedule schedule = no_overdraft();
        schedule.action("step", [this](Staged& staged, const Step& step) {
            return bodies.at(step.index)(staged);
        });
        schedule.system("listen", Stage::late, [](takt::Events<Ping> /*unused*/) {});
        return schedule;
    }

    const takt::Receipt& run(std::vector<Body> with) {
        bodies = std::move(with);
        sim.submit(ann, Step{0});
        report = sim.tick();
        return report.receipts.at(0);
    }

    /// Makes one update of every kind, and is then refused.
    Body doomed() {
        return [this](Staged& staged) {
            staged.add(ann, &Purse::coins, 5);
            staged.set(takt::resource, Diary{{"another"}});
            staged.add(Stock::row("iron"), 1);
            staged.remove(Stock::row("iron"));
            staged.insert(Stock::row("wood"), 9);
            staged.spawn("ghost", Purse{1});
            staged.destroy(bob);
            staged.emit(Ping{1});
            staged.require(false, "no luck");
            return 1;
        };
    }

    std::vector<Body> bodies;
    Simulation sim;
    Entity ann = sim.spawn("ann", Purse{10});
    Entity bob = sim.spawn("bob", Purse{0});
    takt::TickReport report;
};

TEST_CASE("a refused try_apply leaves no trace, and its set goes on") {
    const auto around = [](Steps& steps, bool tries) -> Body {
        return [&steps, tries](Staged& staged) {
            staged.subtract(steps.ann, &Purse::coins, 1);
            staged.require_unchanged<Purse>(steps.bob);
            staged.emit(Ping{7});
            if (tries) {
                const Attempt attempt = staged.try_apply(Step{1});
                CHECK(!attempt);
                CHECK(attempt.code() == Code::requirement);
                CHECK(attempt.reason() == "no luck");
                CHECK(!attempt.result());
            }
            staged.require_unchanged<Purse>(steps.bob);
            staged.add(steps.bob, &Purse::coins, 1);
            staged.add(Stock::row("iron"), 2);
            staged.spawn("ghost");
            return 3;
        };
    };
    Steps tried;
    Steps plain;
    std::ostringstream tried_replay;
    std::ostringstream plain_replay;
    if (GENERATE(false, true)) {
        tried.sim.record(tried_replay, {.detail = takt::RecordOptions::Detail::full});
        plain.sim.record(plain_replay, {.detail = takt::RecordOptions::Detail::full});
    }
    for (Steps* steps : {&tried, &plain}) {
        const takt::Receipt& receipt =
            steps->run({around(*steps, steps == &tried), steps->doomed()});
        CHECK(receipt.accepted);
        CHECK(receipt.result.as<std::int64_t>() == 3);
        CHECK(receipt.spawned == std::vector{Entity{2, 0}});
        CHECK(steps->report.events_of<Ping>() == std::vector{Ping{7}});
        CHECK(steps->report.rejections.empty());
        steps->sim.stop_recording();
    }
    CHECK(json_of(tried.sim.world()) == json_of(plain.sim.world()));
    CHECK(tried.sim.hash() == plain.sim.hash());
    CHECK(tried_replay.str() == plain_replay.str());
}

TEST_CASE_METHOD(Steps, "an accepted try_apply gives its result, and falls with its set") {
    const Body pay_bob = [&](Staged& staged) {
        staged.subtract(ann, &Purse::coins, 8);
        staged.add(bob, &Purse::coins, 8);
        return staged.get<Purse>(ann).coins;
    };
    const Body tries = [](Staged& staged) {
        const Attempt attempt = staged.try_apply(takt::ValueView::of(Step{1}));
        CHECK(attempt.code() == Code::none);
        staged.propagate(attempt);
        return attempt.result().as<std::int64_t>();
    };
    CHECK(run({tries, pay_bob}).result.as<std::int64_t>() == 2);
    CHECK(run({tries, pay_bob}).reason == "no overdraft");
    CHECK(sim.world().get<Purse>(bob).coins == 8);
}

TEST_CASE_METHOD(Steps, "passing a refusal on gives the receipt that apply would") {
    const std::string passed = to_string(run({[](Staged& staged) {
                                                  staged.propagate(staged.try_apply(Step{1}));
                                                  return 0;
                                              },
                                              doomed()}));
    const takt::Receipt& thrown = run({[](Staged& staged) {
                                           staged.apply(Step{1});
                                           return 0;
                                       },
                                       doomed()});
    CHECK(thrown.code == Code::requirement);
    CHECK(passed == to_string(thrown));
}

TEST_CASE_METHOD(Steps, "try_apply does not hide a fault in the rules, or an earlier rejection") {
    const auto trying = [](auto operation) -> Body {
        return [operation](Staged& staged) {
            CHECK(!staged.try_apply(operation));
            return 0;
        };
    };
    CHECK(run({trying(Unheard{})}).code == Code::no_acceptor);
    CHECK(run({trying(Step{0})}).code == Code::too_deep);
    CHECK(run({trying(Step{1}), [](Staged&) -> int { throw takt::Error{"a slip"}; }}).detail ==
          "a slip");
    CHECK(run({[&](Staged& staged) {
                   staged.reject("first");
                   return trying(Step{1})(staged);
               },
               doomed()})
              .reason == "first");
}

TEST_CASE_METHOD(Steps, "an acceptor that writes while it reads through each leaves both whole") {
    const Body doubles = [&](Staged& staged) {
        staged.add(bob, &Purse::coins, 1);
        std::int64_t seen = 0;
        staged.each([&](const Purse& purse) {
            staged.add(bob, &Purse::coins, 100);
            seen += purse.coins;
        });
        return seen;
    };
    const takt::World before = sim.world();
    CHECK(run({doubles}).result.as<std::int64_t>() == 11);
    CHECK(run({doubles}).result.as<std::int64_t>() == 212);
    CHECK(sim.world().get<Purse>(bob).coins == 402);
    CHECK(before.get<Purse>(bob).coins == 0);
}

}  // namespace
}  // namespace test
