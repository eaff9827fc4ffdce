// A long list or map reaches a script lazily. It must behave as the plain table that a short one
// is.

#include "frontends/lua/scripted.hpp"

namespace test {
namespace {

const std::string world_with_lists = R"(
  takt.record("Spot", {x = "i32"})
  takt.component("Row", {list = "vector<i32>", other = "vector<i32>", spots = "vector<Spot>",
    map = "map<string, i32>", grid = "array<array<u8, 20>, 20>", text = "string"})
  local function fresh()
    local row = {list = {}, other = {}, spots = {}, map = {}, grid = {}, text = ("x"):rep(300)}
    for i = 1, 20 do
      row.list[i], row.other[i], row.spots[i], row.map["k" .. i] = i * 7 % 20, i, {x = i}, i
      row.grid[i] = {}
      for j = 1, 20 do row.grid[i][j] = i + j end
    end
    return row
  end
  local function show(value)
    if type(value) ~= "table" then return tostring(value) end
    local parts = {}
    for key, part in pairs(value) do parts[#parts + 1] = tostring(key) .. "=" .. show(part) end
    return "{" .. table.concat(parts, ",") .. "}"
  end
  local function row_of(world) return world:get(world:find("e"), "Row") end
  takt.setup(function(world) world:spawn("e", {Row = fresh()}) world:spawn("f", {}) end)
)";

const std::array valid_changes{
    "",
    "local _ = row.spots[3].x + row.grid[2][2] + #row.text",
    "row.list[3] = -1 row.map.k3 = -1 row.spots[3].x = -1 row.grid[4][5] = 200",
    "row.list[21] = 5 row.map.new = 1 row.map.k1 = nil",
    "row.list[20] = 1 row.list[20] = nil row.spots[20].x = 0 row.spots[20] = nil",
    "for i = 1, 20 do row.list[i] = nil end row.list[#row.list + 1] = 4",
    "table.sort(row.list) table.insert(row.other, 2, 9) table.remove(row.spots, 1)",
    "row.list, row.other = row.other, row.list row.grid[1], row.grid[2] = row.grid[2], row.grid[1]",
    "row.other = row.list row.list[1] = 99",
    "for key, value in pairs(row.map) do row.map[key] = value % 2 == 0 and value or nil end",
    "setmetatable(row.list, {__index = {first = function(t) return t[1] end}}) "
    "row.other[1] = row.list:first()",
    "row.text = table.concat(row.list, ' ') .. select('#', table.unpack(row.other)) .. "
    "next(row.map) .. next(row.list, 19) .. tostring(next(row.list, 20)) .. rawlen(row.list) .. "
    "rawget(row.map, 'k2') .. tostring(getmetatable(row.list)) .. #row.map .. row.list[2.0] .. "
    "tostring(row.list['2']) .. tostring(row.list[0]) .. tostring(row.map[1]) .. type(row.list)"};

TEST_CASE("a long row can be read, changed and stored as a plain table can") {
    for (const std::string change : valid_changes) {
        const std::string source =
            world_with_lists + "local function change(row) " + change + " return row end\n" +
            "takt.metric('same', function(w) return show(row_of(w)) == show(change(fresh())) end)";
        for (const char* rule : {R"(takt.each("q", {writes = "Row"}, change))",
                                 R"(takt.system("s", function(ctx) local row = change(row_of(ctx))
                   assert(show(row) == show(change(fresh())))
                   ctx:propose():set(ctx:find("e"), "Row", row) end))"}) {
            CAPTURE(change, rule);
            const PlayResult played{source + rule};
            CAPTURE(played.troubles());
            CHECK(played.troubles().empty());
            CHECK(played.metrics() == "true");
        }
    }
}

TEST_CASE("a long row that was read stays as it was when its call writes the world") {
    for (const std::string write :
         {R"(w:set(e, "Row", {}))", R"(w:remove(e, "Row"))", "w:destroy(e)", R"(w:apply("Clear"))",
          R"(w:insert(w:find("f"), "Row", fresh()) w:set(e, "Row", "grid", row_of(w).grid))"}) {
        const std::string source = world_with_lists + R"(takt.record("Clear") takt.record("Go")
            takt.accept("clear", "Clear", function(w) w:set(w:find("e"), "Row", {}) end)
            local function go(w) local e, row = w:find("e"), row_of(w) local line = row.grid[3] )" +
                                   write +
                                   R"( assert(line[4] == 7 and show(row) == show(fresh())) end
            takt.accept("go", "Go", go) )";
        CAPTURE(write);
        CHECK(PlayResult{source + "takt.system('s', function(ctx) ctx:propose():apply('Go') end)"}
                  .troubles()
                  .empty());
        CHECK_NOTHROW(PlayResult{source + "takt.population(go)"});
    }
}

TEST_CASE("a mistake in a long row is reported with its place") {
    for (const auto& [change, message] :
         {std::pair{"row.list[5] = nil", "Row.list: a list must have exactly the keys"},
          {"row.grid[2][3] = 256", "Row.grid: item 2: item 3: u8 cannot hold 256"},
          {"row.spots[2].y = 1", R"(Row.spots: item 2: Spot has no field "y")"},
          {"row.lst = 1", R"(the nearest is "list")"}}) {
        const PlayResult played{world_with_lists +
                                R"(takt.each("q", {writes = "Row"}, function(row) )" + change +
                                " end)"};
        CHECK_CONTAINS(played.troubles().at(0), message);
    }
}

// Copying the map for each read would take 250,000 of a call's million steps.
TEST_CASE("reading one element costs no more steps in a row of a million") {
    const PlayResult played{R"lua(takt.resource("Map", {cells = "array<array<u8, 1000>, 1000>"})
        takt.component("C", {sum = "i64"})
        takt.setup(function(w)
          local map = w:resource("Map") map.cells[500][700] = 3 w:set(takt.resource, "Map", map)
          w:spawn("e", {C = {}})
        end)
        takt.each("look", {writes = "C"}, function(c, _, ctx)
          for i = 1, 1000 do c.sum = c.sum + ctx:resource("Map").cells[500][i] end
        end)
        takt.metric("sum", function(w) return w:get(w:find("e"), "C").sum end))lua"};
    CHECK(played.metrics() == "3");
}

TEST_CASE("an array of over a gigabyte is refused for its size") {
    for (const std::string type :
         {"array<i64, 2000000000>", "array<u8, 20000000000>", "array<array<u8, 100000>, 100000>"}) {
        CHECK_ERROR(scripted("takt.resource('R', {a = '" + type + "'})"),
                    "m.lua:1: takt.resource: " + type + " is larger than 1 GiB");
    }
}

}  // namespace
}  // namespace test
