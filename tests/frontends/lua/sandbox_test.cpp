#include "frontends/lua/scripted.hpp"

#include <clocale>
#include <cstring>

namespace test {
namespace {

TEST_CASE("pairs and next go through keys in sorted order, and refuse keys that have none") {
    const std::string table =
        "local t = {b=1, a=1, [2.5]=1, 1, [-1]=1, [true]=1, B=1, [2^63]=1, [math.maxinteger]=1} "
        "local s = '' ";
    const std::string order = "true -1 1 2.5 9223372036854775807 9.2233720368548e+18 B a b ";
    CHECK(evaluated(table + "for k in pairs(t) do s = s .. tostring(k) .. ' ' end return s") ==
          order);
    CHECK(evaluated(table +
                    "for k in next, t do s = s .. tostring(k) .. ' ' t[k] = nil end return s") ==
          order);
    CHECK(evaluated("local t, n = {a=1, b=2}, 0 for _, v in pairs(t) do t.b = nil n = n + v end "
                    "return n") == "1");
    CHECK_CONTAINS(evaluated("for _ in pairs({[{}] = 1}) do end"),
                   "m.lua:1: a table whose keys are tables");
    CHECK_CONTAINS(evaluated("next({[print] = 1})"), "has no order");
}

TEST_CASE("table.sort is stable, and survives an order that is not one") {
    CHECK(evaluated(R"(local t = {} for i = 1, 300 do t[i] = {key = i * 7 % 3, i = i} end
                       table.sort(t, function(a, b) return a.key < b.key end)
                       for i = 2, 300 do
                         if t[i].key == t[i-1].key and t[i].i < t[i-1].i or t[i].key < t[i-1].key
                           then return i end
                       end
                       return 'stable')") == "stable");
    CHECK(evaluated("local t = {3, 1, 2} table.sort(t, function() return true end) table.sort(t) "
                    "return table.concat(t)") == "123");
}

TEST_CASE("nothing shows an address, or the sign of a NaN") {
    CHECK(evaluated(
              "return tostring({}) .. tostring(print) .. tostring(world) .. ('%s'):format({})") ==
          "tablefunctionuserdatatable");
    CHECK(evaluated(
              "return tostring(0/0) .. tostring(-(0/0)) .. string.format('%g%g', 0/0, -(0/0))") ==
          "nannannannan");
    CHECK_CONTAINS(evaluated("return string.format('%% %5p', {})"), "%p would show an address");
    CHECK(evaluated("return string.format('%%p')") == "%p");
    CHECK_CONTAINS(evaluated("error({})"), "the script raised a table");
}

TEST_CASE("elementary functions and powers are Takt's own") {
    namespace math = takt::math;
    const auto exactly = [](double value) { return to_string(takt::ValueView::of(value)); };
    CHECK(evaluated("return math.sin(1e22) + math.exp(0.3) * math.log(7)") ==
          exactly(math::sin(1e22) + math::exp(0.3) * math::log(7)));
    CHECK(evaluated("local x = 1.1 return x ^ 0.7 + 2 ^ 0.5") ==
          exactly(math::pow(1.1, 0.7) + math::pow(2, 0.5)));
    CHECK(evaluated("return -2^2 + 2^-1 + 2^3^2 + #'^' --[[ ^ ]]") == "509.5");
    CHECK(evaluated("return math.log(1000, 10) + math.log(8, 2) + math.acos(1) + math.tan(0)") ==
          "6");
    CHECK_CONTAINS(evaluated("return {} ^ 2"), "^ needs numbers, but got a table");
    CHECK_CONTAINS(evaluated("return 2 ^ true"), "^ needs numbers, but got a boolean");
}

TEST_CASE("math.random draws from the rule's own stream") {
    const std::string source = R"(takt.resource("R", {a = "i64", b = "f64"})
        takt.system("roll", function(ctx) ctx:propose():set(takt.resource, "R",
          {a = math.random(1 << 40), b = math.random()}) end))";
    CHECK(PlayResult{source}.sim.hash() == PlayResult{source}.sim.hash());
    CHECK(json_of(PlayResult{source}.sim.world()) !=
          json_of(PlayResult{source, 1, {.seed = 1}}.sim.world()));
    CHECK_ERROR(scripted("\nlocal x = math.random()"), "m.lua:2: only a rule or a set-up can draw");
    CHECK_ERROR(scripted("math.randomseed(1)"), "give --seed");
}

TEST_CASE("what a script has loaded cannot be changed") {
    const std::string loaded = R"(local rates = {low = {1, 2}} local count = 0 seen = {}
        local function bump() count = count + 1 end
        local Class = {} Class.__index = Class function Class:twice() return self.n * 2 end
        local kept = setmetatable({n = 4}, Class)
        local lazy = setmetatable({}, {__index = function(t, k) t[k] = 1 return 1 end}))";
    CHECK_CONTAINS(evaluated("total = 1", loaded), "m.lua:5: cannot set total in the globals");
    CHECK_CONTAINS(evaluated("rates.low[1] = 5", loaded), "cannot set 1 in rates.low");
    CHECK_CONTAINS(evaluated("table.insert(seen, 1)", loaded), "cannot set 1 in seen");
    CHECK_CONTAINS(evaluated("table.sort(rates.low)", loaded), "in rates.low");
    CHECK_CONTAINS(evaluated("string.x = 1", loaded), "cannot set x in string");
    CHECK_CONTAINS(evaluated("getmetatable(kept).x = 1", loaded), "cannot set x in");
    CHECK_CONTAINS(evaluated("return lazy.x", loaded), "cannot set x in lazy");
    CHECK_CONTAINS(evaluated("setmetatable(rates, nil)", loaded), "metatable cannot be changed");
    CHECK_CONTAINS(evaluated("bump()", loaded), "the script changed count");
    CHECK_CONTAINS(evaluated("return 1", "it = ('a b'):gmatch('%a')"), "it is an iterator");
    CHECK(evaluated(R"(local sum = #rates.low + kept:twice() + setmetatable({n = 1}, Class):twice()
                       for _, v in pairs(rates.low) do (function() sum = sum + v end)() end
                       return sum + rawlen(rates.low) + select(2, next(rates.low)))",
                    loaded) == "18");
}

