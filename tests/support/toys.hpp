#pragma once

// The types and shorthands that many tests share.

#include "support/catch.hpp"

#include <takt/takt.hpp>

#include <functional>
#include <sstream>

namespace test {

using takt::Code;
using takt::Context;
using takt::Entity;
using takt::Schedule;
using takt::Simulation;
using takt::Stage;
using takt::UpdateSet;

struct Purse {
    std::int64_t coins;
};
TAKT_DESCRIBE(Purse, coins)

struct Point {
    std::int32_t x, y;
    friend bool operator==(Point, Point) = default;
};
TAKT_DESCRIBE(Point, x, y)

struct Link {
    Entity to;
};
TAKT_DESCRIBE(Link, to)

struct Ping {
    std::int32_t number;
    friend bool operator==(Ping, Ping) = default;
};
TAKT_DESCRIBE(Ping, number)

struct Stock : takt::Table<Stock, std::string, std::int64_t> {};
TAKT_DESCRIBE(Stock)

/// An action that stands for whatever a test wants in its set.
struct Scripted {
    std::uint32_t index;
};
TAKT_DESCRIBE(Scripted, index)

inline constexpr Code ok = Code::none;

/// The body of a system that is only there to be ordered.
inline void idle() {}

using Fill = std::function<void(UpdateSet&)>;
using Codes = std::vector<Code>;

/// Options whose logger keeps what it is given in `log`, or drops it.
takt::Options quiet(std::ostream* log = nullptr);

/// A simulation in which a test can have any sets validated in one stage, in order.
class Bench {
public:
    explicit Bench(Schedule schedule = {}, takt::Options options = quiet());

    /// Ticks once with a submitted set for each of `fills`, and gives their codes.
    Codes run(std::vector<Fill> fills);

    /// An edit that must be accepted.
    void edit(const Fill& fill);

    [[nodiscard]] const takt::World& world() const { return sim.world(); }
    [[nodiscard]] std::int64_t coins(Entity entity) const {
        return world().get<Purse>(entity).coins;
    }

private:
    std::shared_ptr<std::vector<Fill>> fills_ = std::make_shared<std::vector<Fill>>();

public:
    Simulation sim;
    takt::TickReport report;
};

/// A schedule whose one rule is that no purse goes below zero.
Schedule no_overdraft();

Fill pay(Entity from, Entity to, std::int64_t coins);

/// Each system's turn: "move" if it ran, and else "move:disabled". Joined by spaces.
std::string turns_of(const takt::TickReport& report);

/// The message with which building a simulation refuses `schedule`.
std::string refusal_of(const Schedule& schedule);

/// Quiet options under which even the smallest world uses this many threads.
takt::Options threaded(unsigned threads);

std::string json_of(const takt::World& world);

}  // namespace test
