// A harbour with all five kinds of system, in all four stages and one of its own. It prints the
// world and the run log after each of nine uneven ticks, and then another schedule's conflicts. The
// text must be the same on 1, 2 and 8 threads.

#include <takt/takt.hpp>

#include <oneapi/tbb/global_control.h>

#include <iostream>
#include <numeric>
#include <sstream>

namespace {

using namespace std::chrono_literals;
using takt::Context;
using takt::Entity;
using takt::Stage;

struct Boat {
    std::int64_t miles;
    std::int64_t knots;
};
struct Anchor {};
struct Hold {
    std::int64_t fish;
};
struct Sea {
    std::vector<std::int64_t> swell;
};
struct Books {
    double catch_rate;
    std::int64_t new_holds;
    std::int64_t sunk;
};
TAKT_DESCRIBE(Boat, miles, knots)
TAKT_DESCRIBE(Anchor)
TAKT_DESCRIBE(Hold, fish)
TAKT_DESCRIBE(Sea, swell)
TAKT_DESCRIBE(Books, catch_rate, new_holds, sunk)

const Stage audit{"audit"};

/// Launches a boat in odd ticks, and sinks the first one in tick 6.
struct Harbour {
    static void configure(takt::SystemBuilder& builder) {
        builder.name("harbour").stage(Stage::input).writes<Boat, Hold, Entity>();
    }

    static void execute(Context& ctx) {
        if (ctx.tick() % 2 == 1) {
            ctx.propose().spawn(Boat{0, 1}, Hold{0});
        } else if (ctx.tick() == 6) {
            ctx.propose().destroy(ctx.find("first"));
        }
    }
};

void add_sailing(takt::Systems& members) {
    members.each("sail", Stage::fixed, [](Boat& boat) { boat.miles += boat.knots; })
        .without<Anchor>()
        .after("trim")
        .parallel();
    members.each("trim", Stage::fixed, [](Boat& boat, const Hold* hold) {
        boat.knots = hold == nullptr ? 3 : 1 + hold->fish % 2;
    });
}

/// Each cell takes its right neighbour's swell, plus one.
void roll(takt::Slice<&Sea::swell> swell, Context& ctx) {
    const std::vector<std::int64_t>& old = ctx.resource<Sea>().swell;
    for (std::size_t i = 0; i != swell.size(); ++i) {
        swell[i] = old[(swell.offset() + i + 1) % old.size()] + 1;
    }
}

/// A boat that has sailed at least as far as the average catches a fish.
struct Fishing {
    static void configure(takt::SystemBuilder& builder) {
        builder.name("fishing").with<Hold>().writes<Hold>().batch_size(256);
    }

    static std::int64_t gather(const Boat& boat) { return boat.miles; }

    static void execute(std::span<std::int64_t> batch, std::span<const std::int64_t> all) {
        const std::int64_t total = std::accumulate(all.begin(), all.end(), std::int64_t{0});
        for (std::int64_t& item : batch) {
            item = item * std::ssize(all) >= total ? 1 : 0;
        }
    }

