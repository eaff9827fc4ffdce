#include "support/toys.hpp"

#include <boost/container/flat_map.hpp>

namespace test {
namespace {

using takt::Address;
using takt::Type;
using takt::type_of;
using takt::Value;
using takt::ValueRef;
using takt::ValueView;

enum class Mood : std::int32_t { calm, wild };
TAKT_DESCRIBE_ENUM(Mood, calm, wild)

struct Beast {
    std::int8_t legs;
    std::string name;
    Mood mood;
    std::vector<Point> trail;
    std::array<float, 2> size;
    std::optional<takt::Decimal<3>> price;
    boost::container::flat_map<std::string, int> meals;
    std::variant<bool, Point> goal;
};
TAKT_DESCRIBE(Beast, legs, name, mood, trail, size, price, meals, goal)

Type record_with(const char* name, const char* field, const Type& type) {
    return Type::record(name, {{field, type}});
}

Value made(const Type& type, const char* field, const char* text) {
    Value value{type};
    value.edit()[field].parse(text);
    return value;
}

TEST_CASE("a type defined at run time prints and hashes as its C++ twin does") {
    const Type point = Type::record("Point", {{"x", type_of<int>()}, {"y", type_of<int>()}});
    Value beast{Type::record("Beast", {{"legs", type_of<std::int8_t>()},
                                       {"name", type_of<std::string>()},
                                       {"mood", Type::enumeration("Mood", {"calm", "wild"})},
                                       {"trail", Type::vector(point)},
                                       {"size", Type::array(type_of<float>(), 2)},
                                       {"price", Type::optional(Type::decimal(3))},
                                       {"meals", Type::map(type_of<std::string>(), type_of<int>())},
                                       {"goal", Type::variant({type_of<bool>(), point})}})};
    const ValueRef row = beast.edit();
    row["legs"].parse("4");
    row["name"].parse("a name too long to be stored inline");
    row["mood"].parse("wild");
    row["trail"].resize(2);
    row["trail"].at(1)["y"].as<int>() = 5;
    row["size"].at(0).parse("1.5");
    row["price"].resize(1);
    row["price"].at(0).parse("0.125");
    for (const std::string meal : {"oats", "hay", "turnip", "hay"}) {
        row["meals"].emplace(ValueView::of(meal)).as<int>() += 1;
    }
    row["goal"].select("Point")["x"].parse("9");

    const Beast twin{4,
                     "a name too long to be stored inline",
                     Mood::wild,
                     {{0, 0}, {0, 5}},
                     {1.5F, 0},
                     takt::Decimal<3>::parse("0.125"),
                     {{"hay", 2}, {"oats", 1}, {"turnip", 1}},
                     Point{9, 0}};
    Simulation at_run_time{Schedule{}};
    Simulation compiled{Schedule{}};
    at_run_time.spawn(beast);
    compiled.spawn(twin);
    CHECK(json_of(at_run_time.world()) == json_of(compiled.world()));
    CHECK(at_run_time.hash() == compiled.hash());
}

TEST_CASE("a whole model runs on run-time types, which outlive their handles") {
    Schedule schedule;
    std::optional<Simulation> sim;
    {
        const Type purse = record_with("Wallet", "coins", type_of<std::int16_t>());
        const Type spend = record_with("Spend", "coins", type_of<std::int64_t>());
        const Type spent = record_with("Spent", "note", type_of<std::string>());
        const Type tally = Type::table("Tally", type_of<std::string>(), type_of<int>());
        schedule.each("wage", Stage::update, {.rewrites = {purse}, .reads = {type_of<Point>()}},
                      [](Context&, std::span<const ValueRef> own, std::span<const ValueView> read) {
                          auto& coins = own[0]["coins"].as<std::int16_t>();
                          coins = static_cast<std::int16_t>(coins + read[0].as<Point>().x);
                      });
        schedule.invariant("solvent", {purse}, [](Entity, std::span<const ValueView> rows) {
            return rows[0]["coins"].as<std::int16_t>() >= 0;
        });
        schedule.translate("spend", spend, [=](UpdateSet& set, Entity actor, ValueView action) {
            set.subtract(Address::component(purse, actor).field("coins"), action["coins"]);
            set.emit(made(spent, "note", "shopping"));
        });
        schedule.handle("count", spent, [=](ValueView event, Context& ctx) {
            ctx.propose().insert(Address::table(tally, event["note"]), ValueView::of(1));
        });
        sim.emplace(std::exchange(schedule, {}));
        const Entity ann = sim->spawn(made(purse, "coins", "10"), Point{2, 0});
        sim->spawn(made(purse, "coins", "1"), Point{-2, 0});
        for (const char* coins : {"7", "7", "70000"}) {
            sim->submit(ann, made(spend, "coins", coins));
        }
    }
    const takt::TickReport report = sim->tick();
    const takt::World world = sim->world();
    sim.reset();
    CHECK(report.receipts[0].accepted);
    CHECK(report.receipts[1].reason == "solvent");
    CHECK(report.receipts[2].reason == "the value does not fit Wallet.coins (i16)");
    CHECK(report.rejections.back().origin == "wage");
    CHECK(to_string(report.events.at(0).value) == R"({"note":"shopping"})");
    CHECK(json_of(world) == R"({"tick":1,
"resources":{},
"entities":[
  {"id":"#0","components":{"Point":{"x":2,"y":0},"Wallet":{"coins":5}}},
  {"id":"#1","components":{"Point":{"x":-2,"y":0},"Wallet":{"coins":1}}}],
"tables":{
  "Tally":[
    ["shopping",1]]}}
)");
}

TEST_CASE("an address reaches C++ rows with every verb") {
    Bench bench;
    const Entity ann = bench.sim.spawn(Point{1, 2});
    const Address row = Address::component(type_of<Point>(), ann);
    CHECK(bench.run({[&](UpdateSet& set) { set.set(row.field("y"), ValueView::of(7.0)); },
                     [&](UpdateSet& set) { set.add(row.field("x"), ValueView::of(0.5)); },
                     [&](UpdateSet& set) {
                         set.require(row.field("y"), takt::Is::below, ValueView::of(7), "no");
                     },
                     [&](UpdateSet& set) { set.require_unchanged(row.field("x")); },
                     [&](UpdateSet& set) { set.require_unchanged(row); },
                     [&](UpdateSet& set) { set.set(row, ValueView::of(Purse{1})); }}) ==
          Codes{Code::none, Code::does_not_fit, Code::requirement, Code::none, Code::changed,
                Code::threw});
    CHECK(bench.report.failures.at(0).detail == "expected a value of type Point, but got Purse");
    CHECK(bench.world().try_get(row).as<Point>() == Point{1, 7});
    bench.edit([&](UpdateSet& set) { set.remove(row); });
    CHECK_FALSE(bench.world().try_get(row));
}

TEST_CASE("a definition that cannot work is refused") {
    const Type number = type_of<int>();
    CHECK_ERROR(Type::record("A", {{"x", number}, {"x", number}}), "two parts named \"x\"");
    CHECK_ERROR(Type::record("", {}), "needs a name");
    CHECK_ERROR(Type::variant({number, number}), "two parts named \"i32\"");
    CHECK_ERROR(Type::vector(type_of<Stock>()), "cannot be part of another type");
    CHECK_ERROR(Type::vector(Type{}), "empty");
    CHECK_ERROR(Type::decimal(19), "0 to 18");
    CHECK_ERROR(Address::component(number, Entity{}), "only a record");
    CHECK_ERROR(Address::table(type_of<Stock>(), ValueView::of(1)),
                "expected a value of type string");
}

}  // namespace
}  // namespace test
