#include "support/toys.hpp"

#include <algorithm>

namespace test {
namespace {

using takt::Slice;
using takt::Task;

struct Plate {
    std::vector<std::int64_t> cells;
    std::array<std::int64_t, 3> rim;
};
TAKT_DESCRIBE(Plate, cells, rim)

struct Sum {
    double value;
};
TAKT_DESCRIBE(Sum, value)

using Cells = std::vector<std::int64_t>;

TEST_CASE("the shares of the tasks cover everything once, and differ by at most one") {
    for (const std::size_t total : {std::size_t{0}, std::size_t{3}, std::size_t{100}, SIZE_MAX}) {
        std::size_t next = 0;
        for (std::size_t index = 0; index != 7; ++index) {
            const auto [first, last] = Task{index, 7}.share(total);
            CHECK(first == std::exchange(next, last));
            CHECK(last - first - total / 7 <= 1);
        }
        CHECK(next == total);
    }
}

TEST_CASE("tasks fill their slices from the snapshot, and fillers chain") {
    Schedule schedule;
    schedule
        .chunked("shift", Stage::update,
                 [](Slice<&Plate::cells> cells, Slice<&Plate::rim> rim, Task task, Context& ctx) {
                     const Cells& old = ctx.resource<Plate>().cells;
                     for (std::size_t i = 0; i != cells.size(); ++i) {
                         cells[i] = old[(cells.offset() + i + 1) % old.size()];
                     }
                     std::ranges::fill(rim, task.index);
                 })
        .tasks(3);
    schedule
        .chunked("scale", Stage::update,
                 [](Slice<&Plate::cells> cells) {
                     for (std::int64_t& cell : cells) {
                         cell *= 10;
                     }
                 })
        .tasks(8);
    Simulation sim{schedule, threaded(GENERATE(1U, 8U))};
    CHECK_CONTAINS(sim.tick().failures.at(0).detail, "there is no resource Plate to slice");
    sim.set_resource(Plate{{1, 2, 3, 4, 5}, {}});
    const takt::World before = sim.world();
    sim.tick();
    sim.tick();
    CHECK(sim.world().resource<Plate>().cells == Cells{300, 400, 500, 100, 200});
    CHECK(sim.world().resource<Plate>().rim == std::array<std::int64_t, 3>{0, 1, 2});
    CHECK(before.resource<Plate>().cells == Cells{1, 2, 3, 4, 5});
}

TEST_CASE("a throw in one task takes away every slice and set, and the lowest is reported") {
    Schedule schedule;
    schedule
        .chunked("fill", Stage::update,
                 [](Slice<&Plate::cells> cells, Task task, Context& ctx) {
                     std::ranges::fill(cells, 9);
                     ctx.propose().spawn();
                     if (task.index >= 2) {
                         throw std::runtime_error{"task " + std::to_string(task.index)};
                     }
                 })
        .tasks(4);
    Simulation sim{schedule, threaded(8)};
    sim.set_resource(Plate{{1, 2, 3, 4}, {}});
    CHECK(sim.tick().failures.at(0).detail == "task 2");
    CHECK(sim.world().resource<Plate>().cells == Cells{1, 2, 3, 4});
    CHECK(sim.world().entity_count() == 0);
}

TEST_CASE("a slice is a rewrite: an owner stops it, and a later set conflicts with it") {
    Schedule schedule;
    schedule.chunked("fill", Stage::update, [](Slice<&Plate::cells> cells) { cells[0] = 9; })
        .tasks(1);
    const bool owned = GENERATE(false, true);
    if (owned) {
        schedule.system("keeper").owns<Plate>([](const takt::RowRequest&) { return true; });
    } else {
        schedule.system("clear", Stage::update,
                        [](Context& ctx) { ctx.propose().set(takt::resource, Plate{}); });
    }
    Simulation sim{schedule};
    sim.set_resource(Plate{{1}, {}});
    CHECK(sim.tick().rejections.at(0).code == (owned ? Code::not_owner : Code::write_conflict));
    CHECK(sim.world().resource<Plate>().cells == Cells{owned ? 1 : 9});
}

TEST_CASE("values are reduced in task order") {
    // From the left these come to 1: the first 1 is lost in 1e16. Other orders give 0 or 2.
    static constexpr std::array terms{1e16, 1.0, -1e16, 1.0};
    Schedule schedule;
    schedule.chunked("sum", Stage::update, [](Task task) { return terms.at(task.index); })
        .tasks(terms.size())
        .reduce(0.0, std::plus{}, [](double total, Context& ctx) {
            ctx.propose().add(takt::resource, &Sum::value, total);
        });
    Simulation sim{schedule, threaded(GENERATE(1U, 2U, 8U))};
    sim.set_resource(Sum{0});
    for (int tick = 0; tick != 50; ++tick) {
        sim.tick();
    }
    CHECK(sim.world().resource<Sum>().value == 50);
}

TEST_CASE("the number of tasks can change each tick, and each task has its own draws") {
    Schedule schedule;
    schedule
        .chunked("roll", Stage::update,
                 [](Task task, Context& ctx) {
                     ctx.propose().emit(Point{static_cast<std::int32_t>(task.index),
                                              ctx.rng().uniform(0, 1 << 30)});
                 })
        .tasks([](const Ping& wanted) { return wanted.number; });
    Simulation sim{schedule, threaded(8)};
    sim.set_resource(Ping{0});
    CHECK(turns_of(sim.tick()) == "roll:no_tasks");
    Simulation fewer = sim.fork();
    sim.set_resource(Ping{3});
    fewer.set_resource(Ping{2});
    const std::vector<Point> rolls = sim.tick().events_of<Point>();
    REQUIRE(rolls.size() == 3);
    CHECK((rolls[2].x == 2 && rolls[0].y != rolls[1].y && rolls[1].y != rolls[2].y));
    CHECK(fewer.tick().events_of<Point>() == std::vector{rolls[0], rolls[1]});
    sim.set_resource(Ping{-1});
    CHECK_CONTAINS(sim.tick().failures.at(0).detail, "cannot have -1 tasks");
}

struct AllEven {
    static void configure(takt::SystemBuilder& builder) {
        builder.name("all even")
            .tasks(4)
            .reduce(true, std::logical_and{},
                    [](bool all, Context& ctx) { ctx.propose().emit(Ping{all ? 1 : 0}); });
    }
    [[nodiscard]] bool execute(Task task) const { return task.index != odd; }
    std::size_t odd;
};

TEST_CASE("a class that takes a Task is chunked") {
    for (const std::size_t odd : {2U, 9U}) {
        Schedule schedule;
        schedule.add(AllEven{odd});
        CHECK(Simulation{schedule}.tick().events_of<Ping>() == std::vector{Ping{odd == 9 ? 1 : 0}});
    }
}

}  // namespace
}  // namespace test
