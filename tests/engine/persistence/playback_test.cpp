#include "support/town.hpp"

#include <takt/json.hpp>
#include <takt/playback.hpp>

namespace test {
namespace {

using takt::Address;
using takt::Playback;

Playback playback_of(std::string bytes, const Schedule& rules = town_rules()) {
    return {takt::Archive::from_bytes(std::move(bytes)), rules, threaded(8)};
}

std::vector<takt::World> worlds_of_town(int ticks) {
    Simulation sim = town();
    std::vector<takt::World> worlds{sim.world()};
    while (std::ssize(worlds) <= ticks) {
        run_town(sim, 1);
        worlds.push_back(sim.world());
    }
    return worlds;
}

Address coins_of(Entity entity) {
    return Address::component(takt::type_of<Purse>(), entity).field("coins");
}

/// Adds `bonus` to each purse at tick 3.
Schedule paying(std::int64_t bonus) {
    Schedule rules;
    rules.each("wander", Stage::update, [](Point& point) { ++point.x; });
    rules.each("bonus", Stage::late,
               [bonus](Purse& purse, Context& ctx) { purse.coins += ctx.tick() == 3 ? bonus : 0; });
    return rules;
}

std::string record_paying(std::int64_t bonus) {
    Simulation sim{paying(bonus)};
    sim.spawn("ann", Purse{1}, Point{});
    takt::Recording recording{std::move(sim)};
    for (int tick = 0; tick != 5; ++tick) {
        recording.sim().tick();
    }
    return recording.finish();
}

TEST_CASE("a playback reaches the same world at a tick, from wherever it comes") {
    const std::vector<takt::World> worlds = worlds_of_town(300);
    Playback playback = playback_of(record_town(300, {.keyframe_every = GENERATE(0U, 37U)}));
    takt::Rng rng{5};
    for (int jump = 0; jump != 150; ++jump) {
        const std::uint64_t tick = rng.uniform(0U, 300U);
        playback = jump % 7 == 0 ? Playback{playback} : std::move(playback);
        REQUIRE(playback.seek(tick));
        REQUIRE(playback.sim().hash() == worlds[tick].hash());
        CHECK((playback.next() == nullptr) == (tick == 300));
    }
    CHECK_ERROR(playback.seek(301), "holds ticks 0 to 300");
}

TEST_CASE("a jump runs only the ticks since a keyframe, and the first steps back run none") {
    int ticks = 0;
    Schedule rules = town_rules();
    rules.system("count", Stage::late, [&] { ++ticks; });
    Playback playback = playback_of(record_town(600, {.keyframe_every = 300}, rules), rules);
    ticks = 0;
    playback.seek(556);
    CHECK(ticks == 256);
    for (std::uint64_t tick = 555; tick != 552; --tick) {
        playback.seek(tick);
    }
    CHECK(ticks == 256);
    for (std::uint64_t tick = 552; tick != 300; --tick) {
        playback.seek(tick);
    }
    CHECK(ticks < 256 + 256 * 8);
}

TEST_CASE("the writes to a row lead from each tick's value to the next, and are the trace's own") {
    const std::vector<takt::World> worlds = worlds_of_town(40);
    const Playback start = playback_of(record_town(40, {.keyframe_every = 9}));
    std::vector<takt::Write> all;
    for (Playback playback = start; const auto trace = playback.trace_next();) {
        all.insert(all.begin(), trace->writes.rbegin(), trace->writes.rend());
    }
    std::vector<Address> rows{
        Address::resource(takt::type_of<Ping>()),
        Address::table(takt::type_of<Stock>(), takt::ValueView::of(std::string{"gifts"})),
        Address::table(takt::type_of<Stock>(), takt::ValueView::of(std::string{"5"})),
        Address::component(takt::type_of<Point>(), Entity{1, 0}),
        Address::component(takt::type_of<Diary>(), Entity{2, 0})};
    for (const Entity entity : {Entity{0, 0}, worlds[2].find("guest"), worlds[6].find("guest")}) {
        rows.push_back(Address::component(takt::type_of<Purse>(), entity));
    }
    for (const Address& row : rows) {
        CAPTURE(row.type().name(), to_string(row.entity()));
        const std::vector<takt::Write> writes = why(start, row);
        REQUIRE_FALSE(writes.empty());
        CHECK(std::ssize(writes) == std::ranges::count_if(all, [&](const takt::Write& write) {
                  return write.address.type() == row.type() &&
                         write.address.entity() == row.entity() && write.address.key() == row.key();
              }));
        takt::ValueView value = worlds.back().try_get(row);
        auto write = writes.begin();
        for (std::uint64_t tick = 40; tick != 0; --tick) {
            for (; write != writes.end() && write->tick == tick; value = write++->before) {
                REQUIRE(write->after == value);
            }
            REQUIRE(value == worlds[tick - 1].try_get(row));
        }
    }
    const std::vector<takt::Write> some = why(start, coins_of({0, 0}), {.tick = 20, .limit = 2});
    REQUIRE(some.size() == 2);
    CHECK((some[0].tick <= 20 &&
           some[0].after.as<std::int64_t>() == worlds[20].get<Purse>({0, 0}).coins));
}

TEST_CASE("a write names its rule, its actor, and the action, event or operation behind it") {
    Schedule rules = no_overdraft();
    const std::uint32_t line = __LINE__ + 1;
    rules.action("give", [](takt::Staged& staged, Entity giver, const Gift& gift) {
        staged.subtract(giver, &Purse::coins, gift.coins);
        staged.add(gift.to, &Purse::coins, gift.coins);
        staged.emit(Ping{7});
    });
    rules.handle("refund", [](const Ping& ping, Context& ctx) {
        ctx.propose().add(Entity{1, 0}, &Purse::coins, -ping.number);
    });
    rules.system("charity", Stage::late, [](Context& ctx) {
        ctx.propose().add(Entity{1, 0}, &Purse::coins, 100);
    });
    Simulation sim{rules};
    const Entity ann = sim.spawn(Purse{10});
    const Entity bob = sim.spawn(Purse{0});
    takt::Recording recording{std::move(sim)};
    recording.sim().submit(ann, Gift{bob, 7});
    recording.sim().submit(ann, Gift{bob, 4});
    recording.sim().tick();
    static_cast<void>(
        recording.sim().edit([&](UpdateSet& set) { set.add(bob, &Purse::coins, 1); }));
    Playback playback = playback_of(recording.finish(), rules);

    std::vector<std::string> told;
    for (const takt::Write& write : why(playback, coins_of(bob))) {
        told.push_back(std::to_string(write.tick) + ' ' + write.stage + ' ' + write.rule + ' ' +
                       to_string(write.before) + '>' + to_string(write.after) + ' ' +
                       (write.cause.value ? takt::to_json(write.cause.value) : "-"));
    }
    CHECK(told == std::vector<std::string>{"2 host host 100>101 -", "1 late charity 0>100 -",
                                           R"(1 input refund 7>0 {"number":7})",
                                           R"(1 input give 0>7 {"to":"#1","coins":7})"});
    const takt::Write first = why(playback, coins_of(bob)).back();
    CHECK((first.actor == ann && first.line == line && first.file.ends_with("playback_test.cpp")));

    const takt::TickTrace trace = playback.trace_next().value();
    REQUIRE(
        (trace.actions.size() == 2 && trace.rejections.size() == 1 && trace.events.size() == 1));
    CHECK(trace.rejections[0].value.as<Gift>().coins == 4);
    CHECK((trace.actions[1].rule == "give" && trace.events[0].rule == "give"));
    REQUIRE(trace.stages.size() == 2);
    CHECK((trace.stages[0].stage == "input" && trace.stages[0].writes == 3));
    CHECK(trace.stages[0].world.get<Purse>(bob).coins == 0);
    CHECK(trace.stages[1].world.get<Purse>(bob).coins == 100);
}

TEST_CASE("each stage's world is the last one with that stage's writes, whatever runs later") {
    Playback playback = playback_of(record_town(30));
    while (const std::optional<takt::TickTrace> trace = playback.trace_next()) {
        std::size_t start = 0;
        for (const takt::TickTrace::StageEnd& end : trace->stages) {
            for (std::size_t i = start; i != end.writes; ++i) {
                const Address& row = trace->writes[i].address;
                const auto is_rewritten = [&](const takt::Write& later) {
                    return later.address.type() == row.type() &&
                           later.address.entity() == row.entity() &&
                           later.address.key() == row.key();
                };
                if (std::ranges::none_of(std::span{trace->writes}.first(end.writes).subspan(i + 1),
                                         is_rewritten)) {
                    REQUIRE(end.world.try_get(row) == trace->writes[i].after);
                }
            }
            start = end.writes;
        }
        REQUIRE(trace->stages.back().world.hash() == playback.sim().hash());
    }
    CHECK(playback.tick() == 30);
}

TEST_CASE("a branch from any tick verifies, and can be played back while it grows") {
    const takt::RecordOptions options{
        GENERATE(takt::RecordOptions::Detail::inputs, takt::RecordOptions::Detail::full), 6};
    const std::uint64_t tick = GENERATE(0U, 6U, 7U, 20U);
    Playback playback = playback_of(record_town(20, options));
    playback.seek(tick);
    takt::Recording branch{playback};
    Playback follower{branch.replay(), town_rules()};
    branch.sim().spawn("stranger");
    for (std::uint64_t more = 1; more != 4; ++more) {
        run_town(branch.sim(), 1);
        REQUIRE(follower.seek(tick + more));
        CHECK(follower.sim().hash() == branch.sim().hash());
        CHECK(follower.next() == nullptr);
    }
    const takt::Comparison result =
        verify(takt::Archive::from_bytes(branch.finish()), town_rules());
    CHECK((result.ok() && result.ticks == tick + 3));
    CHECK(diff(playback.replay(), branch.replay()).divergence->tick == tick + 1);
}

TEST_CASE("a playback stops at a tick that differs, and names the rule") {
    Playback playback = playback_of(record_paying(5), paying(6));
    CHECK_FALSE(playback.seek(4));
    CHECK(playback.tick() == 3);
    CHECK(playback.divergence()->types == std::vector<std::string>{"Purse"});
    CHECK(playback.divergence()->suspects.at(0).rule == "bonus");
    CHECK_THROWS_AS(why(playback, coins_of({0, 0})), takt::Diverged);
    CHECK(why(playback, Address::component(takt::type_of<Point>(), Entity{0, 0}), {.tick = 2})
              .size() == 2);
    CHECK((playback.seek(2) && !playback.divergence()));
}

TEST_CASE("two playbacks name the write at which they part, without full detail") {
    const Playback five = playback_of(record_paying(5), paying(5));
    const takt::Divergence both =
        diff(five, playback_of(record_paying(6), paying(6))).divergence.value();
    CHECK((both.tick == 3 && both.author->rule == "bonus" && both.fields.size() == 1));
    CHECK((both.fields[0].first == "6" && both.fields[0].second == "7"));
    CHECK(diff(five, playback_of(record_paying(6), paying(5))).divergence->suspects.at(0).rule ==
          "bonus");
    CHECK(diff(five, five).ok());
}

}  // namespace
}  // namespace test
