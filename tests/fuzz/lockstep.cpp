// Fuzzes the readers of lockstep messages. An input is a series of messages without their
// checksums, which a player and a spectator are given in mid-session.

#include "base/types/digest.hpp"
#include "fuzzer.hpp"

#include <takt/takt.hpp>

namespace fuzz {
namespace {

struct Unit {
    takt::Entity friend_of;
    std::string name;
};
TAKT_DESCRIBE(Unit, friend_of, name)

constexpr std::string_view between = "<MESSAGE>";

takt::Simulation start() {
    takt::Schedule rules;
    rules.translate("recruit", [](takt::UpdateSet& set, const Unit& unit) { set.spawn(unit); });
    return takt::Simulation{rules, {.threads = 1, .logger = takt::silent_logger()}};
}

takt::Lockstep peer(std::uint32_t player) {
    return {start(),
            {.player = player,
             .players = 3,
             .input_delay = 0,
             .prediction = 4,
             .on_effect = [](const takt::Effect&) {},
             .clock = [] { return takt::Duration{1'000'000}; }}};
}

std::string unsealed(const std::string& message) {
    return message.substr(0, message.size() - 8).append(between);
}

template <class Peer>
void give(Peer& to, const std::string& message) {
    const std::string before = to.message();
    try {
        to.receive(message);
    } catch (const takt::Error&) {
        expect(to.message() == before);
    }
    try {
        to.advance();
    } catch (const takt::Error&) {
        return;
    }
}

}  // namespace

std::vector<std::string> seeds() {
    std::array peers{peer(0), peer(1), peer(2)};
    takt::Spectator spectator{start(), {.spectator = 9}};
    std::vector<std::string> all(3);
    for (int frame = 0; frame != 6; ++frame) {
        frame == 1 ? peers[1].admit(3, 2) : frame == 4 ? peers[1].drop(2) : void();
        for (takt::Lockstep& each : peers) {
            each.submit(
                {}, Unit{each.world().entities(takt::type_of<Unit>()).empty() ? takt::Entity{}
                                                                              : takt::Entity{0, 0},
                         "a"});
            each.advance();
            std::ranges::for_each(peers,
                                  [&](takt::Lockstep& other) { other.receive(each.message()); });
            all[0] += unsealed(each.message());
        }
        all[1] += unsealed(spectator.message());
        peers[0].receive(spectator.message());
        for (const takt::SpectatorMessage& feed : peers[0].spectator_messages()) {
            all[1] += unsealed(feed.bytes);
            spectator.receive(feed.bytes);
        }
    }
    all[2] = unsealed(peers[1].invitation(3).value());
    return all;
}

void try_input(std::string_view bytes) {
    takt::Lockstep player = peer(0);
    takt::Spectator spectator{start(), {.spectator = 9}};
    while (!bytes.empty()) {
        std::string message{bytes.substr(0, bytes.find(between))};
        bytes.remove_prefix(std::min(message.size() + between.size(), bytes.size()));
        const auto sum = std::bit_cast<std::array<char, 8>>(takt::detail::digest(message));
        message.append(sum.begin(), sum.end());
        player.submit({}, Unit{{}, "a"});
        give(player, message);
        give(spectator, message);
        static_cast<void>(player.peers());
        static_cast<void>(player.spectator_messages());
        try {
            takt::Lockstep{start(), {.player = 3}, message}.advance();
        } catch (const takt::Error&) {
            continue;
        }
    }
}

}  // namespace fuzz
