#include "frontends/cli/workspace.hpp"

namespace test {
namespace {

const char* const zoo = R"(takt.param("born", true, "whether to make a population")
takt.component("Note", {text = "string", maybe = "optional<string>", name = "string", size = "f64",
                        sizes = "vector<f64>", friend = "entity", friends = "vector<entity>"})
takt.component("Age", {years = "i64"})
takt.setup(function(w) w:spawn({Age = {years = 99}}) end)
takt.population(function(w)
  local last = w:spawn({Age = {years = 1}})
  for i, text in ipairs({"-5 degrees", "'tis", "'=1", "''", "'", " a ", "  ", "a;=b;'c", "up\r\ndown\r", ""}) do
    last = w:spawn(i % 2 == 0 and "=n  " .. i or "", {Note = {
      text = text, maybe = i > 1 and text or nil, name = "n" .. i, size = ({1 / 0, -1 / 0, 0 / 0, 1.234})[i] or 0,
      sizes = {1 / 0}, friend = i > 1 and last or nil, friends = {last}}})
  end
end))";

TEST_CASE_METHOD(Workspace, "the panels of one tick load back as the world that they came from") {
    write("m.lua", zoo);
    REQUIRE(takt("run m.lua --ticks 1 --panel Note=n.csv --panel Age=a.csv --dump a.json").status ==
            0);
    const Result result =
        takt("run m.lua --ticks 1 --init Note=n.csv --init Age=a.csv --dump b.json");
    CHECK(result.err.empty());
    CHECK(read("b.json") == read("a.json"));
    CHECK_CONTAINS(read("n.csv"), ",''tis,");
    CHECK_CONTAINS(takt("run m.lua --ticks 1 --init Note=n.csv").err,
                   "a panel names #1, which has no row in any, so it is taken to be gone");
    REQUIRE(takt("run m.lua --ticks 2 --panel Age=a.csv").status == 0);
    CHECK_CONTAINS(takt("run m.lua --init Age=a.csv").err,
                   "a.csv:4: the id #0 is on line 2 too: keep only one tick of a panel");
}

TEST_CASE_METHOD(Workspace,
                 "in any other file an apostrophe is text, and quotes keep all they hold") {
    write("m.lua",
          R"(takt.component("Note", {text = "string", maybe = "optional<string>", size = "f64"}))");
    write("n.csv", "text,maybe\r\n'-5,\"  \"\r\n\" a\r\nb\rc\nd \",\r\n");
    REQUIRE(takt("run m.lua --ticks 0 --init Note=n.csv --dump d.json").status == 0);
    CHECK_CONTAINS(read("d.json"), R"("text":"'-5")");
    CHECK_CONTAINS(read("d.json"), R"("maybe":"  ")");
    CHECK_CONTAINS(read("d.json"), R"("text":" a\u000d\u000ab\u000dc\u000ad ")");
    write("n.csv", "size\nNaN\n");
    CHECK_CONTAINS(takt("run m.lua --init Note=n.csv").err, "\"NaN\" is not a number");
}

}  // namespace
}  // namespace test
