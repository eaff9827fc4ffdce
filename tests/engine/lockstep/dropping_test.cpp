#include "engine/lockstep/network.hpp"

namespace test {
namespace {

using Players = std::vector<std::uint32_t>;

void seat(Network& network, std::uint32_t players) {
    for (std::uint32_t player = 0; player != players; ++player) {
        network.peers.emplace(player, Lockstep{town(),
                                               {.player = player,
                                                .players = players,
                                                .input_delay = player % 3,
                                                .prediction = player % 2 * 5,
                                                .clock = network.clock()}});
    }
}

/// As a game does it: each peer has its own patience, so they drop at different times.
void drop_the_silent(std::uint32_t number, Lockstep& peer) {
    for (const takt::PeerStatus& other : peer.peers()) {
        if (other.silence > std::chrono::milliseconds{300 + 70 * number}) {
            peer.drop(other.player);
        }
    }
}

void run_rounds(Network& network, int rounds) {
    for (int round = 0; round != rounds; ++round) {
        network.round(1000);
    }
}

void expect_agreement(Network& network, const Players& survivors) {
    std::uint64_t last = 0;
    for (const auto& [number, peer] : network.peers) {
        last = std::max(last, peer.world().tick() + 12);
    }
    network.agree_on(last);
    for (const auto& [number, peer] : network.peers) {
        CHECK(!peer.desync());
        CHECK(!peer.is_dropped());
        CHECK(peer.players() == survivors);
        CHECK(peer.world().hash() == network.peers.begin()->second.world().hash());
    }
}

TEST_CASE("the survivors go on when a peer vanishes whose last inputs only one of them heard") {
    const std::uint32_t seed = GENERATE(range(0U, 100U));
    CAPTURE(seed);
    Network network{seed};
    seat(network, 4);
    network.watch = drop_the_silent;
    run_rounds(network, static_cast<int>(seed % 20));
    network.is_cut = [&](auto from, auto to) { return from == 2 && to != seed % 4; };
    run_rounds(network, 12);
    network.peers.erase(2);
    expect_agreement(network, {0, 1, 3});
}

TEST_CASE("a second peer may vanish at any point while the first is being dropped") {
    const std::uint32_t seed = GENERATE(range(0U, 100U));
    CAPTURE(seed);
    Network network{seed};
    seat(network, 5);
    network.watch = drop_the_silent;
    run_rounds(network, 10);
    network.is_cut = [](auto from, auto to) { return from == 4 && to != 1; };
    run_rounds(network, 12);
    network.peers.erase(4);
    // Only player 1 has player 4's last inputs, and it can pass them on to only one other.
    network.is_cut = [&](auto from, auto to) { return from == 1 && to != seed % 4; };
    network.peers.at(seed / 4 % 4).drop(4);
    run_rounds(network, static_cast<int>(seed / 4));
    network.peers.erase(1);
    expect_agreement(network, {0, 2, 3});
}

TEST_CASE("after a partition the larger side goes on, and the other is told") {
    const std::uint32_t seed = GENERATE(range(0U, 24U));
    CAPTURE(seed);
    const auto [players, left_out] = std::array<std::pair<std::uint32_t, Players>, 4>{
        {{3, {0}},
         {2, {1}},
         {4, {1, 3}},
         {5, {0, 1}}}}.at(seed % 4);
    const auto is_out = [&out = left_out](std::uint32_t number) {
        return std::ranges::count(out, number) != 0;
    };
    Network network{seed};
    seat(network, players);
    network.watch = drop_the_silent;
    run_rounds(network, 20);
    network.is_cut = [&](auto from, auto to) { return is_out(from) != is_out(to); };
    run_rounds(network, 90);
    network.is_cut = [](auto, auto) { return false; };
    run_rounds(network, 25);
    Players survivors;
    for (std::uint32_t number = 0; number != players; ++number) {
        REQUIRE(network.peers.at(number).is_dropped() == is_out(number));
        if (is_out(number)) {
            CHECK(!network.peers.at(number).advance());
            network.peers.erase(number);
        } else {
            survivors.push_back(number);
        }
    }
    expect_agreement(network, survivors);
}

TEST_CASE("one peer's drop is enough, though the dropped peer goes on sending") {
    Network network{GENERATE(range(0U, 20U))};
    seat(network, 3);
    run_rounds(network, 20);
    CHECK_ERROR(network.peers.at(0).drop(0), "call leave");
    CHECK_ERROR(network.peers.at(0).drop(7), "not in the session");
    network.peers.at(0).drop(1);
    run_rounds(network, 40);
    CHECK(network.peers.at(1).is_dropped());
    network.peers.erase(1);
    expect_agreement(network, {0, 2});
}

TEST_CASE("a player who is admitted and never comes is dropped, and another can then join") {
    Network network{GENERATE(range(0U, 10U))};
    seat(network, 2);
    network.watch = drop_the_silent;
    network.peers.at(0).admit(2, 3);
    run_rounds(network, 90);
    expect_agreement(network, {0, 1});
    network.peers.at(1).admit(3, 3);
    network.play_until(
        1000, [&](const Lockstep&) { return network.peers.at(1).invitation(3).has_value(); });
    network.peers.emplace(3, Lockstep{town(),
                                      {.player = 3, .clock = network.clock()},
                                      network.peers.at(1).invitation(3).value()});
    expect_agreement(network, {0, 1, 3});
}

TEST_CASE("a spectator joins late, and outlasts its host; nobody waits for one that vanishes") {
    Network network{GENERATE(range(0U, 10U))};
    seat(network, 3);
    network.watch = drop_the_silent;
    run_rounds(network, 30);
    for (const std::uint32_t number : {10U, 11U}) {
        network.spectators.emplace(number, takt::Spectator{Simulation{town_rules(), quiet()},
                                                           {.spectator = number, .host = 1}});
    }
    CHECK(!network.spectators.at(10).has_world());
    run_rounds(network, 50);
    CHECK(network.spectators.at(10).has_world());
    network.spectators.erase(11);
    network.peers.erase(1);
    expect_agreement(network, {0, 2});
    const takt::World& end = network.peers.at(0).world();
    const takt::Spectator& spectator = network.spectators.at(10);
    network.play_until(end.tick(),
                       [&](const Lockstep&) { return spectator.world().tick() == end.tick(); });
    CHECK(spectator.world().hash() == end.hash());
    CHECK(!spectator.desync());
    CHECK(spectator.ticks_behind() == 0);
}

}  // namespace
}  // namespace test
