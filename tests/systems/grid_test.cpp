#include "support/toys.hpp"

#include <takt/grid.hpp>

#include <set>

namespace test {
namespace {

namespace grid = takt::grid;
using grid::Cell;
using grid::Grid;
using grid::MoveTo;

Simulation on_grid(const Grid& shape, Schedule schedule = {}) {
    grid::add(schedule);
    schedule.allow<MoveTo>();
    Simulation sim{schedule, quiet()};
    sim.set_resource(shape);
    return sim;
}

template <class... More>
Entity place(Simulation& sim, Cell cell, const More&... more) {
    const Entity entity = sim.spawn(more...);
    sim.apply(MoveTo{entity, cell});
    return entity;
}

TEST_CASE("an exclusive cell goes to the first who moves there, and is free once it is left") {
    for (const std::int32_t side : {3, 1000}) {
        Simulation sim = on_grid({side, side, false, true});
        const Entity ann = place(sim, {0, 0});
        const Entity bob = place(sim, {2, 2});
        for (const MoveTo& move :
             {MoveTo{ann, {1, 1}}, {bob, {1, 1}}, {bob, {0, 0}}, {bob, {0, -1}}, {bob, {0, 0}}}) {
            sim.submit(move);
        }
        std::vector<std::string> reasons;
        for (const takt::Receipt& receipt : sim.tick().receipts) {
            reasons.push_back(receipt.reason);
        }
        CHECK(reasons == std::vector<std::string>{"", "the cell is taken", "", "off the grid", ""});
        REQUIRE(sim.edit([&](UpdateSet& set) { set.destroy(ann); }).accepted);
        CHECK(sim.world().get<Cell>(place(sim, {1, 1})) == Cell{1, 1});
        CHECK_ERROR(place(sim, {1, 1}), "the cell is taken");
        CHECK_ERROR(sim.spawn(Cell{0, 1}), "apply MoveTo");
        CHECK(sim.edit([&](UpdateSet& set) { set.set(bob, Cell{1, 1}); }).code == Code::not_owner);
    }
    CHECK_ERROR(on_grid({0, 5}), "from 1 to 1,000,000,000");
}

TEST_CASE("joined moves go round a ring of exclusive cells, but never share one") {
    Schedule rules;
    rules.resolve_all<MoveTo>("at once", [](std::span<takt::Proposal> moves) {
        for (takt::Proposal& move : moves) {
            move.join(moves.front());
        }
    });
    Simulation sim = on_grid({GENERATE(4, 1000), 1000, false, true}, rules);
    const std::array units{place(sim, {0}), place(sim, {1}), place(sim, {2})};
    const auto columns_after = [&](const std::vector<std::int32_t>& targets,
                                   std::string_view reason) {
        for (std::size_t i = 0; i != targets.size(); ++i) {
            sim.submit(MoveTo{units.at(i), {targets[i]}});
        }
        for (const takt::Receipt& receipt : sim.tick().receipts) {
            CHECK(receipt.reason == reason);
        }
        std::string columns;
        for (const Entity unit : units) {
            columns += std::to_string(sim.world().get<Cell>(unit).x);
            CHECK_ERROR(place(sim, sim.world().get<Cell>(unit)), "the cell is taken");
        }
        return columns;
    };
    CHECK(columns_after({1, 2, 0}, "") == "120");
    CHECK(columns_after({2, 1}, "") == "210");
    CHECK(columns_after({1, 0}, "the cell is taken") == "210");
    CHECK(columns_after({1, 3, 1}, "the cell is taken") == "210");
    CHECK(columns_after({0, 3, 1}, "") == "031");
}

TEST_CASE("on a line, velocity wraps around or stops at the end") {
    for (const bool wraps : {true, false}) {
        Simulation sim = on_grid({10, 1, wraps});
        const Entity runner = sim.spawn(Cell{1}, grid::Velocity{-4});
        sim.tick();
        CHECK(sim.world().get<Cell>(runner) == Cell{wraps ? 7 : 0});
    }
}

TEST_CASE("a chain of followers keeps up in one tick, whatever its order, and a ring stays put") {
    Simulation sim = on_grid({9, 9, true, true});
    const Entity tail = place(sim, {0, 0});
    const Entity body = place(sim, {1, 0});
    const Entity head = place(sim, {2, 0}, grid::Velocity{1, 0});
    const Entity one = place(sim, {5, 5});
    const Entity other = place(sim, {7, 7}, grid::Follows{one, 1, 0});
    REQUIRE(sim.edit([&](UpdateSet& set) {
                   set.insert(tail, grid::Follows{body, -1, 0});
                   set.insert(body, grid::Follows{head, -1, 0});
                   set.insert(one, grid::Follows{other, 1, 0});
               })
                .accepted);
    CHECK(sim.tick().rejections.empty());
    CHECK((sim.world().get<Cell>(tail) == Cell{1, 0} && sim.world().get<Cell>(body) == Cell{2, 0}));
    CHECK(sim.world().get<Cell>(one) == Cell{5, 5});
    REQUIRE(sim.edit([&](UpdateSet& set) { set.destroy(head); }).accepted);
    CHECK(sim.tick().failures.empty());
    CHECK(sim.world().get<Cell>(tail) == Cell{1, 0});
}

TEST_CASE("neighbours on a grid are those that a search of everyone finds, in order") {
    takt::Rng rng{takt::Seed{3}};
    for (int round = 0; round != 60; ++round) {
        const Grid shape{rng.uniform(1, 24), rng.uniform(1, 24), rng.chance(0.5)};
        Simulation sim = on_grid(shape);
        const auto any_cell = [&] {
            return Cell{rng.uniform(0, shape.width - 1), rng.uniform(0, shape.height - 1)};
        };
        for (int count = rng.uniform(1, round % 2 == 0 ? 20 : 150); count != 0; --count) {
            sim.spawn(any_cell());
        }
        const auto offset = [&](int from, int to, int length) {
            const int ahead = (to - from + length) % length;
            return !shape.wraps ? to - from : ahead > length / 2 ? ahead - length : ahead;
        };
        for (const int radius : {-1, 0, 1, 2, 3, 7, 12, INT32_MAX}) {
            const Entity self{0, 0};
            const Cell centre = rng.chance(0.5) ? any_cell() : sim.world().get<Cell>(self);
            std::vector<grid::Neighbour> expected;
            sim.world().each([&](Entity entity, const Cell& cell) {
                const grid::Neighbour each{entity, offset(centre.x, cell.x, shape.width),
                                           offset(centre.y, cell.y, shape.height)};
                if (entity != self && std::max(std::abs(each.dx), std::abs(each.dy)) <= radius) {
                    expected.push_back(each);
                }
            });
            std::ranges::stable_sort(expected, {}, [](const grid::Neighbour& each) {
                return std::pair{each.dy, each.dx};
            });
            const grid::Neighbours found = grid::within(sim.world(), centre, radius, self);
            CAPTURE(round, radius);
            CHECK(std::vector<grid::Neighbour>(found.begin(), found.end()) == expected);
            CHECK(found.size() == expected.size());
            CHECK((expected.empty() || found.at(found.size() - 1) == expected.back()));
            CHECK_ERROR(found.at(found.size()), "there is no neighbour");
        }
    }
}

TEST_CASE("an agent sees as far as its sight, on a grid of any size") {
    Schedule schedule;
    schedule.each("look", Stage::update,
                  [](Ping& seen, const takt::Given<grid::Neighbours>& around) {
                      seen.number = static_cast<std::int32_t>(around->size());
                  });
    Simulation sim = on_grid({1'000'000'000, 1'000'000'000, true}, schedule);
    const Entity near_sighted = sim.spawn(Ping{}, Cell{0, 0});
    const Entity far_sighted = sim.spawn(Ping{}, Cell{999'999'999, 1}, grid::Sight{4});
    sim.spawn(Cell{3, 5});
    sim.tick();
    CHECK((sim.world().get<Ping>(near_sighted).number == 1 &&
           sim.world().get<Ping>(far_sighted).number == 2));
}

TEST_CASE("a random empty cell is any that holds nobody") {
    takt::Rng rng{takt::Seed{5}};
    Simulation sim = on_grid({5, 4, false, true});
    for (std::size_t taken = 0; taken != 20; ++taken) {
        std::set<std::pair<int, int>> seen;
        Cell last;
        for (int i = 0; i != 300; ++i) {
            last = grid::random_empty_cell(sim.world(), rng).value();
            seen.emplace(last.x, last.y);
        }
        CHECK(seen.size() == 20 - taken);
        place(sim, last);
    }
    CHECK_FALSE(grid::random_empty_cell(sim.world(), rng));
}

}  // namespace
}  // namespace test
