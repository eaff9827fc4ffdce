#pragma once

#include "support/town.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace test {

using takt::Lockstep;

/// Peers, and a network that delays, reorders, repeats and loses their messages.
class Network {
public:
    explicit Network(std::uint64_t seed) : rng_{seed} {}

    /// Each peer plays on until it reaches `last`, and talks.
    void round(std::uint64_t last) {
        ++now_;
        for (auto& [number, peer] : peers) {
            for (auto [packet, end] = packets_.equal_range({now_, number}); packet != end;
                 ++packet) {
                peer.receive(packet->second);
            }
            if (peer.world().tick() < last && rng_.chance(0.9)) {
                if (!quiet.contains(number) && rng_.chance(0.5)) {
                    play(number, peer, rng_);
                }
                peer.advance();
            }
            peer.settle();
            broadcast(peer.message());
        }
        packets_.erase(packets_.begin(), packets_.lower_bound({now_ + 1, 0}));
    }

    void play_until(std::uint64_t last, const std::function<bool(const Lockstep&)>& done) {
        for (int rounds = 0;
             !std::ranges::all_of(peers, [&](const auto& peer) { return done(peer.second); });
             ++rounds) {
            REQUIRE(rounds < 2000);
            round(last);
        }
    }

    void agree_on(std::uint64_t last) {
        play_until(last, [&](const Lockstep& peer) { return peer.agreed_tick() == last; });
    }

    std::map<std::uint32_t, Lockstep> peers;
    std::set<std::uint32_t> quiet;

    /// What a player does in about every second frame.
    std::function<void(std::uint32_t, Lockstep&, takt::Rng&)> play =
        [](std::uint32_t number, Lockstep& peer, takt::Rng& rng) {
            peer.submit(Entity{number % 3, 0}, Gift{{rng.uniform(0U, 2U), 0}, rng.uniform(0, 9)});
        };

private:
    void broadcast(const std::string& message) {
        for (const auto& [number, peer] : peers) {
            for (int copies = rng_.uniform(0, 2); copies != 0; --copies) {
                packets_.emplace(std::pair{now_ + rng_.uniform(1U, 9U), number}, message);
            }
        }
    }

    takt::Rng rng_;
    std::uint64_t now_ = 0;
    std::multimap<std::pair<std::uint64_t, std::uint32_t>, std::string> packets_;
};

}  // namespace test
