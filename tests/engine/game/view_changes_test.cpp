// The server's tests apply these changes as patches, to worlds that change at random.

#include "support/catch.hpp"

#include <takt/match.hpp>
#include <takt/table.hpp>

namespace test {
namespace {

using namespace takt;

struct Badge {
    int rank = 0;
};
TAKT_DESCRIBE(Badge, rank)

struct Lamp {
    bool is_lit = false;
};
TAKT_DESCRIBE(Lamp, is_lit)

struct Shelf : Table<Shelf, int, int> {};
TAKT_DESCRIBE(Shelf)

std::vector<std::string> changes_since(const Match& match, const World& earlier) {
    std::vector<std::string> lines;
    for (const ViewChange& change : match.view_changes(earlier, {})) {
        lines.push_back(change.path + ' ' + change.before + " > " + change.after);
    }
    return lines;
}

TEST_CASE("a change to a view is placed as if the earlier ones had been applied") {
    Match match{Simulation{Schedule{}}};
    Simulation& sim = match.sim();
    std::vector<Entity> crowd;
    for (int i = 0; i != 2000; ++i) {
        crowd.push_back(sim.spawn(Badge{i}));
        REQUIRE(sim.edit([&](UpdateSet& set) { set.insert(Shelf::row(2 * i), i); }).accepted);
    }
    const World earlier = match.world();
    CHECK(changes_since(match, earlier).empty());
    REQUIRE(sim.edit([&](UpdateSet& set) {
                   set.destroy(crowd[3]);
                   set.set(crowd[1500], Badge{-1});
                   set.set(crowd[1501], Badge{1501});
                   set.remove(Shelf::row(0));
                   set.insert(Shelf::row(3001), 7);
               })
                .accepted);
    CHECK(
        changes_since(match, earlier) ==
        std::vector<std::string>{
            R"(/entities/3 {"id":"#3","name":"","components":{"Badge":{"rank":3}}} > )",
            R"(/entities/1499 {"id":"#1500","name":"","components":{"Badge":{"rank":1500}}} > {"id":"#1500","name":"","components":{"Badge":{"rank":-1}}})",
            "/tables/Shelf/0 [0,0] > ", "/tables/Shelf/1500  > [3001,7]"});
}

TEST_CASE("a secret row changes a view only by coming into sight") {
    Schedule rules;
    rules.game().secret<Shelf>(
        [](const Viewing& viewing, int) { return viewing.world.resource<Lamp>().is_lit; });
    Match match{Simulation{rules}};
    match.sim().set_resource(Lamp{});
    const World empty = match.world();
    REQUIRE(match.sim().edit([](UpdateSet& set) { set.insert(Shelf::row(1), 2); }).accepted);
    CHECK(changes_since(match, empty).empty());
    const World dark = match.world();
    match.sim().set_resource(Lamp{true});
    CHECK(changes_since(match, dark) ==
          std::vector<std::string>{R"(/resources/Lamp {"is_lit":false} > {"is_lit":true})",
                                   "/tables/Shelf  > [[1,2]]"});
}

}  // namespace
}  // namespace test