TEST_CASE("a variable that a call changes is put back, so a handle cannot outlive its call") {
    PlayResult played{R"(takt.component("C") local kept
        takt.setup(function(world) world:spawn({C = {}}) end)
        takt.system("keep", function(ctx) if ctx.tick == 1 then kept = ctx:propose()
          error("on purpose") end end)
        takt.system("use", function(ctx) if ctx.tick == 2 then kept = ctx end end)
        takt.metric("m", function() return kept == nil end))"};
    CHECK(played.metrics() == "true");
    CHECK_CONTAINS(played.sim.tick().failures.at(0).detail, "the script changed kept");
    CHECK(played.metrics() == "true");
    CHECK_ERROR(
        PlayResult(
            "takt.setup(function(w) local s w:edit(function(set) s = set end) s:spawn() end)"),
        "can no longer be added to");
}

TEST_CASE("the outside world, binary chunks, finalisers and weak tables are out of reach") {
    for (const std::string name :
         {"os", "io", "debug", "package", "coroutine", "load", "loadfile", "dofile",
          "collectgarbage", "rawset", "string.dump", "math.pow"}) {
        CHECK(evaluated("return " + name + " == nil") == "true");
    }
    CHECK(evaluated("return getmetatable('') or getmetatable(world) or getmetatable(true)") ==
          "false");
    CHECK_CONTAINS(evaluated("setmetatable({}, {__gc = print})"), "__gc cannot be used");
    CHECK_CONTAINS(evaluated("setmetatable({}, {__mode = 'k'})"), "__mode cannot be used");
    CHECK(evaluated(R"(local meta = {} local t = setmetatable({{}}, meta) meta.__mode = 'v'
                       for _ = 1, 1e5 do local _ = {} end return #t)") == "1");
    CHECK_ERROR(scripted("\x1bLua"), "binary chunk");
    CHECK_ERROR(scripted("\nlocal __takt"), "m.lua:2: the name __takt");
}

TEST_CASE("a call that never ends, or eats memory, fails its system, and the tick goes on") {
    for (const auto& [body, message] :
         {std::pair{"while true do end", "m.lua:3: the script took over 1000000 steps"},
          {"repeat until false", "steps"},
          {"::again:: goto again", "steps"},
          {"local function f() return f() end f()", "steps"},
          {"while true do pcall(function() while true do end end) end", "steps"},
          {"xpcall(function() for _ = 1, math.huge do end end, print)", "steps"},
          {"while true do ctx:propose():spawn() end", "steps"},
          {"local t = {('x'):rep(5000):byte(1, -1)} while true do ctx:shuffle(t) end", "steps"},
          {"string.rep('', 1e15)", "steps"},
          {"table.move({}, 1, 1e15, 2)", "steps"},
          {"('a'):rep(200):find('.-.-.-.-.-.-.-b')", "steps"},
          {"local function f() return 1 + f() end f()", "stack overflow"},
          {"pcall(function() local s = 'x' while true do s = s .. s end end)",
           "256 MiB of memory"}}) {
        const PlayResult played{R"(takt.component("C", {n = "i32"})
            takt.setup(function(world) world:spawn("a", {C = {}}) end)
            takt.each("stuck", {reads = {"C"}}, function(_, _, ctx) )" +
                                    std::string{body} + R"( end)
            takt.each("count", {writes = {"C"}}, function(c) c.n = c.n + 1 end)
            takt.metric("n", function(world) return world:get(world:find("a"), "C").n end))",
                                2};
        CAPTURE(body);
        CHECK_CONTAINS(played.troubles().at(0), message);
        CHECK(played.metrics() == "2");
    }
}

TEST_CASE("counting steps changes the meaning of no program") {
    CHECK(evaluated(R"lua(local s = "do ^ function(" .. 'goto\'' .. [==[ ]] do ]==] -- do
        local done, n = false, 0
        repeat (function(...) n = n + select("#", ...) end)(1, 2) until true
        do goto over end ::over::
        return s .. n)lua") == "do ^ function(goto' ]] do 2");
    CHECK(PlayResult{
              "\xEF\xBB\xBF#!/usr/bin/env takt\r\ntakt.metric('m', function() return 1 end) --"}
              .metrics() == "1");
}

TEST_CASE("state cannot hide behind strings' methods, or in a row's table") {
    CHECK_CONTAINS(
        evaluated("(''):bump()", "local n = {0} function string.bump() n[1] = 1 end string = nil"),
        "cannot set 1 in n");
    const PlayResult played{
        R"(takt.component("C", {n = "i32"}) takt.setup(function(w) w:spawn({C = {}}) end)
        local alias = setmetatable({}, {__tostring = function() return "n" end})
        takt.each("hide", {writes = "C"}, function(c) c[alias] = 1 end)
        takt.each("match", {reads = "C"}, function() assert(("x"):rep(70):match("[a-zA-Z0-9_]+"))
          end))"};
    REQUIRE(played.troubles().size() == 1);
    CHECK_CONTAINS(played.troubles()[0], "string expected");
}

TEST_CASE("what a rule does to its argument is not seen by its next call") {
    for (const std::string spoil :
         {"c.extra = 1", "c.n = nil", "c[1] = 1", "setmetatable(c, {})"}) {
        const PlayResult played{R"(takt.component("C", {n = "i32"})
            takt.invariant("fresh", "C", function(c)
              local is_fresh = next(c) == "n" and next(c, "n") == nil and getmetatable(c) == nil
              if c.n % 3 == 0 then )" +
                                spoil + R"( end
              return is_fresh end)
            takt.setup(function(w) for n = 1, 9 do w:spawn({C = {n = n}}) end end))"};
        CHECK(played.sim.world().entity_count() == 9);
    }
}

TEST_CASE("the host's locale changes neither the order of strings nor how numbers are written") {
    ::setenv("LOCPATH", TAKT_LOCALES, 1);
    REQUIRE(std::setlocale(LC_ALL, "de_DE") != nullptr);
    const bool is_german = std::strcoll("a", "B") < 0;
    const std::string result =
        evaluated("return tostring('a' < 'B') .. ' ' .. 1.5 .. ' ' .. tonumber('2.5')");
    std::setlocale(LC_ALL, "C");
    CHECK(is_german);
    CHECK(result == "false 1.5 2.5");
}

}  // namespace
}  // namespace test
