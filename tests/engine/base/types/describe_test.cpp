#include "support/toys.hpp"

#include <boost/container/flat_map.hpp>

#include <limits>

namespace test {
namespace {

using takt::Value;
using takt::ValueView;

enum class Suit : std::uint8_t { clubs = 1, hearts = 200 };
TAKT_DESCRIBE_ENUM(Suit, clubs, (hearts, "Hearts"))

struct Everything {
    bool flag = true;
    std::int8_t tiny = -8;
    std::uint64_t huge = UINT64_MAX;
    Suit suit = Suit::hearts;
    float single = 0.1F;
    double twice = -2.5e-7;
    Entity entity{3, 1};
    takt::Fixed fixed = takt::Fixed{5} / 4;
    takt::Decimal<2> money = takt::Decimal<2>::parse("19.90");
    std::string text = "a \"b\"\n\xC3\xA9\xFF";
    std::array<std::int16_t, 2> pair{1, 2};
    std::vector<Point> points{{1, 2}};
    boost::container::flat_map<std::string, Entity> names{{"b", {}}, {"a", {0, 0}}};
    std::optional<std::uint32_t> maybe;
    std::variant<std::monostate, Point, std::string> either = Point{7, 8};
};
TAKT_DESCRIBE(Everything, flag, tiny, huge, suit, single, twice, entity, fixed, money, text, pair,
              points, names, maybe, either)

struct Renamed {
    int first;
    int second;
};
TAKT_DESCRIBE_AS(Renamed, "Other", second, (first, "1st"))

struct Tag {};
TAKT_DESCRIBE(Tag)

struct Impostor {
    int coins;
};
TAKT_DESCRIBE_AS(Impostor, "Purse", coins)

struct Tangle {
    std::vector<std::optional<Entity>> list;
    boost::container::flat_map<Entity, Entity> pairs;
    std::variant<int, Link> either;
};
TAKT_DESCRIBE(Tangle, list, pairs, either)

std::uint64_t hash_with(const Everything& row) {
    Simulation sim{Schedule{}};
    sim.spawn(row);
    return sim.hash();
}

TEST_CASE("every kind of field is written to JSON from its description") {
    CHECK(takt::to_json(ValueView::of(Everything{})) ==
          R"({"flag":true,"tiny":-8,"huge":18446744073709551615,"suit":"Hearts","single":0.1,)"
          R"("twice":-2.5e-07,"entity":"#3.1","fixed":1.25,"money":19.9,)"
          "\"text\":\"a \\\"b\\\"\\u000a\xC3\xA9\\u00ff\","
          R"("pair":[1,2],"points":[{"x":1,"y":2}],"names":[["a","#0"],["b",null]],"maybe":null,)"
          R"("either":{"Point":{"x":7,"y":8}}})");
    CHECK(takt::to_json(ValueView::of(std::numeric_limits<double>::infinity())) == R"("inf")");
}

TEST_CASE("every kind of field counts in equality and in the hash") {
    const std::vector<void (*)(Everything&)> changes{
        [](Everything& e) { e.flag = false; },
        [](Everything& e) { e.tiny = 8; },
        [](Everything& e) { e.huge -= 1; },
        [](Everything& e) { e.suit = Suit::clubs; },
        [](Everything& e) { e.single = 0.2F; },
        [](Everything& e) { e.twice = 0; },
        [](Everything& e) { e.entity.generation = 2; },
        [](Everything& e) { e.fixed += takt::Fixed::from_raw(1); },
        [](Everything& e) { e.money += 1; },
        [](Everything& e) { e.text += '\0'; },
        [](Everything& e) { e.pair[1] = 3; },
        [](Everything& e) { e.points.emplace_back(); },
        [](Everything& e) {
            e.names = {{"c", {}}, {"a", {0, 0}}};
        },
        [](Everything& e) { e.maybe = 0; },
        [](Everything& e) { e.either = std::monostate{}; },
    };
    const Everything original;
    CHECK(Value::of(original) == ValueView::of(original));
    CHECK(hash_with(original) == hash_with(Everything{}));
    for (const auto change : changes) {
        Everything changed;
        change(changed);
        CHECK_FALSE(ValueView::of(changed) == ValueView::of(original));
        CHECK(hash_with(changed) != hash_with(original));
    }
}

TEST_CASE("saved names can differ from those in the source, and in their order") {
    CHECK(takt::type_of<Renamed>().name() == "Other");
    CHECK(takt::to_json(ValueView::of(Renamed{1, 2})) == R"({"second":2,"1st":1})");
    CHECK(takt::type_of<Everything>().fields().back().type.name() ==
          "variant<none, Point, string>");
}

TEST_CASE("a component with no fields marks entities") {
    Simulation sim{Schedule{}};
    const Entity marked = sim.spawn(Tag{});
    const Entity plain = sim.spawn();
    CHECK(sim.world().has<Tag>(marked));
    CHECK_FALSE(sim.world().has<Tag>(plain));
}

TEST_CASE("two types with one name are refused, in a schedule and in a world") {
    Schedule schedule = no_overdraft();
    schedule.each("fake", Stage::update, [](Impostor&) {});
    CHECK_ERROR(Simulation{schedule}, "two different types are named \"Purse\"");

    Simulation sim{Schedule{}, quiet()};
    sim.spawn(Purse{1});
    CHECK_ERROR(sim.spawn(Impostor{1}), "two different types are named \"Purse\"");
    CHECK(sim.world().entity_count() == 1);
}

TEST_CASE("a provisional handle becomes real in any field, and map keys are put back in order") {
    Bench bench;
    const Entity doomed = bench.sim.spawn();
    const Entity holder = bench.sim.spawn();
    bench.edit([&](UpdateSet& set) { set.destroy(doomed); });
    bench.edit([&](UpdateSet& set) {
        const Entity padding = set.spawn();
        const Entity fresh = set.spawn();
        set.insert(
            holder,
            Tangle{{std::nullopt, fresh}, {{fresh, holder}, {holder, padding}}, Link{fresh}});
    });
    CHECK(takt::to_json(ValueView::of(bench.world().get<Tangle>(holder))) ==
          R"({"list":[null,"#2"],"pairs":[["#1","#0.1"],["#2","#1"]],)"
          R"("either":{"Link":{"to":"#2"}}})");
}

TEST_CASE("a value is read from text without rounding, and errors name the cause") {
    Value value = Value::of(Everything{});
    const takt::ValueRef row = value.edit();
    row["tiny"].parse("-1.28e2");
    row["suit"].parse("CLUBS");
    row["flag"].parse("No");
    row["twice"].parse("+.5");
    const auto& result = value.as<Everything>();
    CHECK(result.tiny == -128);
    CHECK(result.suit == Suit::clubs);
    CHECK_FALSE(result.flag);
    CHECK(result.twice == 0.5);
    CHECK_ERROR(row["tiny"].parse("128"), "\"128\" is out of range for i8");
    CHECK_ERROR(row["huge"].parse("-1"), "out of range for u64");
    CHECK_ERROR(row["tiny"].parse("1.5"), "not a whole number");
    CHECK_ERROR(row["single"].parse("1e39"), "out of range for f32");
    CHECK_ERROR(row["suit"].parse("harts"), "the nearest is \"Hearts\"");
    CHECK_ERROR(row["mony"], "the nearest is \"money\"");
    CHECK_ERROR(row["tiny"].as<int>(), "expected a value of type i32, but got i8");
    CHECK_ERROR(row["pair"].at(2), "past the end");
    CHECK_ERROR(Value{}.size(), "empty");
}

TEST_CASE("a name is taken by the rules' types and by types with rows, not by a rejected set") {
    Schedule schedule;
    schedule.system("reader", Stage::late, [](takt::Events<Purse>) {});
    Simulation ruled{schedule, quiet()};
    CHECK_ERROR(ruled.spawn(Impostor{1}), "two different types");

    Simulation free{Schedule{}};
    CHECK(free.edit([](UpdateSet& set) { set.remove<Point>(set.spawn(Purse{1})); }).code ==
          Code::absent);
    CHECK(free.spawn(Impostor{1}) == Entity{0, 0});
    CHECK_ERROR(ruled.restore(free.world()), "two different types");
}

}  // namespace
}  // namespace test
