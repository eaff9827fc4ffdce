// What a game needs of a session beyond agreement: rematches, time, effects and guards.

#include "base/types/digest.hpp"
#include "engine/lockstep/network.hpp"

#include <deque>

namespace test {
namespace {

using namespace std::chrono_literals;
using State = takt::Effect::State;

TEST_CASE("late messages of an earlier session change nothing in a rematch") {
    std::vector<std::string> late;
    for (const std::uint64_t session : {1U, 2U}) {
        Network network{session};
        for (std::uint32_t player = 0; player != 2; ++player) {
            network.peers.emplace(
                player, Lockstep{town(), {.player = player, .players = 2, .session = session}});
        }
        std::size_t next = 0;
        network.watch = [&](std::uint32_t, Lockstep& peer) {
            session == 1 ? late.push_back(peer.message())
                         : peer.receive(late[next++ * 7 % late.size()]);
        };
        network.agree_on(20);
        CHECK(network.peers.at(0).world().hash() == network.peers.at(1).world().hash());
    }
}

std::string resealed(std::string message) {
    const std::uint64_t sum = takt::detail::digest({message.data(), message.size() - 8});
    std::memcpy(&message[message.size() - 8], &sum, 8);
    return message;
}

TEST_CASE("a message that is refused changes nothing, whichever byte of it is wrong") {
    const auto peer = [](std::uint32_t player) {
        return Lockstep{town(), {.player = player, .players = 3, .clock = [] { return 1s; }}};
    };
    Lockstep sender = peer(1);
    sender.submit(Entity{1, 0}, Gift{{0, 0}, 2});
    sender.drop(2);
    sender.advance();
    const std::string sound = sender.message();
    const std::string untouched = peer(0).message();
    std::size_t refusals = 0;
    for (std::size_t i = 0; i != 3 * (sound.size() - 8); ++i) {
        std::string message = sound;
        message[i / 3] = static_cast<char>(message[i / 3] ^ std::array{1, 6, 0xC0}.at(i % 3));
        Lockstep receiver = peer(0);
        CHECK_ERROR(receiver.receive(message), "checksum");
        try {
            receiver.receive(resealed(message));
        } catch (const takt::Error&) {
            ++refusals;
            CHECK(receiver.message() == untouched);
        }
    }
    CHECK(refusals > 40);
    CHECK_ERROR(peer(0).receive(resealed('\2' + sound.substr(1))),
                "has format version 2, and this peer has version 3");
}

TEST_CASE("a spectator that refuses a save is unchanged, and takes the sound one") {
    Lockstep host{town(), {}};
    host.advance();
    takt::Spectator spectator{Simulation{town_rules(), quiet()}, {}};
    const std::string request = spectator.message();
    host.receive(request);
    const std::string sound = host.spectator_messages().at(0).bytes;
    std::string damaged = sound;
    damaged[damaged.size() - 40] ^= 1;
    CHECK_ERROR(spectator.receive(resealed(damaged)), "the host's world");
    CHECK(spectator.message() == request);
    spectator.receive(sound);
    CHECK(spectator.world().hash() == host.world().hash());
}

TEST_CASE("a spectator gets a world of many pieces over a lossy network") {
    Network network{GENERATE(range(0U, 5U))};
    Simulation large = town();
    takt::Rng rng{1};
    for (int count = 0; count != 100; ++count) {
        std::string name(1000, ' ');
        std::ranges::generate(name, [&] { return static_cast<char>('a' + rng.uniform(0, 25)); });
        large.spawn(name);
    }
    REQUIRE(large.save().size() > 50'000);
    network.peers.emplace(0, Lockstep{std::move(large), {.clock = network.clock()}});
    network.spectators.emplace(
        9, takt::Spectator{Simulation{town_rules(), quiet()}, {.spectator = 9}});
    const takt::Spectator& spectator = network.spectators.at(9);
    network.play_until(40, [&](const Lockstep&) { return spectator.world().tick() == 40; });
    CHECK(spectator.world().hash() == network.peers.at(0).world().hash());
}

TEST_CASE("peers that start with different numbers of players say so") {
    Lockstep first{town(), {.player = 0, .players = 2}};
    Lockstep second{town(), {.player = 1, .players = 3}};
    first.advance();
    second.advance();
    CHECK_ERROR(first.receive(second.message()),
                "player 1 started with 3 players, and this peer with 2");
    CHECK_ERROR(second.receive(first.message()),
                "player 0 started with 2 players, and this peer with 3");
}

TEST_CASE("a spectator that restarts under the same number is served again") {
    Network network{1};
    network.peers.emplace(0, Lockstep{town(), {.clock = network.clock()}});
    for (const std::uint64_t last : {40U, 200U}) {
        network.spectators.insert_or_assign(
            9, takt::Spectator{Simulation{town_rules(), quiet()}, {.spectator = 9}});
        const takt::Spectator& spectator = network.spectators.at(9);
        network.play_until(last, [&](const Lockstep&) { return spectator.world().tick() == last; });
        CHECK(spectator.world().hash() == network.peers.at(0).world().hash());
    }
}

TEST_CASE("a peer that starts early is told to wait, and knows its link") {
    takt::Duration now{};
    const auto peer = [&](std::uint32_t player) {
        return Lockstep{town(), {.player = player, .players = 2, .prediction = 30, .clock = [&] {
                                     return now;
                                 }}};
    };
    std::array peers{peer(0), peer(1)};
    std::array<std::deque<std::string>, 2> under_way;
    std::uint32_t waits = 0;
    // Each way takes three frames, and a quarter of what player 1 sends is lost.
    for (int frame = 0; frame != 200; ++frame, now += 10ms) {
        for (std::size_t own = 0; own != (frame < 12 ? 1 : 2); ++own) {
            for (; under_way[own].size() > 3 - (own == 0 ? 1 : 0); under_way[own].pop_front()) {
                under_way[own].front().empty() ? void()
                                               : peers[own].receive(under_way[own].front());
            }
            if (frame == 60) {
                CHECK(std::abs(peers[own].peers().at(0).ticks_ahead - (own == 0 ? 12 : -12)) <=
                      1.5);
            }
            const bool should_wait = frame > 60 && peers[own].ticks_to_wait() != 0;
            should_wait ? peers[own].settle() : void(peers[own].advance());
            waits += should_wait ? 1U : 0U;
            own == 1 && frame == 30 ? peers[1].submit(Entity{1, 0}, Gift{{0, 0}, 1}) : void();
            const std::string message = peers[own].message();
            under_way[1 - own].push_back(own == 1 && frame % 4 == 0 ? "" : message);
        }
    }
    CHECK((waits >= 9 && waits <= 12));
    CHECK(peers[0].world().tick() - peers[1].world().tick() <= 3);
    const takt::PeerStatus status = peers[0].peers().at(0);
    CHECK((status.round_trip >= 55ms && status.round_trip <= 65ms));
    CHECK(std::abs(status.loss - 0.25) <= 0.02);
    CHECK(status.silence <= 20ms);
    CHECK(peers[1].peers().at(0).loss == 0);
    CHECK(peers[0].rollbacks().count == 1);
    CHECK((peers[0].rollbacks().deepest >= 12 && peers[0].rollbacks().deepest <= 16));
    CHECK(peers[1].rollbacks().count == 0);
}

TEST_CASE("each effect is new once and ends once, and the confirmed ones are the run's events") {
    Network network{GENERATE(1U, 2U, 3U)};
    using Heard = std::multiset<std::pair<std::uint64_t, std::string>>;
    Heard happened;
    Heard confirmed;
    std::map<std::uint64_t, State> states;
    std::size_t foreseen = 0;
    takt::LockstepOptions options{.players = 3, .input_delay = 0, .prediction = 8};
    for (options.player = 1; options.player != 3; ++options.player) {
        network.peers.emplace(options.player, Lockstep{town(), options});
    }
    options.player = 0;
    options.on_confirmed = [&](const takt::TickReport& report, const takt::World&) {
        for (const takt::Event& event : report.events) {
            happened.emplace(report.tick, to_string(event.value));
        }
    };
    options.on_effect = [&](const takt::Effect& effect) {
        REQUIRE(effect.is_new == !states.contains(effect.id));
        REQUIRE((effect.is_new
                     ? effect.state != State::withdrawn
                     : states[effect.id] == State::predicted && effect.state != State::predicted));
        states[effect.id] = effect.state;
        if (effect.state == State::confirmed) {
            confirmed.emplace(effect.tick, to_string(effect.event.value));
            foreseen += effect.is_new ? 0U : 1U;
        }
    };
    network.peers.emplace(0, Lockstep{town(), options});
    network.agree_on(60);
    const auto count = [&](State state) {
        return std::ranges::count_if(states,
                                     [&](const auto& entry) { return entry.second == state; });
    };
    CHECK(confirmed == happened);
    CHECK(count(State::predicted) == 0);
    CHECK(count(State::withdrawn) > 0);
    CHECK((foreseen > 0 && foreseen < confirmed.size()));
}

TEST_CASE("every peer skips an action that names another player's actor") {
    Network network{1};
    std::size_t receipts = 0;
    std::size_t refusals = 0;
    std::array<std::size_t, 2> sent{};
    for (std::uint32_t player = 0; player != 2; ++player) {
        takt::LockstepOptions options{player, 2, 0, 4};
        options.allows = [](std::uint32_t sender, Entity actor, takt::ValueView,
                            const takt::World&) { return actor.index == sender; };
        options.on_confirmed = [&](const takt::TickReport& report, const takt::World&) {
            receipts += report.receipts.size();
            refusals += static_cast<std::size_t>(
                std::ranges::count(report.rejections, "allows", &takt::Explanation::rule));
        };
        network.peers.emplace(player, Lockstep{town(), options});
    }
    network.play = [&](std::uint32_t number, Lockstep& peer, takt::Rng&) {
        peer.submit(Entity{0, 0}, Gift{{1, 0}, 1});
        ++sent.at(number);
    };
    network.agree_on(20);
    network.quiet = {0, 1};
    network.agree_on(25);
    CHECK(sent[1] > 0);
    CHECK(network.peers.at(0).peers().at(0).refused == sent[1]);
    CHECK(network.peers.at(1).peers().at(0).refused == 0);
    CHECK(receipts == 2 * (sent[0] + sent[1]));
    CHECK(refusals == 2 * sent[1]);
}

TEST_CASE("a refused action has a receipt in its place among the others") {
    std::vector<takt::Receipt> receipts;
    takt::LockstepOptions options{.input_delay = 0};
    options.allows = [](std::uint32_t sender, Entity actor, takt::ValueView, const takt::World&) {
        return actor.index == sender;
    };
    options.on_confirmed = [&](const takt::TickReport& report, const takt::World&) {
        receipts = report.receipts;
    };
    Lockstep session{town(), options};
    for (const std::uint32_t giver : {1U, 0U, 2U, 1U}) {
        session.submit(Entity{giver, 0}, Gift{{1, 0}, 1});
    }
    REQUIRE(session.advance());
    REQUIRE(receipts.size() == 4);
    CHECK(receipts[1].accepted);
    CHECK(receipts[2].actor == Entity{2, 0});
    for (const std::size_t place : {0U, 2U, 3U}) {
        CHECK(receipts[place].code == takt::Code::refused);
        CHECK(receipts[place].reason == "player 0 may not submit this Gift");
    }
}

}  // namespace
}  // namespace test
