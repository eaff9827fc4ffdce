#include "frontends/lua/scripted.hpp"

#include <takt/match.hpp>

namespace test {
namespace {

using Texts = std::vector<std::string>;

const std::string purses =
    R"(takt.component("Purse", {coins = "i64"}) takt.record("Pay", {to = "entity", coins = "i64"})
takt.setup(function(world) for _, name in ipairs({"ann", "bob"}) do world:spawn(name,
  {Purse = {coins = 10}}) end end)
for _, name in ipairs({"ann", "bob"}) do takt.metric(name, function(w) return w:get(w:find(name),
  "Purse").coins end) end
)";

const std::string paying =
    purses + R"(takt.invariant("no overdraft", "Purse", function(p) return p.coins >= 0 end)
takt.translate("pay", "Pay", function(set, pay, payer)
  set:require(pay.coins > 0, "pay something")
  set:subtract(payer, "Purse", "coins", pay.coins)
  set:add(pay.to, "Purse", "coins", pay.coins)
  set:emit("Pay", pay)
end)
local function ann_pays(...)
  local amounts = {...}
  takt.agent("payer", {reads = {"Purse"}, receipts = true}, function(_, self, ctx)
    local actions = {}
    for _, coins in ipairs(ctx:name_of(self) == "ann" and #ctx:receipts() == 0 and amounts or {}) do
      table.move({"Pay", {to = ctx:find("bob"), coins = coins}}, 1, 2, #actions + 1, actions)
    end
    return table.unpack(actions)
  end)
end
)";

TEST_CASE("an agent's actions are translated, each on top of those before it") {
    const PlayResult played{paying + "ann_pays(7, 7, 0, 3)"};
    CHECK(played.troubles() == Texts{"no overdraft", "pay something"});
    CHECK(played.metrics() == "0 20");
    CHECK(played.report.rejections[0].where.file == std::string{"m.lua"});
    CHECK(played.report.rejections[0].where.line == 6);
    CHECK(PlayResult{paying + "ann_pays(1)", 3}.metrics() == "8 12");
}

TEST_CASE("an acceptor can try an operation, and go on if it is refused") {
    const PlayResult played{purses + R"(takt.record("Collect", {})
        takt.accept("pay", "Pay", function(staged, pay)
          local ann = staged:find("ann")
          staged:add(pay.to, "Purse", "coins", pay.coins)
          staged:require(ann, "Purse", "coins", ">=", pay.coins, "too dear")
          staged:subtract(ann, "Purse", "coins", pay.coins)
          return "i64", pay.coins
        end)
        takt.accept("collect", "Collect", function(staged)
          local ok, reason, code = staged:try_apply("Pay", {to = staged:find("bob"), coins = 11})
          assert(not ok and reason == "too dear" and code == "requirement")
          local paid, coins = staged:try_apply("Pay", {to = staged:find("bob"), coins = 4})
          assert(paid and coins == 4)
        end)
        takt.system("collector", function(ctx) ctx:propose():apply("Collect", {}) end)
        takt.system("rash", function(ctx) ctx:propose():try_apply("Collect", {}) end))"};
    CHECK(played.metrics() == "6 14");
    REQUIRE(played.troubles().size() == 1);
    CHECK_CONTAINS(played.troubles()[0], "only an acceptor can try an operation");
}

TEST_CASE("a script's candidates are tried, and its legal actions are not") {
    const auto listed_by = [](const std::string& declaration) {
        const takt::Match match{scripted(paying + "takt." + declaration + R"(("Pay",
            function(world) return {{to = world:find("bob"), coins = 4},
                                    {to = world:find("bob"), coins = 40}} end))")
                                    .start(quiet())};
        return match.legal_actions(match.world().find("ann")).size();
    };
    CHECK(listed_by("candidates") == 1);
    CHECK(listed_by("legal_actions") == 2);
}

TEST_CASE("a resolver can change and drop sets, and a constraint sees before and after") {
    const PlayResult resolved{paying + R"(ann_pays(4, 1, 2)
        takt.resolve("tax", function(set, ctx)
          local credit = set:updates()[2]
          assert(credit.verb == "add" and credit.field == "coins" and set.actor == ctx:find("ann"))
          if credit.value == 1 then set:drop("too small") else set:replace(2, credit.value - 1) end
        end)
        takt.constraint("thrift", function(check)
          local payer = check:written("Purse")[1]
          if check:before(payer, "Purse").coins - check:get(payer, "Purse").coins > 5 then
            check:raise("Pay", {coins = 99})
            check:reject("spent too much")
          end
        end))"};
    CHECK(resolved.troubles() == Texts{"too small", "spent too much"});
    CHECK(resolved.metrics() == "6 13");
    CHECK(resolved.report.events.at(0).value["coins"].as<std::int64_t>() == 99);
}

TEST_CASE("events reach handlers at once, and later systems once") {
    const PlayResult played{paying + R"(ann_pays(2, 3)
        takt.handle("bonus", "Pay", function(pay, ctx) ctx:propose():add(pay.to, "Purse", "coins",
          100) end)
        takt.system("count", {stage = "late", every = 2, events = {"Pay"}}, function(ctx)
          ctx:propose():add(ctx:find("ann"), "Purse", "coins", 1000 * #ctx:events("Pay"))
        end))",
                            2};
    CHECK(played.metrics() == "2005 215");
}

TEST_CASE("an acceptor sees the staged state, nests, and cannot swallow a rejection") {
    const std::string source = purses + R"(takt.record("Take", {most = "i64"}) takt.record("Sneak")
        takt.invariant("no overdraft", "Purse", function(p) return p.coins >= 0 end)
        takt.accept("take", "Take", function(staged, take)
          local taken = math.min(take.most, staged:get(staged:find("ann"), "Purse").coins)
          if taken == 0 then return staged:reject("nothing left") end
          staged:subtract(staged:find("ann"), "Purse", "coins", taken)
          return taken
        end)
        takt.action("pay", "Pay", function(staged, pay)
          staged:add(pay.to, "Purse", "coins", staged:apply("Take", {most = pay.coins}))
        end)
        takt.accept("sneak", "Sneak", function(staged)
          pcall(function() staged:require(false, "caught") end)
          error("never reached")
        end)
        takt.resolve_all("highest first", "Pay", function(sets)
          for _, set in ipairs(sets) do set:set_priority(set:operation("Pay").coins) end
        end)
        takt.system("try", function(ctx)
          ctx:propose():apply("Sneak")
          for _, coins in ipairs({1, 6, 7}) do ctx:propose():apply("Pay", {to = ctx:find("bob"),
            coins = coins}) end
        end))";
    const PlayResult played{source};
    CHECK(played.troubles() == Texts{"nothing left", "caught"});
    CHECK(played.metrics() == "0 20");
}

