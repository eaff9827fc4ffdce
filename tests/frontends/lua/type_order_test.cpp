#include "frontends/lua/scripted.hpp"

namespace test {
namespace {

// The order of the parameters is part of their type, and so of every hash.
TEST_CASE("a declaration that waits for a type is taken in the round after that type's") {
    const takt::Model model = scripted(R"(
        takt.param("third", { inner = { n = 1 } }, "", { type = "Outer" })
        takt.record("Outer", { inner = "Inner" })
        takt.param("second", { inner = { n = 2 } }, "", { type = "Outer" })
        takt.record("Inner", { n = "i64" })
        takt.param("first", 3))");
    std::vector<std::string> names;
    for (const takt::Field& field : model.defaults().type().fields()) {
        names.push_back(field.name);
    }
    CHECK(names == std::vector<std::string>{"first", "second", "third"});
}

TEST_CASE("types that wait for each other are refused at the first of them") {
    CHECK_ERROR(scripted("takt.record('A', { b = 'B' })\ntakt.record('B', { a = 'A' })"),
                R"(m.lua:1: takt.record: there is no type "B")");
}

TEST_CASE("twenty thousand types load, each named before it is declared") {
    const PlayResult played{R"(
        for i = 1, 10000 do
          takt.resource("R" .. i, { part = "P" .. i }, { part = { n = i } })
          takt.record("P" .. i, { n = "i64" })
        end
        takt.metric("last", function(world) return world:resource("R10000").part.n end))"};
    CHECK(played.metrics() == "10000");
}

}  // namespace
}  // namespace test
