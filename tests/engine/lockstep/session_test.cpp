#include "engine/lockstep/network.hpp"
#include "support/town.hpp"

#include <algorithm>

namespace test {
namespace {

TEST_CASE("eight peers on a bad network end on one hash, with no false alarm") {
    Network network{GENERATE(1U, 2U, 3U)};
    std::ostringstream recorded;
    std::vector<std::uint64_t> confirmed;
    std::size_t actions = 0;
    for (std::uint32_t player = 0; player != 8; ++player) {
        takt::LockstepOptions peer{player, 8, player % 3, player % 2 == 0 ? 6U : player / 2,
                                   player == 4};
        Simulation sim = town();
        if (player == 0) {
            sim.record(recorded);
            peer.on_confirmed = [&](const takt::TickReport& report, const takt::World&) {
                confirmed.push_back(report.tick);
                actions += report.receipts.size();
            };
        }
        network.peers.emplace(player, Lockstep{std::move(sim), peer});
    }
    network.agree_on(40);
    const std::uint64_t hash = network.peers.at(0).world().hash();
    for (const auto& [number, peer] : network.peers) {
        CHECK(!peer.desync());
        CHECK(peer.world().hash() == hash);
        CHECK(peer.message().size() < 400);
    }
    CHECK((confirmed.size() == 40 && std::ranges::is_sorted(confirmed) && actions > 100));
    network.peers.at(0).stop_recording();
    CHECK(verify(takt::Archive::from_bytes(recorded.str()), town_rules()).hash == hash);
}

Simulation echo() {
    Schedule rules;
    rules.translate("note", [](UpdateSet& set, const Ping& ping) { set.apply(ping); });
    rules.accept("append", [](takt::Staged& staged, const Ping& ping) {
        staged.set(takt::resource, Purse{staged.resource<Purse>().coins * 10 + ping.number});
    });
    Simulation sim{rules};
    sim.set_resource(Purse{0});
    return sim;
}

std::int64_t digits(const takt::World& world) {
    return world.resource<Purse>().coins;
}

TEST_CASE("actions go by player and then by sequence, after the delay") {
    Lockstep first{echo(), {.player = 0, .players = 2, .input_delay = 1}};
    Lockstep second{echo(), {.player = 1, .players = 2, .input_delay = 1}};
    second.submit({}, Ping{3});
    second.submit({}, Ping{4});
    first.submit({}, Ping{1});
    CHECK(!second.advance());
    first.receive(second.message());
    CHECK(first.advance());
    CHECK(digits(first.world()) == 0);
    first.submit({}, Ping{9});
    CHECK(first.advance());
    CHECK(digits(first.world()) == 134);
    CHECK(!first.advance());
}

TEST_CASE("a wrong prediction is rolled back, and is never compared") {
    const bool repeats = GENERATE(false, true);
    Lockstep fast{echo(), {0, 2, 0, 3, repeats}};
    Lockstep slow{echo(), {1, 2, 0, 0}};
    for (const int digit : {1, 2, 3}) {
        fast.submit({}, Ping{digit});
        CHECK(fast.advance());
    }
    CHECK(!fast.advance());
    CHECK((digits(fast.world()) == 123 && fast.confirmed_world().tick() == 0));
    slow.receive(fast.message());
    slow.submit({}, Ping{7});
    CHECK(slow.advance());
    fast.receive(slow.message());
    fast.settle();
    CHECK(digits(fast.world()) == (repeats ? 172737 : 1723));
    CHECK((digits(fast.confirmed_world()) == 17 && fast.agreed_tick() == 1 && !fast.desync()));
}

TEST_CASE("a player joins late from a save, and another leaves") {
    Network network{GENERATE(1U, 2U)};
    for (std::uint32_t player = 0; player != 3; ++player) {
        network.peers.emplace(player, Lockstep{town(), {player, 3, 2, 4}});
    }
    network.play_until(99,
                       [](const Lockstep& peer) { return peer.confirmed_world().tick() >= 10; });
    Lockstep& sponsor = network.peers.at(1);
    CHECK_ERROR(sponsor.admit(1024), "below 1,024");
    CHECK_ERROR(sponsor.admit(0), "has been used");
    CHECK_ERROR(sponsor.admit(7, 50'001), "ticks of grace");
    sponsor.admit(7, 4);
    network.play_until(99, [&](const Lockstep&) { return sponsor.invitation(7).has_value(); });
    CHECK(!network.peers.at(0).invitation(7));
    for (int i = 0; i != 20; ++i) {
        network.round(99);
    }
    const std::string invitation = *sponsor.invitation(7);
    CHECK_ERROR((Lockstep{Simulation{town_rules()}, {.player = 2}, invitation}),
                "not the one that this invitation is for");
    network.peers.emplace(7, Lockstep{Simulation{town_rules()}, {.player = 7}, invitation});
    network.agree_on(40);

    network.quiet.insert(2);
    network.peers.at(2).leave();
    network.peers.at(2).advance();
    network.play_until(200, [&](const Lockstep&) { return network.peers.at(2).is_delivered(); });
    CHECK(network.peers.at(2).world().tick() == 43);
    CHECK_ERROR(network.peers.at(2).submit({}, Gift{}), "has left");
    network.peers.erase(2);
    network.agree_on(200);
    CHECK(network.peers.at(7).world().hash() == network.peers.at(0).world().hash());
}

TEST_CASE("a player who leaves stays until one who has just joined has its inputs") {
    Network network{3};
    for (std::uint32_t player = 0; player != 2; ++player) {
        network.peers.emplace(player, Lockstep{town(), {player, 2, 2, 4}});
    }
    Lockstep& sponsor = network.peers.at(0);
    Lockstep& leaver = network.peers.at(1);
    sponsor.admit(2, 10);
    leaver.advance();
    leaver.leave();
    leaver.advance();
    network.quiet.insert(1);
    network.play_until(99, [&](const Lockstep&) { return sponsor.confirmed_world().tick() == 13; });
    CHECK(sponsor.waiting_for() == std::vector<std::uint32_t>{2});
    CHECK(!leaver.is_delivered());
    network.peers.emplace(
        2, Lockstep{Simulation{town_rules()}, {.player = 2}, *sponsor.invitation(2)});
    network.play_until(
        99, [&](const Lockstep&) { return leaver.is_delivered() && leaver.agreed_tick() == 4; });
    network.peers.erase(1);
    network.agree_on(99);
    CHECK(sponsor.world().hash() == network.peers.at(2).world().hash());
}

TEST_CASE("a desync stops the peers at its tick, and their replays name the field") {
    Network network{1};
    for (std::uint32_t player = 0; player != 2; ++player) {
        Schedule rules = town_rules();
        rules.each("drift", Stage::late, [player](Diary& diary, Entity self, Context& ctx) {
            diary.tally[1] = player == 1 && ctx.tick() >= 13 && self.index == 2 ? 8 : 7;
        });
        network.peers.emplace(player, Lockstep{town(rules), {player, 2, 1, 5}});
    }
    CHECK_ERROR(network.peers.at(0).desync_replay(), "no desync");
    network.play_until(99, [](const Lockstep& peer) { return peer.desync().has_value(); });
    Lockstep& first = network.peers.at(0);
    CHECK((first.desync()->tick == 13 && first.desync()->player == 1 && first.agreed_tick() == 12 &&
           !first.advance()));
    const std::string text =
        to_string(diff(takt::Archive::from_bytes(first.desync_replay()),
                       takt::Archive::from_bytes(network.peers.at(1).desync_replay())));
    for (const char* part : {"differs at tick 13\n  inputs: the same", "system: drift (",
                             "Diary.tally[1] of #2: 7 against 8"}) {
        CHECK_CONTAINS(text, part);
    }
}

TEST_CASE("peers that start from different worlds learn of it, and see how") {
    Simulation richer = echo();
    richer.set_resource(Purse{5});
    Lockstep first{echo(), {0, 2}};
    Lockstep second{std::move(richer), {1, 2}};
    first.receive(second.message());
    second.receive(first.message());
    REQUIRE((first.desync() && second.desync() && !first.agreed_tick()));
    CHECK_CONTAINS(to_string(diff(takt::Archive::from_bytes(first.desync_replay()),
                                  takt::Archive::from_bytes(second.desync_replay()))),
                   "Purse.coins: 0 against 5");
}

TEST_CASE("a damaged, foreign or contradictory message is refused, and changes nothing") {
    Lockstep own{echo(), {0, 2}};
    Lockstep other{echo(), {1, 2}};
    Lockstep twin{echo(), {1, 2}};
    twin.submit({}, Ping{1});
    other.advance();
    twin.advance();
    const std::string message = other.message();
    own.receive(message);
    const std::string before = own.message();
    for (std::size_t at = 0; at != message.size(); ++at) {
        std::string damaged = message;
        ++damaged[at];
        CHECK_ERROR(own.receive(damaged), "is damaged");
        CHECK_ERROR(own.receive(message.substr(0, at)), "is damaged");
    }
    CHECK_ERROR(own.receive(twin.message()), "player 1 has two inputs for tick 3");
    CHECK_ERROR(own.receive(Lockstep{town(), {1, 2}}.message()), "actions have other types");
    Simulation later = echo();
    later.tick();
    CHECK_ERROR(own.receive(Lockstep{std::move(later), {1, 2}}.message()),
                "started after tick 1, not 0");
    CHECK(own.message() == before);
    CHECK_ERROR((Lockstep{echo(), {2, 2}}), "not among the first 2");
}

}  // namespace
}  // namespace test
