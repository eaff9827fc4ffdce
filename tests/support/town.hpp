#pragma once

// A simulation that has every sort of state which a file must hold.

#include "support/toys.hpp"

namespace test {

enum class Mood : std::int8_t { calm = -1, cross = 5 };
TAKT_DESCRIBE_ENUM(Mood, calm, cross)

struct Diary {
    Mood mood = Mood::calm;
    std::vector<std::string> pages;
    std::optional<double> luck;
    std::variant<std::monostate, Point, takt::Decimal<2>> plan;
    std::array<std::uint16_t, 2> tally{};
};
TAKT_DESCRIBE(Diary, mood, pages, luck, plan, tally)

struct Gift {
    Entity to;
    std::int64_t coins;
};
TAKT_DESCRIBE(Gift, to, coins)

/// Agents, receipts with results, births and deaths, a table, a rare reader of events and changes,
/// and a fixed system that draws.
Schedule town_rules();

Simulation town(const Schedule& rules = town_rules(), takt::Options options = quiet());

/// What the host does before a tick: edits, disabling, and actions that it leaves in the queue.
void meddle(Simulation& sim);

/// Meddles and then ticks, for uneven times.
void run_town(Simulation& sim, int ticks);

std::string record_town(int ticks, takt::RecordOptions recording = {},
                        const Schedule& rules = town_rules());

}  // namespace test
