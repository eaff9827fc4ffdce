#include "support/toys.hpp"

#include <map>

namespace test {
namespace {

using takt::Change;

std::string letters(bool added, bool changed, bool removed) {
    return std::string{added ? "a" : ""} + (changed ? "c" : "") + (removed ? "r" : "");
}

/// A simulation whose system "watch" notes each change to a Purse.
struct Watched {
    explicit Watched(Schedule others = {}) : bench{with_watcher(std::move(others))} {}

    Schedule with_watcher(Schedule schedule) {
        schedule
            .each("watch", Stage::late,
                  [this](Entity entity, Change<Purse> purse) {
                      if (purse.row != nullptr && purse.row->coins == 13) {
                          throw std::runtime_error{"unlucky"};
                      }
                      seen += to_string(entity) +
                              letters(purse.added, purse.changed, purse.removed) + ' ';
                  })
            .serial();
        return schedule;
    }

    std::string tick() {
        seen.clear();
        bench.sim.tick();
        return seen;
    }

    void set(Entity entity, std::int64_t coins) {
        bench.edit([&](UpdateSet& set) { set.set(entity, Purse{coins}); });
    }

    std::string seen;
    Bench bench;
};

TEST_CASE_METHOD(Watched, "a change filter reports added, changed and removed rows once each") {
    const std::array all{bench.sim.spawn(Purse{1}), bench.sim.spawn(Purse{2}),
                         bench.sim.spawn(Purse{3}), bench.sim.spawn(Purse{4})};
    CHECK(tick() == "#0a #1a #2a #3a ");
    CHECK(turns_of(bench.sim.tick()) == "watch:no_change");
    set(all[0], 5);
    bench.edit([&](UpdateSet& set) {
        set.remove<Purse>(all[1]);
        set.destroy(all[3]);
    });
    bench.sim.spawn(Purse{});
    CHECK(tick() == "#3r #0c #1r #3.1a ");
    CHECK(tick().empty());
}

TEST_CASE_METHOD(Watched, "what leaves a row's bits as they were is no change") {
    const Entity ann = bench.sim.spawn(Purse{1});
    tick();
    set(ann, 1);
    bench.edit([&](UpdateSet& set) {
        set.add(ann, &Purse::coins, 5);
        set.remove<Purse>(ann);
        set.insert(ann, Purse{0});
        set.add(ann, &Purse::coins, 1);
        set.destroy(set.spawn(Purse{}));
    });
    bench.run({[&](UpdateSet& set) {
        set.add(ann, &Purse::coins, 1);
        set.remove<Point>(ann);
    }});
    CHECK(turns_of(bench.report) == "watch:no_change");
    set(ann, 2);
    set(ann, 1);
    CHECK(tick() == "#0c ");
}

TEST_CASE_METHOD(Watched, "the backlog survives being disabled, a throw and a fork") {
    const Entity ann = bench.sim.spawn(Purse{1});
    bench.sim.disable("watch");
    CHECK(tick().empty());
    bench.sim.enable("watch");
    const Entity bob = bench.sim.spawn(Purse{13});
    CHECK(turns_of(bench.sim.tick()) == "watch:threw");
    set(bob, 14);
    bench.edit([&](UpdateSet& set) { set.destroy(ann); });
    Simulation fork = bench.sim.fork();
    CHECK(tick() == "#0ar #1ac ");
    CHECK(fork.hash() != bench.sim.hash());
    fork.tick();
    CHECK(seen == "#0ar #1ac #0ar #1ac ");
    CHECK(fork.hash() == bench.sim.hash());
}

TEST_CASE("added and removed let through only their kind, and the rest of the query applies") {
    std::string seen;
    Schedule schedule;
    const auto note = [&](const char* mark) {
        return [&seen, mark](Entity entity, const Point&) { seen += to_string(entity) + mark; };
    };
    schedule.each("new", Stage::input, note("+")).added<Purse>();
    schedule.each("lost", Stage::update, note("-")).removed<Purse>();
    schedule.each("either", Stage::late, note("*")).changed<Purse, Ping>();
    Bench bench{schedule};
    const std::array all{bench.sim.spawn(Point{}, Purse{}), bench.sim.spawn(Point{}, Purse{}),
                         bench.sim.spawn(Point{}, Purse{}), bench.sim.spawn(Point{}),
                         bench.sim.spawn(Purse{})};
    bench.sim.tick();
    CHECK(std::exchange(seen, {}) == "#0+#1+#2+#0*#1*#2*");
    bench.edit([&](UpdateSet& set) {
        set.add(all[0], &Purse::coins, 1);
        set.insert(all[0], Ping{});
        set.remove<Purse>(all[1]);
        set.destroy(all[2]);
        set.insert(all[3], Ping{});
    });
    bench.sim.tick();
    CHECK(seen == "#1-#0*#1*#3*");
}

TEST_CASE("a filtered rewriter changes only what passes, whichever pages that is in") {
    Schedule schedule;
    schedule.each("count", Stage::update, [](const Purse&, Point& point, Context&) { ++point.x; })
        .changed<Purse>();
    Bench bench{schedule};
    for (int i = 0; i != 2000; ++i) {
        bench.sim.spawn(Purse{}, Point{});
    }
    bench.sim.tick();
    for (const std::uint32_t index : {5U, 1999U, 600U, 5U}) {
        bench.edit([&](UpdateSet& set) { set.add(Entity{index, 0}, &Purse::coins, 1); });
        bench.sim.tick();
    }
    int wrong = 0;
    bench.world().each([&](const Purse& purse, const Point& point) {
        wrong += point.x == purse.coins + 1 ? 0 : 1;
    });
    CHECK(wrong == 0);
}

TEST_CASE("an agent keeps its receipts while its filter passes it over") {
    Schedule schedule;
    schedule.action("ping", [](takt::Staged&, const Ping&) {});
    schedule
        .agent("agent", Stage::update,
               [](Point& seen, const Purse&, takt::Receipts receipts) {
                   seen.x = static_cast<std::int32_t>(receipts.size());
                   return Ping{};
               })
        .changed<Purse>();
    Bench bench{schedule};
    const std::array all{bench.sim.spawn(Point{}, Purse{}), bench.sim.spawn(Point{}, Purse{})};
    bench.sim.tick();
    for (const Entity entity : all) {
        bench.edit([&](UpdateSet& set) { set.add(entity, &Purse::coins, 1); });
        bench.sim.tick();
        CHECK(bench.world().get<Point>(entity).x == 1);
    }
}

TEST_CASE("a destroyed entity is given only for a removal that is watched") {
    Schedule schedule;
    schedule.each("watch", Stage::update, [](const Purse*) {}).added<Purse>().removed<Point>();
    Bench bench{schedule};
    const Entity ann = bench.sim.spawn(Purse{});
    bench.edit([&](UpdateSet& set) { set.destroy(ann); });
    CHECK(turns_of(bench.sim.tick()) == "watch:no_change");
}

/// The plain twin: compares whole worlds across each commit.
struct NaiveBacklog {
    void commit(const takt::World& next) {
        last.each([&](Entity entity, const Purse& before) {
            const Purse* after = next.try_get<Purse>(entity);
            if (after == nullptr || after->coins != before.coins) {
                changes[entity][after == nullptr ? 2 : 1] = true;
            }
        });
        next.each([&](Entity entity, const Purse&) {
            if (!last.has<Purse>(entity)) {
                changes[entity][0] = true;
            }
        });
        last = next;
    }

