#include "frontends/cli/workspace.hpp"

#include <algorithm>

namespace test {
namespace {

TEST_CASE_METHOD(Workspace, "a metric that throws is a failure, and the run keeps its files") {
    write("m.lua", R"(takt.metric("q", function(w) assert(w.tick % 2 == 1, "oops") return 7 end)
                      takt.metric("r", function(w) return w.tick end))");
    const Result result = takt("run m.lua --ticks 4 --metrics m.csv --json");
    CHECK(result.status == 1);
    CHECK(read("m.csv") == "tick,q,r\n1,7,1\n2,,2\n3,7,3\n4,,4\n");
    CHECK_CONTAINS(result.out, R"("failures":2,"metrics":{"q":null,"r":4})");
    CHECK_CONTAINS(result.err, "error: tick 2: metric \"q\": ");
    CHECK_CONTAINS(result.err, "oops");
    CHECK_CONTAINS(takt("run m.lua --ticks 2").out, "q         failed");
}

TEST_CASE_METHOD(Workspace, "text in a failure or a reason stays on its line") {
    write("m.lua", R"(local text = "x\nforged \27[2J \u{9B}2J \u{A3}"
takt.system("throws", function() error(text) end)
takt.system("refuses", function(ctx) ctx:propose():require(false, text) end)
takt.metric("m", function() error(text) end))");
    const Result result = takt("run m.lua --ticks 1");
    CHECK(std::ranges::count(result.err, '\n') == 2);
    for (const std::string& written : {result.err, result.out}) {
        CHECK_CONTAINS(written, "x\\x0aforged \\x1b[2J \\x9b2J \xC2\xA3");
        CHECK(written.find_first_of("\x1B\x9B") == std::string::npos);
    }
}

TEST_CASE_METHOD(Workspace, "the summary groups reasons without their ids, and names their rule") {
    write("m.lua", R"(takt.component("Mark", {n = "i64"})
takt.setup(function(world) for _ = 1, 12 do world:spawn({Mark = {n = 0}}) end end)
takt.system("reaper", {every = 2}, function(ctx)
  for entity in ctx:each("Mark") do
    ctx:propose():destroy(entity)
    ctx:propose():destroy(entity)
    ctx:propose():spawn({Mark = {n = 1}})
  end
  ctx:propose():require(false, "# is no id, nor is #.5")
end))");
    const std::string out = takt("run m.lua --ticks 6").out;
    CHECK_CONTAINS(out, "36 x entity #N is gone (first in tick 2, by \"reaper\")\n");
    CHECK_CONTAINS(out, "3 x # is no id, nor is #.5 (first in tick 2, by \"reaper\")\n");
}

TEST_CASE_METHOD(Workspace, "rejections and events are written with the rule and actor of each") {
    write("m.lua",
          R"(takt.component("Purse", {coins = "i64"}) takt.record("Paid", {actor = "string"})
takt.invariant("no overdraft", "Purse", function(purse) return purse.coins >= 0 end)
takt.setup(function(world) world:spawn("=ann", {Purse = {coins = 7}}) end)
takt.system("payroll", function(ctx)
  local set = ctx:propose(ctx:find("=ann"))
  set:subtract(ctx:find("=ann"), "Purse", "coins", 3)
  set:emit("Paid", {actor = "a, b"})
end))");
    REQUIRE(takt("run m.lua --ticks 3 --rejections r.csv --events Paid=e.csv").status == 0);
    CHECK(read("r.csv") ==
          "tick,stage,origin,actor,code,reason,rule,source\n"
          "3,update,payroll,'=ann,invariant,no overdraft,no overdraft,m.lua:2\n");
    CHECK(read("e.csv") == "tick,actor,Paid.actor\n1,'=ann,\"a, b\"\n2,'=ann,\"a, b\"\n");
    CHECK_CONTAINS(takt("run m.lua --ticks 1 --events Payed=e.csv").err, "no type \"Payed\"");
    CHECK_CONTAINS(takt("run herd --ticks 1 --events Stock=e.csv").err, "write it with --panel");
}

TEST_CASE_METHOD(Workspace, "a panel of an event is refused, and no file is written") {
    const std::string start = R"(takt.record("Paid", {}) takt.record("Both", {})
takt.system("pay", {every = 2}, function(ctx)
  local set = ctx:propose()
  set:emit("Paid", {})
  set:emit("Both", {})
  set:spawn({Both = {}})
end) )";
    write("sent.lua", start);
    write("handled.lua", start + R"(takt.handle("hear", "Paid", function() end))");
    for (const std::string run : {"sent.lua --ticks 3", "handled.lua --ticks 0"}) {
        const Result result = takt("run " + run + " --panel Paid=p.csv");
        CHECK(result.status == 2);
        CHECK_CONTAINS(result.err, "write it with --events Paid=FILE.csv");
        CHECK(!std::filesystem::exists("p.csv"));
    }
    CHECK(takt("run sent.lua --ticks 3 --panel Both=p.csv").status == 0);
}

TEST_CASE_METHOD(Workspace, "bytes that are not UTF-8 reach no output") {
    write("m.lua", R"(takt.record("Say", {n = "i64"}) takt.component("Note", {text = "string"})
takt.setup(function(world) world:spawn("b\255b", {Note = {text = "caf\233"}}) end)
takt.action("say", "Say", function(staged) staged:reject("caf\233 \u{E9}") end))");
    write("in.csv", "n\n1\n");
    const Result result = takt(
        "run m.lua --inputs in.csv --receipts r.csv --rejections j.csv --panel Note=p.csv --dump "
        "d.json --record m.takt");
    CHECK_CONTAINS(result.out, "caf\\xe9 \u00E9");
    CHECK_CONTAINS(read("r.csv"), "false,caf\uFFFD \u00E9\n");
    REQUIRE(takt("report m.takt -o m.html").status == 0);
    for (const char* file : {"r.csv", "j.csv", "p.csv", "d.json", "m.html"}) {
        CHECK(read(file).find_first_of("\xE9\xFF") == std::string::npos);
    }
}

TEST_CASE_METHOD(Workspace, "the doctor ties an agent only to the actions that it lists") {
    const auto doctor_with = [](const std::string& options) {
        write("m.lua", R"(takt.component("Mind", {}) takt.record("Walk", {}) takt.record("Fly", {})
takt.action("walk", "Walk", {reads = {}}, function() end)
takt.action("fly", "Fly", function() end)
takt.setup(function(world) world:spawn({Mind = {}}) end)
takt.agent("walker", {reads = "Mind", )" +
                           options + R"(}, function() return "Walk", {} end))");
        return takt("doctor m.lua --strict");
    };
    const std::string unlisted = doctor_with("").out;
    CHECK_CONTAINS(unlisted, "may return any action");
    CHECK(!contains(unlisted, "fly"));
    CHECK(doctor_with(R"(actions = "Walk")").status == 0);
    CHECK_CONTAINS(doctor_with(R"(actions = "Fly")").out, R"(through acceptor "fly")");
    CHECK_CONTAINS(takt("run m.lua --ticks 1").err, "returned Walk: add it to the option actions");
}

TEST_CASE_METHOD(Workspace, "the kit warns and names its mends in Lua") {
    const auto playtest_with = [](const std::string& reveal) {
        write("m.lua", R"(local turns = takt.use("turns")
takt.component("Card", {n = "i64"}) takt.record("Peek", {}) takt.record("Saw", {n = "i64"})
takt.secret("Card")
local function deal(w) w:insert(w:find("ann"), "Card", {n = math.random(1000)}) end
takt.guess(deal)
takt.setup(function(w)
  w:apply(turns.Begin, {players = {w:spawn("ann", {}), w:spawn("bob", {})}})
  deal(w)
end)
takt.action("peek", "Peek", function(staged, _, me)
  staged:apply(turns.RequireTurn, {})
  staged:emit("Saw", staged:get(staged:find("ann"), "Card"))
  staged:emit()" + reveal + R"()
  staged:apply(turns.End, {})
end))");
        return takt("playtest m.lua --matches 2");
    };
    const Result unsaid = playtest_with("turns.Revealed, {}");
    CHECK(unsaid.status == 0);
    CHECK_CONTAINS(unsaid.err, "warning: the event Saw tells spectators a secret");
    CHECK_CONTAINS(unsaid.err, R"(takt.announces("Saw"))");
    const Result chosen = playtest_with("turns.RevealedTo, {viewers = {me}}");
    CHECK(chosen.status == 1);
    CHECK_CONTAINS(chosen.out, R"(Hide the event with takt.secret("Saw", sees))");
}

TEST_CASE_METHOD(Workspace, "a resolver in Lua joins sets") {
    write("m.lua", R"(takt.component("Purse", {coins = "i64"}) takt.record("Pay", {to = "entity"})
takt.invariant("no overdraft", "Purse", function(purse) return purse.coins >= 0 end)
takt.setup(function(w) w:spawn("ann", {Purse = {}}) w:spawn("bob", {Purse = {}}) end)
takt.action("pay", "Pay", function(staged, pay, me)
  staged:subtract(me, "Purse", "coins", 5)
  staged:add(pay.to, "Purse", "coins", 5)
end)
takt.resolve_all("net", "Pay", function(sets) for _, set in ipairs(sets) do set:join(sets[1]) end end))");
    write("in.csv", "tick,actor,to\n1,ann,bob\n1,bob,ann\n2,ann,bob\n");
    CHECK_CONTAINS(takt("run m.lua --inputs in.csv --json").out, R"("accepted":2,"rejected":1)");
}

}  // namespace
}  // namespace test
