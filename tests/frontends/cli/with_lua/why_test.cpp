#include "frontends/cli/workspace.hpp"

namespace test {
namespace {

const char* const shop_script = R"(takt.param("price", 3, "")
takt.record("Spot", { x = "i64", y = "i64" })
takt.component("Shopper", { coins = "i64", home = "Spot", bag = "vector<i64>" })
takt.resource("Till", { coins = "i64" })
takt.table("Sales", "string", "i64")
takt.record("Buy", { good = "string" })
takt.setup(function(world)
  world:spawn("ann", { Shopper = { coins = 7, bag = { 0, 0 } } })
  world:insert("tea", "Sales", 0)
end)
takt.action("buy", "Buy", function(staged, buy, ann)
  staged:subtract(ann, "Shopper", "coins", staged.params.price)
  staged:add(takt.resource, "Till", "coins", staged.params.price)
  staged:add(buy.good, "Sales", 1)
end)
takt.each("walk", { writes = "Shopper" }, function(shopper, self, ctx)
  if ctx.tick == 1 then shopper.home.x = 4 else shopper.home.y = ctx.tick end
  if ctx.tick == 2 then shopper.bag[2] = 9 end
  if ctx.tick == 3 then ctx:propose():destroy(self) end
end)
)";

void record_shop() {
    Workspace::write("shop.lua", shop_script);
    Workspace::write("in.csv", "actor,good\nann,tea\nann,tea\n");
    const Result run =
        Workspace::takt("run shop.lua --inputs in.csv --ticks 4 --at 2:price=1 --record r.takt");
    REQUIRE(run.err.empty());
}

/// Returns "TICK:BEFORE>AFTER" for each write.
std::string writes_to(const std::string& place) {
    const Result result = Workspace::takt("why r.takt " + place + " --json");
    std::istringstream lines{result.out};
    std::string all = result.err;
    for (std::string line; std::getline(lines, line);) {
        const boost::json::value write = boost::json::parse(line);
        all += (all.empty() ? "" : " ") + serialize(write.at("tick")) + ':' +
               serialize(write.at("before")) + '>' + serialize(write.at("after"));
    }
    return all;
}

TEST_CASE_METHOD(Workspace,
                 "why lists the writes to a field, a part of one, a resource or a table's row") {
    record_shop();
    CHECK(writes_to("ann Shopper.coins") == "3:3>null 2:4>3 1:7>4");
    CHECK(writes_to("0 Shopper.coins --tick 2 --limit 1") == "2:4>3");
    CHECK(writes_to("#0 Shopper.home.x --tick 2 --limit 1") == "1:0>4");
    CHECK(writes_to("ann Shopper.bag[1] --tick 2") == "2:0>9");
    CHECK(writes_to("ann Shopper.coins --tick 0").empty());
    for (const std::string place : {"resource Till.coins", "Till.coins", "- Till.coins"}) {
        CHECK(writes_to(place) == "2:3>4 1:0>3");
    }
    CHECK(writes_to("tea Sales") == "2:1>2 1:0>1");
    CHECK(writes_to("tea Sales.value") == "2:1>2 1:0>1");
}

TEST_CASE_METHOD(Workspace, "why names the rule, its line, the actor and the action") {
    record_shop();
    CHECK(takt("why r.takt ann Shopper.coins --tick 1").out ==
          "tick 1: 7 -> 4\n  rule:   \"buy\" at shop.lua:11\n  stage:  input, from \"submitted\"\n "
          " actor:  ann\n"
          "  action: Buy {good: \"tea\"}\ntick 0: 7, where the replay starts\n");
    CHECK(parsed(takt("why r.takt ann Shopper.coins --tick 1 --json")) == boost::json::parse(R"({
        "tick": 1, "before": 7, "after": 4, "change": "changed", "stage": "input", "step": 0, "system": "submitted", "rule": "buy",
        "source": {"file": "shop.lua", "line": 11}, "actor": "#0", "actor_name": "ann",
        "action": {"type": "Buy", "fields": {"good": "tea"}}, "event": null, "operation": null})"));
}

TEST_CASE_METHOD(Workspace,
                 "why says what is wrong with a place, and reads a cut replay as far as it goes") {
    record_shop();
    CHECK_CONTAINS(writes_to("anne Shopper.coins --tick 1"),
                   R"(no entity is named "anne" up to tick 1: the nearest is "ann")");
    CHECK_CONTAINS(writes_to("ann Shoper.coins"), R"(the nearest is "Shopper")");
    CHECK_CONTAINS(writes_to("ann Shopper.home.z"), R"(Spot has no field "z")");
    CHECK_CONTAINS(writes_to("ann Shopper.coins.x"), R"(type i64 has no part "x")");
    CHECK_CONTAINS(writes_to("ann Till.coins"), "Till is a resource");
    CHECK_CONTAINS(writes_to("Shopper.coins --tick 1"), "Shopper is a component");
    CHECK_CONTAINS(writes_to("ann Shopper.coins --tick 9"), "holds ticks 0 to 4");
    CHECK_CONTAINS(writes_to("tee Sales"), "no such value exists in any tick up to 4");
    CHECK_CONTAINS(takt("why r.takt Till.coins").out, "actor:  ann");  // She is gone by the end.
    CHECK(takt("why r.takt ann Shopper.gold").status == 2);
    write("r.takt", read("r.takt").substr(0, read("r.takt").size() - 30));
    CHECK_CONTAINS(writes_to("Till.coins"), "it is whole up to tick 4\n 2:3>4 1:0>3");
}

}  // namespace
}  // namespace test
