// Every pair of update kinds on one row, in both orders, as two sets of one stage.

#include "support/toys.hpp"

namespace test {
namespace {

struct Double {
    Entity whose;
};
TAKT_DESCRIBE(Double, whose)

struct Kind {
    const char* name;
    void (*write)(UpdateSet&, Entity);
};

// The row starts as {10, 20}.
const std::array<Kind, 13> kinds{{
    {"set row",
     [](UpdateSet& set, Entity e) {
         set.set(e, Point{1, 2});
     }},
    {"set x", [](UpdateSet& set, Entity e) { set.set(e, &Point::x, 3); }},
    {"set y", [](UpdateSet& set, Entity e) { set.set(e, &Point::y, 4); }},
    {"add x", [](UpdateSet& set, Entity e) { set.add(e, &Point::x, 5); }},
    {"subtract x", [](UpdateSet& set, Entity e) { set.subtract(e, &Point::x, 6); }},
    {"insert",
     [](UpdateSet& set, Entity e) {
         set.insert(e, Point{7, 8});
     }},
    {"remove", [](UpdateSet& set, Entity e) { set.remove<Point>(e); }},
    {"destroy", [](UpdateSet& set, Entity e) { set.destroy(e); }},
    {"require x >= 10",
     [](UpdateSet& set, Entity e) { set.require(e, &Point::x, takt::Is::at_least, 10, "low"); }},
    {"require unchanged", [](UpdateSet& set, Entity e) { set.require_unchanged<Point>(e); }},
    {"operation x *= 2", [](UpdateSet& set, Entity e) { set.apply(Double{e}); }},
    {"add x if alive", [](UpdateSet& set, Entity e) { set.add(takt::if_alive(e), &Point::x, 5); }},
    {"emit and spawn", [](UpdateSet& set, Entity e) { set.emit(Link{set.spawn(Link{e})}); }},
}};

// A row for each first set, a column for each second. A cell is what the row ends as, if the second
// set is accepted ("-" for no row), and else why it is rejected: Conflict, Present, Absent, Gone,
// Requirement or Unchanged. The lone "insert" is rejected, so its row is what each kind does alone.
// clang-format off
const std::array<const char*, 13> expected{
    "C   C    C    6,2   -5,2  P   - - R     U     2,2   6,2   1,2",
    "C   C    3,4  8,20  -3,20 P   - - R     U     6,20  8,20  3,20",
    "C   3,4  C    15,4  4,4   P   - - 10,4  U     20,4  15,4  10,4",
    "C   C    15,4 20,20 9,20  P   - - 15,20 U     30,20 20,20 15,20",
    "C   C    4,4  9,20  -2,20 P   - - R     U     8,20  9,20  4,20",
    "1,2 3,20 10,4 15,20 4,20  P   - - 10,20 10,20 20,20 15,20 10,20",
    "C   C    C    A     A     7,8 A - A     U     A     A     -",
    "G   G    G    G     G     G   G G G     G     G     -     -",
    "1,2 3,20 10,4 15,20 4,20  P   - - 10,20 10,20 20,20 15,20 10,20",
    "1,2 3,20 10,4 15,20 4,20  P   - - 10,20 10,20 20,20 15,20 10,20",
    "C   C    20,4 25,20 14,20 P   - - 20,20 U     40,20 25,20 20,20",
    "C   C    15,4 20,20 9,20  P   - - 15,20 U     30,20 20,20 15,20",
    "1,2 3,20 10,4 15,20 4,20  P   - - 10,20 10,20 20,20 15,20 10,20",
};
// clang-format on

std::string letter_for(Code code) {
    constexpr std::array codes{Code::write_conflict, Code::present,     Code::absent,
                               Code::gone,           Code::requirement, Code::changed};
    const auto position =
        static_cast<std::size_t>(std::find(codes.begin(), codes.end(), code) - codes.begin());
    return std::string{"CPAGRU?"}.substr(position, 1);
}

TEST_CASE("every pair of update kinds on one row has the outcome that the design gives") {
    Schedule schedule;
    schedule.accept("double", [](takt::Staged& staged, const Double& order) {
        staged.set(order.whose, &Point::x,
                   2 * staged.try_get<Point>(order.whose).value_or(Point{}).x);
    });
    for (std::size_t i = 0; i != kinds.size(); ++i) {
        std::istringstream cells{expected[i]};
        for (const Kind& second : kinds) {
            CAPTURE(kinds[i].name, second.name);
            Bench both{schedule};
            Bench alone{schedule};
            const Entity entity = both.sim.spawn(Point{10, 20});
            alone.sim.spawn(Point{10, 20});
            const Fill first = [&](UpdateSet& set) { kinds[i].write(set, entity); };
            alone.run({first});
            const Code code =
                both.run({first, [&](UpdateSet& set) { second.write(set, entity); }})[1];

            std::string cell;
            cells >> cell;
            const auto* row = both.world().try_get<Point>(entity);
            if (code == Code::none) {
                CHECK(
                    cell ==
                    (row == nullptr ? "-" : std::to_string(row->x) + ',' + std::to_string(row->y)));
            } else {
                CHECK(cell == letter_for(code));
                CHECK(both.sim.hash() == alone.sim.hash());
            }
        }
    }
}

}  // namespace
}  // namespace test
