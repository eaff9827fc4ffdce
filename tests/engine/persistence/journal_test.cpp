#include "support/toys.hpp"

namespace test {
namespace {

using takt::ValueView;

/// Each `Ping` adds its number to the one purse.
takt::Model counting_model(std::int64_t factor = 1) {
    takt::Model model{"counting", ""};
    model.schedule().translate("count", [factor](takt::UpdateSet& set, const Ping& ping) {
        set.add(takt::resource, &Purse::coins, factor * ping.number);
    });
    model.setup([](takt::Simulation& sim) { sim.set_resource(Purse{0}); });
    return model;
}

/// Three ticks, with nothing kept between them but the bytes that a database would hold.
std::string journal_of_three_ticks(bool is_finished_with_rules) {
    const takt::RulesVersion version{counting_model()};
    const takt::World start = version.model().start().world();
    std::string stored = version.encode(start);
    std::string replay = takt::Journal{version, start}.take();
    for (const int number : {1, 20, 300}) {
        takt::Simulation sim{version.rules()};
        sim.restore(version.decode(stored, "the world"));
        takt::Journal journal = number == 20 ? takt::Journal{version, replay.size(), sim.world()}
                                             : takt::Journal{version, replay.size()};
        const Ping ping{number};
        sim.submit(ping);
        sim.tick(takt::Duration{number});
        journal.tick(takt::Duration{number}, {{{}, ValueView::of(ping)}}, sim.world());
        if (number == 300 && is_finished_with_rules) {
            journal.finish(sim.world());
        }
        replay += journal.take();
        stored = version.encode(sim.world());
    }
    return is_finished_with_rules ? replay
                                  : replay + takt::Journal::final_piece(replay.size(), stored);
}

TEST_CASE("the pieces of a journal join into a replay that verifies") {
    const takt::Archive replay =
        takt::Archive::from_bytes(journal_of_three_ticks(GENERATE(true, false)));
    const takt::Comparison result = takt::verify(replay, counting_model().rules());
    CHECK(result.ok());
    CHECK(result.ticks == 3);
    REQUIRE(replay.keyframe_count() == 3);
    CHECK(replay.keyframe(2).hash == result.hash);
    CHECK_ERROR(replay.keyframe(3), "has 3 keyframes");
}

TEST_CASE("a replay that was continued under the same rules passes as fair play") {
    const takt::Comparison result =
        takt::judge(takt::Archive::from_bytes(journal_of_three_ticks(true)), counting_model());
    CHECK(result.refusal.empty());
    CHECK(result.ticks == 3);
}

TEST_CASE("a reload is refused as unfair even if a later piece states the model's own rules") {
    const takt::RulesVersion own{counting_model()};
    const takt::RulesVersion other{own.model().reloaded({.define = [](takt::Schedule&) {}})};
    const takt::World start = own.model().start().world();
    takt::Journal first{own, start};
    first.reload(other);
    std::string replay = first.take();
    takt::Journal second{own, replay.size()};
    second.finish(start);
    replay += second.take();
    CHECK(takt::judge(takt::Archive::from_bytes(replay), counting_model()).refusal ==
          "it holds a reload of the rules");
}

TEST_CASE("a journal refuses what could not be run again") {
    const takt::RulesVersion version{counting_model()};
    const takt::RulesVersion unrelated{counting_model(2)};
    takt::Simulation sim = version.model().start();
    takt::Journal journal{version, sim.world()};
    CHECK_ERROR(journal.tick({}, {}, sim.world()),
                "needs the world after tick 1, not after tick 0");
    sim.tick({});
    CHECK_ERROR(journal.tick({}, {{{}, ValueView::of(Purse{})}}, sim.world()),
                "no rule translates Purse");
    CHECK_ERROR(journal.reload(unrelated), "not one reload on");
    CHECK_ERROR(unrelated.carry_over(sim.world(), version), "not one reload on");
    journal.finish(version.model().start().world());
    CHECK_ERROR(journal.tick({}, {}, sim.world()), "has been finished");
}

TEST_CASE("a playback shows the world after each tick") {
    takt::Playback playback{takt::Archive::from_bytes(journal_of_three_ticks(true)),
                            counting_model().rules()};
    std::vector<std::int64_t> coins;
    while (const takt::TickReport* report = playback.next()) {
        CHECK(report->receipts.size() == 1);
        coins.push_back(playback.sim().world().resource<Purse>().coins);
    }
    CHECK(coins == std::vector<std::int64_t>{1, 21, 321});
    CHECK(!playback.has_diverged());
}

TEST_CASE("a playback stops at the first tick that differs") {
    takt::Playback playback{takt::Archive::from_bytes(journal_of_three_ticks(true)),
                            counting_model(2).rules()};
    CHECK(playback.next() == nullptr);
    CHECK(playback.next() == nullptr);
    CHECK(playback.has_diverged());
    CHECK(playback.sim().world().tick() == 1);
}

TEST_CASE("values come off the front of their bytes in the order in which they were added") {
    std::string bytes;
    takt::append_value(bytes, ValueView::of(std::uint64_t{300}));
    takt::append_value(bytes, ValueView::of(std::string{"ab"}));
    CHECK(bytes ==
          "\xAC\x02\x02"
          "ab");
    std::string_view rest = bytes;
    CHECK(takt::take_value(takt::type_of<std::uint64_t>(), rest).as<std::uint64_t>() == 300);
    CHECK(takt::take_value(takt::type_of<std::string>(), rest).as<std::string>() == "ab");
    CHECK_ERROR(takt::take_value(takt::type_of<std::string>(), rest),
                "does not fit in the bytes that follow");
}

}  // namespace
}  // namespace test
