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
            watch(number, peer);
            broadcast(number, peer.message());
            for (const takt::SpectatorMessage& message : peer.spectator_messages()) {
                broadcast(number, message.bytes);
            }
        }
        for (auto& [number, spectator] : spectators) {
            for (auto [packet, end] = packets_.equal_range({now_, number}); packet != end;
                 ++packet) {
                spectator.receive(packet->second);
            }
            while (spectator.advance() != nullptr) {
            }
            broadcast(number, spectator.message());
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

    /// A round takes one of the town's steps.
    [[nodiscard]] std::function<takt::Duration()> clock() const {
        return [this] { return std::chrono::milliseconds{10 * now_}; };
    }

    /// A peer that is erased has crashed. Spectators' numbers differ from the players'.
    std::map<std::uint32_t, Lockstep> peers;
    std::map<std::uint32_t, takt::Spectator> spectators;
    std::function<bool(std::uint32_t from, std::uint32_t to)> is_cut = [](auto, auto) {
        return false;
    };

    /// Called in each round, before the peer sends.
    std::function<void(std::uint32_t, Lockstep&)> watch = [](auto, auto&) {};
    std::set<std::uint32_t> quiet;

    /// What a player does in about every second frame.
    std::function<void(std::uint32_t, Lockstep&, takt::Rng&)> play =
        [](std::uint32_t number, Lockstep& peer, takt::Rng& rng) {
            peer.submit(Entity{number % 3, 0}, Gift{{rng.uniform(0U, 2U), 0}, rng.uniform(0, 9)});
        };

private:
    void broadcast(std::uint32_t from, const std::string& message) {
        const auto send = [&](const auto& to) {
            for (int copies = is_cut(from, to.first) ? 0 : rng_.uniform(0, 2); copies != 0;
                 --copies) {
                packets_.emplace(std::pair{now_ + rng_.uniform(1U, 9U), to.first}, message);
            }
        };
        std::ranges::for_each(peers, send);
        std::ranges::for_each(spectators, send);
    }

    takt::Rng rng_;
    std::uint64_t now_ = 0;
    std::multimap<std::pair<std::uint64_t, std::uint32_t>, std::string> packets_;
};

}  // namespace test
