#include "frontends/lua/scripted.hpp"
#include "models.hpp"

#include <takt/match.hpp>
#include <takt/playtest.hpp>

namespace test {
namespace {

using Texts = std::vector<std::string>;

const std::string ann_has_ten = R"(takt.component("Purse", {coins = "i64"})
  takt.setup(function(w) w:spawn("ann", {Purse = {coins = 10}}) end)
  takt.metric("ann", function(w) return w:get(w:find("ann"), "Purse").coins end)
)";

TEST_CASE("only an owner's parts change its rows, and its gate decides who may create one") {
    const PlayResult played{ann_has_ten + R"(takt.record("Mint")
        takt.accept("mint", "Mint", {part_of = "bank"}, function(staged)
          staged:add(staged:find("ann"), "Purse", "coins", 1) end)
        takt.owner("bank", "Purse", function(request, purse)
          return request.author == "host" or request.creates and purse.coins == 0 end)
        takt.system("try", function(ctx)
          ctx:propose():apply("Mint")
          ctx:propose():add(ctx:find("ann"), "Purse", "coins", 100)
          ctx:propose():spawn({Purse = {coins = 5}})
          ctx:propose():spawn({Purse = {}})
        end)
        takt.metric("purses", function(w) return w:count("Purse") end))"};
    CHECK(played.metrics() == "11 2");
    REQUIRE(played.troubles().size() == 2);
    CHECK_CONTAINS(played.troubles()[0], R"(system "bank" owns)");
    CHECK_ERROR(scripted("takt.owner('bank', {}) takt.constraint('c', {part_of = 'bnak'}, print)"),
                R"(no owner or system "bnak": the nearest is "bank")");
}

TEST_CASE("a script's merge settles two writes to one row") {
    const std::string rivals = ann_has_ten + R"(takt.system("both", function(ctx)
        for _, coins in ipairs({13, 14}) do
          ctx:propose():set(ctx:find("ann"), "Purse", {coins = coins}) end end) )";
    CHECK(PlayResult{rivals}.metrics() == "13");
    CHECK(PlayResult{rivals + "takt.merge('Purse', 'last_wins')"}.metrics() == "14");
    CHECK(PlayResult{rivals + R"(takt.merge("Purse", function(before, staged, proposed)
        return {coins = staged.coins + proposed.coins - before.coins} end))"}
              .metrics() == "17");
}

TEST_CASE("a script's provider computes what a query is given") {
    const std::string source = ann_has_ten + R"(takt.record("Wage", {coins = "i64"})
        takt.provide("wage", "Wage", function(self, ctx)
          return {coins = ctx:get(self, "Purse").coins // 2} end)
        local function earn(purse, _, ctx) purse.coins = purse.coins + ctx:given("Wage").coins end )";
    CHECK(
        PlayResult{source + "takt.each('e', {writes = 'Purse', given = 'Wage'}, earn)"}.metrics() ==
        "15");
    CHECK_CONTAINS(PlayResult{source + "takt.each('e', {writes = 'Purse'}, earn)"}.troubles().at(0),
                   "option given");
}

TEST_CASE("a script's derived view follows the rows that it read") {
    const std::string source = ann_has_ten + R"lua(takt.view("shares", "vector<i64>", function(w)
          local shares = {}
          for i = 1, 20 do shares[i] = i * w:get(w:find("ann"), "Purse").coins end
          return shares
        end)
        takt.metric("last", function(w) return w:view("shares")[20] end) )lua";
    CHECK(PlayResult{source + R"(takt.each("grow", {writes = "Purse"}, function(purse, _, ctx)
              purse.coins = ctx:view("shares")[2] end))",
                     2}
              .metrics() == "40 800");
    CHECK_CONTAINS(
        PlayResult{source + "takt.system('s', {reads = {}}, function(c) c:view('shares') end)"}
            .troubles()
            .at(0),
        R"(read Purse, which it does not declare: add reads = { "Purse" })");
    CHECK_CONTAINS(evaluated("world:view('share')", source), R"(the nearest is "shares")");
}

TEST_CASE("a script's sealed orders are hidden until all are in") {
    const takt::Model model = scripted(R"(local turns = takt.use("turns")
        takt.record("Bid", {coins = "i32"})
        takt.setup(function(w)
          w:apply(turns.Begin, {players = {w:spawn("a", {}), w:spawn("b", {})}})
          w:apply(turns.Collect, {order = "Bid"})
        end)
        turns.sealed("Bid", function(staged, bids)
          local best = bids[2].order.coins > bids[1].order.coins and bids[2] or bids[1]
          staged:apply(turns.End, {winners = {best.player}})
        end, function(staged, bid) if bid.coins > 2 then staged:reject("too high") end end)
        takt.candidates("Bid", function() return {{coins = 1}, {coins = 2}, {coins = 3}} end))");
    takt::Match match{model.start(quiet())};
    const Entity a = match.world().find("a");
    const Entity b = match.world().find("b");
    const std::vector<takt::Value> bids = match.legal_actions(a);
    REQUIRE(bids.size() == 2);
    match.act(a, bids[0]);
    CHECK(match.view(a).world().count(bids[0].type()) == 1);
    CHECK(match.view(b).world().count(bids[0].type()) == 0);
    match.act(b, bids[1]);
    CHECK(match.score(b) == 1);
    CHECK(takt::playtest(model, {.matches = 3}).problems.empty());
}

