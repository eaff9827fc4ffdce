#include "support/town.hpp"

#include <takt/link.hpp>

#include <list>
#include <thread>

namespace test {
namespace {

using namespace std::chrono_literals;

template <class Frame>
void repeat_until(const Frame& is_done) {
    for (int frames = 0; !is_done(); ++frames) {
        REQUIRE(frames < 30'000);
        std::this_thread::sleep_for(1ms);
    }
}

struct Peer {
    takt::Link link;
    takt::Lockstep session;
};

TEST_CASE("three peers play over loopback, and two go on when the third vanishes") {
    std::list<Peer> peers;
    for (std::uint32_t player = 0; player != 3; ++player) {
        takt::Link link{{0, "127.0.0.1"}};
        for (const Peer& earlier : peers) {
            link.connect("127.0.0.1", earlier.link.port());
        }
        peers.push_back(
            {std::move(link), {town(), {.player = player, .players = 3, .prediction = 4}}});
    }
    repeat_until([&] {
        for (auto& [link, session] : peers) {
            REQUIRE(link.deliver_to(session).empty());
            if (session.world().tick() < 100 && session.advance()) {
                session.submit(Entity{0, 0}, Gift{{1, 0}, 1});
            }
            session.settle();
            link.send_from(session);
        }
        if (peers.size() == 3 && peers.back().session.world().tick() >= 40) {
            CHECK(peers.back().link.connections() == 2);
            peers.pop_back();
            peers.front().session.drop(2);
        }
        return std::ranges::all_of(
            peers, [](const Peer& peer) { return peer.session.agreed_tick() == 100; });
    });
    CHECK(peers.front().session.world().hash() == peers.back().session.world().hash());
    CHECK(peers.back().session.players() == std::vector<std::uint32_t>{0, 1});
}

TEST_CASE("a link connects again, carries long messages, and says what is wrong") {
    std::optional<takt::Link> listener{std::in_place, takt::LinkOptions{0, "127.0.0.1"}};
    const takt::LinkOptions place{listener->port(), "127.0.0.1"};
    CHECK_ERROR(takt::Link{place}, "it is taken");
    takt::Link caller;
    caller.connect("127.0.0.1", listener->port());
    for (const std::string& message : {std::string{"first"}, std::string(20'000, 'x')}) {
        repeat_until([&] {
            static_cast<void>(caller.receive());
            caller.send(message);
            return listener->receive() == message;
        });
        listener.emplace(place);
    }
    CHECK_ERROR(caller.send(std::string(70'000, 'x')), "64 KiB");
    CHECK_ERROR(caller.join("127.0.0.1", listener->port(), "a b"), "cannot name a room");
}

}  // namespace
}  // namespace test