    takt::World last;
    std::map<Entity, std::array<bool, 3>> changes;
};

void churn(Context& ctx) {
    std::vector<Entity> living;
    ctx.each([&](Entity entity) { living.push_back(entity); });
    for (int i = 0; i != 60; ++i) {
        const Entity entity = living[ctx.rng().uniform(0U, living.size() - 1)];
        auto set = ctx.propose();
        const int deed = ctx.rng().uniform(0, 5);
        if (deed < 2) {
            set.add(entity, &Purse::coins, ctx.rng().uniform(-1, 1));
        } else if (deed < 4) {
            deed == 2 ? set.remove<Purse>(entity) : set.insert(entity, Purse{0});
        } else {
            deed == 4 ? set.destroy(entity) : void(set.spawn(Purse{1}));
        }
    }
}

TEST_CASE("a system that runs rarely is told exactly what a comparison of worlds finds") {
    const std::int64_t period = GENERATE(1, 7);
    std::map<Entity, std::array<bool, 3>> told;
    Schedule schedule = no_overdraft();
    schedule
        .each("watch", Stage::input,
              [&](Entity entity, Change<Purse> purse) {
                  told.emplace(entity, std::array{purse.added, purse.changed, purse.removed});
              })
        .every(period)
        .serial();
    schedule
        .each("drift", Stage::update,
              [](Purse& purse, Context& ctx) { purse.coins += ctx.rng().chance(0.02) ? 1 : 0; })
        .with<Point>()
        .every(2);
    schedule.system("churn", Stage::update, churn);
    Simulation sim{schedule, threaded(2)};
    for (int i = 0; i != 1200; ++i) {
        i < 700 ? sim.spawn(Purse{1}, Point{}) : sim.spawn(Purse{1});
    }
    NaiveBacklog expected;
    for (int tick = 1; tick <= 42; ++tick) {
        expected.commit(sim.world());
        sim.tick();
        if (tick % period == 0) {
            REQUIRE(!told.empty());
            REQUIRE((std::exchange(told, {}) == std::exchange(expected.changes, {})));
        }
    }
}

}  // namespace
}  // namespace test