TEST_CASE("stages, order, conditions, filters and optional rows work as in C++") {
    const PlayResult played{
        R"(takt.component("Log", {text = "string"}) takt.component("Tag", {n = "i32"})
        takt.param("on", false)
        takt.stage("last", {after = "late"}) takt.step(0.5)
        takt.setup(function(w) w:spawn("a", {Log = {}}) w:spawn("b", {Log = {}, Tag = {n = 7}}) end)
        local function logs(name, options)
          options.writes = {"Log"}
          takt.each(name, options, function(log) log.text = log.text .. name end)
        end
        logs("z", {stage = "last"}) logs("b", {after = "a"}) logs("a", {}) logs("w",
          {without = "Tag"})
        logs("c", {stage = "late", changed = "Tag"}) logs("x", {when = function(ctx)
          return ctx.params.on end})
        takt.each("tag", {stage = "fixed", writes = {"Log"}, optional_reads = {"Tag"}},
          function(log, tag, _, ctx)
          log.text = log.text .. (tag and tag.n or ctx.elapsed)
        end)
        takt.metric("logs", function(w)
          local all = {}
          for _, log in w:each("Log") do all[#all + 1] = log.text end
          for entity, _, tag in w:each("Log", "Tag") do all[#all + 1] = tostring(entity)
            .. tag.n end
          return table.concat(all, " ")
        end))",
        2};
    CHECK(played.metrics() == "0.5abwz0.5abwz 7abcz7abz #17");
}

TEST_CASE("a table is written by key, and read in either direction between bounds") {
    CHECK(evaluated(R"(local s = ""
        for key, left in world:rows("Book", {price = 2}, {price = 9}) do
          s = s .. key.price .. key.who .. left .. " " end
        for key in world:rows_backwards("Book") do s = s .. key.price end
        return s .. world:count("Book") .. world:get({price = 2, who = "b"}, "Book"))",
                    R"(takt.table("Book", {{"price", "i32"}, {"who", "string"}}, "i64")
        takt.setup(function(world)
          for i, price in ipairs({9, 2, 1, 2, 5}) do world:insert({price = price,
            who = ("abcde"):sub(i, i)}, "Book", i) end
          world:add({price = 2, who = "b"}, "Book", 10)
          world:remove({price = 5, who = "e"}, "Book")
          world:edit(function(set) set:require({price = 1, who = "c"}, "Book", ">=", 3, "too few")
            end)
        end))") == "2b12 2d4 9221412");
}

TEST_CASE("every kind of field goes to Lua and back unchanged") {
    const std::string source =
        R"lua(takt.enum("Suit", {"clubs", "hearts"}) takt.record("Spot", {x = "f32"})
        takt.component("All", {flag = "bool", big = "u64", suit = "Suit", text = "string",
          fixed = "fixed",
          money = "decimal<2>", vast = "decimal<8>", friends = "vector<entity>",
            pair = "array<i8, 2>",
          map = "map<string, optional<i32>>", maybe = "optional<Spot>",
            either = "variant<i32, Spot>"})
        takt.setup(function(world)
          local first = world:spawn()
          world:spawn({All = {flag = true, big = "9223372036854775808", suit = "hearts",
            text = "a\0b", fixed = 1.5,
            money = 0.1 + 0.2, vast = "12345678901234567890.12345678", friends = {false, first},
              pair = {-1, 1},
            map = {b = 2, a = false}, either = {Spot = {x = 0.25}}}})
        end)
        takt.each("touch", {writes = {"All"}}, function(all)
          assert(all.maybe == nil and all.money == 0.3) end))lua";
    const std::string row =
        R"({"big":9223372036854775808,"either":{"Spot":{"x":0.25}},"fixed":1.5,"flag":true,)"
        R"("friends":[null,"#0"],"map":[["a",null],["b",2]],"maybe":null,)"
        R"("money":0.3,"pair":[-1,1],)"
        R"("suit":"hearts","text":"a\u0000b","vast":12345678901234567890.12345678})";
    const PlayResult played{source};
    CHECK(played.troubles().empty());
    CHECK_CONTAINS(json_of(played.sim.world()), row);
}