    static void scatter(std::int64_t caught, Entity boat, Context& ctx) {
        ctx.propose().add(boat, &Hold::fish, caught);
    }
};

void count_holds(takt::Change<Hold> hold, Context& ctx) {
    auto set = ctx.propose();
    set.add(takt::resource, &Books::new_holds, hold.added ? 1 : 0);
    set.add(takt::resource, &Books::sunk, hold.removed ? 1 : 0);
}

takt::Schedule rules() {
    takt::Schedule schedule;
    schedule.set_step(10ms);
    schedule.add_stage_after(Stage::update, audit);
    schedule.add<Harbour>();
    schedule.compound("sailing", add_sailing);
    schedule.chunked("roll", Stage::fixed, roll).tasks(3).after("sailing");
    schedule.add<Fishing>();
    schedule.each("count holds", audit, count_holds).added<Hold>().removed<Hold>().every(2);
    schedule.chunked("survey", Stage::late, [](Context& ctx) { return ctx.rng().uniform(); })
        .tasks([](const Books& books) { return books.sunk == 0 ? 64 : 0; })
        .reduce(0.0, std::plus{}, [](double total, Context& ctx) {
            ctx.propose().set(takt::resource, &Books::catch_rate, total / 64);
        });
    schedule.system("storm", Stage::late, [] { throw std::runtime_error{"gale"}; })
        .when([](Context& ctx) { return ctx.elapsed() >= 1s; });
    schedule.system("repair", Stage::late, [] {}).after("storm");
    return schedule;
}

void print_world(std::ostream& out, const takt::World& world) {
    std::int64_t miles = 0;
    std::int64_t fish = 0;
    world.each([&](const Boat& boat) { miles += boat.miles; });
    world.each([&](const Hold& hold) { fish += hold.fish; });
    out << "  boats " << world.count<Boat>() << " miles " << miles << " fish " << fish << '\n'
        << "  " << to_json(takt::ValueView::of(world.resource<Sea>())) << ' '
        << to_json(takt::ValueView::of(world.resource<Books>())) << '\n'
        << "  hash " << std::hex << world.hash() << std::dec << '\n';
}

void print_log(std::ostream& out, const takt::TickReport& report) {
    std::string_view stage;
    for (const takt::SystemTurn& turn : report.turns) {
        if (std::exchange(stage, turn.stage) != turn.stage) {
            out << "\n  " << stage << ':';
        }
        out << ' ' << turn.system;
        if (turn.code != takt::Code::none) {
            out << '(' << turn.code << ')';
        }
    }
    out << '\n';
}

void print_conflicts(std::ostream& out) {
    takt::Schedule schedule;
    schedule.compound("sailing", add_sailing);
    schedule.each("unload", Stage::fixed, [](Hold& hold) { hold.fish = 0; });
    schedule.add<Fishing>();
    schedule.system("meddle", Stage::update, [](Context&) {});
    constexpr std::array kinds{"write/write", "write/read", "read/write", "undeclared"};
    for (const takt::Conflict& conflict : schedule.conflicts()) {
        out << conflict.stage.name() << ": " << conflict.first << ", " << conflict.second << " on "
            << conflict.key << ", " << kinds.at(static_cast<std::size_t>(conflict.kind)) << '\n';
    }
}

std::string run(unsigned threads) {
    takt::Simulation sim{rules(), {.seed = 3, .threads = threads, .parallel_from = 0}};
    sim.set_resource(Sea{{0, 10, 20, 30, 40}});
    sim.set_resource(Books{});
    sim.spawn("first", Boat{0, 0}, Hold{0});
    for (int i = 0; i != 2000; ++i) {
        sim.spawn(Boat{0, 0}, Hold{i % 2});
        sim.spawn(Boat{0, 0}, Hold{0}, Anchor{});
        sim.spawn(Boat{0, 0});
    }
    std::ostringstream out;
    for (const auto elapsed : {4ms, 4ms, 4ms, 25ms, 0ms, 1000ms, 13ms, 9ms, 31ms}) {
        const takt::TickReport& report = sim.tick(elapsed);
        out << "tick " << report.tick << ": steps " << report.fixed_steps << " dropped "
            << report.dropped_steps << " left " << sim.accumulator() / 1ms;
        print_log(out, report);
        print_world(out, sim.world());
    }
    print_conflicts(out);
    return out.str();
}

}  // namespace

int main() {
    // So that eight threads really run, however few cores there are.
    const tbb::global_control pool{tbb::global_control::max_allowed_parallelism, 8};
    const std::string text = run(1);
    std::cout << text;
    for (const unsigned threads : {2U, 8U}) {
        std::cout << threads << " threads: " << (run(threads) == text ? "the same" : "DIFFERENT")
                  << '\n';
    }
}
