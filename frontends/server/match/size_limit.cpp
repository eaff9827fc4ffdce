#include "server/match/size_limit.hpp"

namespace takt::frontend {
namespace {

/// Not derived from `Error`, so that a script cannot catch it and continue.
struct WorldTooLarge : std::exception {};

}  // namespace

// The world is measured each time its count of edits and ticks has grown by half, so all the
// measurements together take about three times as long as the last one.
void set_up_within(std::size_t most, const RulesVersion& rules, Simulation& sim,
                   const std::function<void()>& set_up) {
    const auto measure = [&] {
        if (rules.encode(sim.world()).size() > most) {
            throw WorldTooLarge{};
        }
    };
    sim.on_change([measure, changes = std::uint64_t{0}, next = std::uint64_t{16}]() mutable {
        if (++changes == next) {
            next += next / 2;
            measure();
        }
    });
    try {
        set_up();
        measure();
    } catch (const WorldTooLarge&) {
        throw Error{"the match would be larger than " + size_limit_text(most)};
    }
    sim.on_change({});
}

std::string size_limit_text(std::size_t most) {
    return "the limit of " + std::to_string(most) + " bytes, which the server's --max-match sets";
}

}  // namespace takt::frontend