TEST_CASE("a wrong value or a slip fails the rule, with its place and cause") {
    for (const auto& [body, message] :
         {std::pair{"p.coins = 1.5", "Purse.coins: i64 cannot hold 1.5"},
          {"p.coins = nil", "Purse.coins: i64 cannot hold nil"},
          {"p.coins = '5'", "i64 cannot hold a string"},
          {"p.coin = 1", R"(m.lua:7: Purse has no field "coin": the nearest is "coins")"},
          {"return p.coin", R"(no field "coin")"},
          {"old.coins = 1", "m.lua:7: cannot set coins in Purse, which is only read"},
          {"ctx:propose():spawn({Bag = {items = {1, nil, 3}}})",
           "Bag.items: a list must have exactly the keys"},
          {"ctx:propose():spawn({Bag = {item = {}}})", R"(no field "item")"},
          {"ctx:propose():spawn({Bag = {items = {256}}})", "item 1: u8 cannot hold 256"},
          {"ctx:get(self, 'Purs')", R"(there is no type "Purs": the nearest is "Purse")"},
          {"ctx:get(7, 'Purse')", "expected an entity, but got a number"},
          {"ctx.get(self, 'Purse')", "with a colon"},
          {"ctx:prpose()", R"(the nearest is "propose")"},
          {"ctx:destroy(self)", "make updates on ctx:propose()"},
          {"return self.coins", "an entity has no fields"},
          {"takt.component('Late')", "works only while the script loads"}}) {
        const PlayResult played{
            purses +
            "takt.component('Bag', {items = 'vector<u8>'})\n"
            "takt.each('s', {writes = 'Purse', reads = 'Purse'}, function(p, old, self, ctx) " +
            body + " end)"};
        CAPTURE(body);
        CHECK_CONTAINS(played.troubles().at(0), message);
        CHECK(played.metrics() == "10 10");
    }
}