TEST_CASE("a script draws whole numbers, and entities of a type") {
    CHECK(evaluated("return world:resource('R').seen", R"(takt.resource("R", {seen = "string"})
        takt.component("A") takt.component("B")
        takt.setup(function(w)
          local seen, names = {}, {}
          local first = w:spawn("p", {A = {}})
          assert(w:random_entity("B") == nil and w:random_entity("A", first) == nil)
          w:spawn("q", {B = {}}) w:spawn("r", {A = {}}) w:spawn("s", {A = {}})
          for _ = 1, 100 do
            seen[w:name_of(w:random_entity("A", first))], seen[w:integer(1, 3)] = true, true
          end
          for name in pairs(seen) do names[#names + 1] = name end
          assert(math.type(math.random(0)) == "integer" and math.random(0) ~= math.random(0))
          w:set(takt.resource, "R", "seen", table.concat(names))
        end))") == "123rs");
}

TEST_CASE("a script adds parameters to those of the model that it extends") {
    const std::string source = R"(takt.extend("wealth") takt.param("gift", 2)
        takt.each("give", {stage = "late", writes = "Purse"}, function(purse, _, ctx)
          purse.coins = purse.coins + ctx.params.gift + ctx.params.coins end))";
    const takt::Model model = scripted(source);
    takt::Value parameters = model.defaults();
    parameters.edit()["agents"].parse("4");
    parameters.edit()["gift"].parse("5");
    Simulation sim = model.start(quiet(), parameters);
    const auto total_after_tick = [](Simulation& run) {
        run.tick();
        return run.model()->measure(run.world(), 1).as<std::int64_t>();
    };
    CHECK(total_after_tick(sim) == 4 * 25);
    parameters.edit()["coins"].parse("0");
    model.change_parameters(sim, parameters);
    sim.reload_string("takt.param('more', 1)", "more.lua");
    CHECK(total_after_tick(sim) == 4 * 30);
    CHECK(sim.model()->parameters_in(sim.world())["more"].as<std::int64_t>() == 1);

    Simulation resumed =
        model.resume(takt::Archive::from_bytes(takt::models::wealth().start().save()));
    CHECK(total_after_tick(resumed) == 1000 * 22);
    CHECK_ERROR(scripted(source + " takt.param('coins', 1)"), R"(a parameter "coins" already)");
}

TEST_CASE("a script's type can take a name that only a field of the engine or a library has") {
    for (const std::string name : {"Code", "Side", "Parameters"}) {
        CAPTURE(name);
        PlayResult played{"local name = '" + name + R"(' takt.use("ledger") takt.use("market")
            takt.param("n", 1) takt.component(name, {n = "i32"}) takt.record("Go")
            takt.setup(function(w) w:spawn("e", {[name] = {n = 7}}) end)
            takt.action("go", "Go", function(staged) staged:reject("no") end)
            takt.agent("a", {writes = name, receipts = true}, function(row, _, ctx)
              row.n = row.n + ctx.params.n + #ctx:receipts() return "Go", {} end)
            takt.metric("n", function(w) return w:get(w:find("e"), name).n end))"};
        played.sim = played.model.resume(takt::Archive::from_bytes(played.sim.save()), quiet());
        played.sim.tick();
        CHECK(played.metrics() == "10");
    }
}

TEST_CASE("modules, patterns and errors behave as in Lua 5.4") {
    const std::vector<takt::ScriptFile> files{{"m.lua",
                                               "local text = require('a.b') .. select('#', ...) "
                                               "takt.metric('m', function() return text end)"},
                                              {"a/b.lua", "return table.concat({...}, ' ')"}};
    CHECK(takt::load_script(files).measure(takt::World{}, 0).as<std::string>() == "a.b a/b.lua0");
    CHECK(
        evaluated("return string.find(12345, 34) .. string.gsub(121, 1, 7) .. string.format(5)") ==
        "37275");
    CHECK(evaluated("return select(2, pcall(error, 'not enough memory'))") == "not enough memory");
}

TEST_CASE("advice to a script's author is in Lua's words") {
    CHECK_CONTAINS(PlayResult{ann_has_ten + R"(takt.component("C") takt.each("e", {reads = "Purse",
                     also = {}}, function(_, self, ctx) ctx:propose():insert(self, "C") end))"}
                       .troubles()
                       .at(0),
                   R"(add also = { writes = { "C" } })");
    CHECK_ERROR(PlayResult("takt.each('e', {}, print)"), "use takt.system");
    CHECK_ERROR(PlayResult("takt.accept('a', 'i32', print)"), "declare one with takt.record");
}

}  // namespace
}  // namespace test