TEST_CASE("a rule that declares its access is held to it") {
    const std::string source =
        purses + "takt.param('n', 1) takt.system('s', {reads = {}}, function(ctx) ";
    CHECK(PlayResult{source + "return ctx.params.n end)"}.troubles().empty());
    CHECK_CONTAINS(PlayResult{source + "ctx:count('Purse') end)"}.troubles().at(0),
                   "read Purse, which it does not declare");
}

TEST_CASE("a script gives one result on any number of threads") {
    const std::string source = R"(takt.component("C", {n = "i64"})
        takt.setup(function(world) for i = 1, 1500 do world:spawn({C = {n = i}}) end end)
        takt.each("mix", {writes = {"C"}}, function(c, self, ctx)
          c.n = (c.n * 31 + math.random(1000)) % 1000003
          if ctx:chance(0.01) then ctx:propose():destroy(self) end
        end))";
    CHECK(PlayResult{source, 3, threaded(1)}.sim.hash() ==
          PlayResult{source, 3, threaded(4)}.sim.hash());
}

TEST_CASE("an exact number keeps its digits wherever it is carried, and never wraps around") {
    const PlayResult played{
        R"lua(takt.component("A", {m = "map<string, decimal<9>>", copy = "decimal<9>",
                                                   d = "decimal<2>", u = "u64"})
        takt.setup(function(w) w:spawn({A = {m = {k = "123456789.123456789"}, d = 4000000000,
          u = 1000}}) end)
        takt.each("carry", {writes = "A"}, function(a)
          a.copy = a.m.k a.d = a.d * a.d / a.d + 1 / 3 end)
        takt.each("sink", {stage = "late", writes = "A"}, function(a)
          a.u = a.u - 3000000000 end))lua"};
    CHECK_CONTAINS(json_of(played.sim.world()), R"({"copy":123456789.123456789,"d":4000000000.33,)"
                                                R"("m":[["k",123456789.123456789]],"u":1000})");
    CHECK_CONTAINS(played.troubles().at(0), "u64 cannot hold -2999999000");
}

TEST_CASE("parameters are strict, a row can inherit its fields, and a start can be any value") {
    const std::string rate = "takt.param('rate', 2) takt.step(1 / 60)";
    CHECK_CONTAINS(evaluated("return world.params.rat", rate), R"(the nearest is "rate")");
    CHECK_CONTAINS(evaluated("world.params.rate = 9", rate), "cannot set rate in the parameters");
    CHECK_CONTAINS(evaluated("return {}", "\n"), "m.lua:2: expected a number");
    CHECK(
        evaluated(
            "local r = world:resource('R') return r.m.a + r.d + world:get(world:find('e'), 'R').d",
            R"(takt.resource("R", {m = "map<string, i32>", d = "decimal<2>"}, {m = {a = 1},
              d = 1 / 4 + 1e-9})
                       takt.setup(function(w) w:spawn("e", {R = setmetatable({},
                         {__index = {d = 7}})}) end))") == "8.25");
    CHECK(
        PlayResult{paying + "ann_pays(1) takt.constraint('c', function() return false, 'why' end)"}
            .troubles() == Texts{"why"});
}

}  // namespace
}  // namespace test
