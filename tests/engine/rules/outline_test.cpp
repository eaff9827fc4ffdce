#include "support/toys.hpp"

#include <map>

namespace test {
namespace {

using Cause = takt::IneffectiveOrdering::Cause;
using takt::SystemBuilder;

struct Absent {};

struct Move {
    Move() = delete;
    static void configure(SystemBuilder& builder) {
        builder.name("move")
            .after("steer")
            .after("stere")
            .after("read")
            .before("read")
            .before("draw")
            .after("draw");
    }
    void execute(Point& /*unused*/, takt::Need<Absent> /*unused*/) const {}
};

struct Steer {
    Steer() { FAIL("constructed"); }
    static void configure(SystemBuilder& builder) { builder.name("steer"); }
    void execute(takt::Context& /*unused*/) const {}
};

struct Edges {
    static void configure(SystemBuilder& builder) { builder.name("edges"); }
    static void execute(takt::Systems& members) {
        members.system("read", Stage::input, [] {});
        members.add<Steer>();
        members.system("draw", Stage::late, [] {});
    }
};

TEST_CASE("plan places classes and their members from the types alone") {
    const takt::Outline outline = takt::plan<Move, Edges>();
    CHECK(outline.systems.size() == 4);
    CHECK(outline.at("read").stage == Stage::input);
    CHECK(outline.at("steer").position == 0);
    CHECK(outline.at("steer").kind == takt::SystemKind::callback);
    CHECK(outline.at("move").position == 1);
    CHECK(outline.at("move").kind == takt::SystemKind::query);
    CHECK(outline.at("move").predecessors == std::vector<std::string>{"steer"});
    CHECK_ERROR(outline.at("mvoe"), "the nearest is \"move\"");
    CHECK_ERROR((takt::plan<Steer, Edges>()), "has the same name");
}

TEST_CASE("an ordering with no effect is missing, redundant or impossible") {
    std::map<std::string, Cause> causes;
    for (const takt::IneffectiveOrdering& idle : takt::plan<Move, Edges>().idle_orderings) {
        CHECK(idle.rule == "move");
        causes.emplace((idle.before ? "before " : "after ") + idle.target, idle.cause);
    }
    CHECK(causes == std::map<std::string, Cause>{{"after stere", Cause::missing},
                                                 {"after read", Cause::redundant},
                                                 {"before draw", Cause::redundant},
                                                 {"before read", Cause::impossible},
                                                 {"after draw", Cause::impossible}});
}

TEST_CASE("an ordering against a group is impossible if it is for any member") {
    Schedule schedule;
    schedule.compound("group", [](takt::Systems& members) {
        members.system("early", Stage::input, [] {});
        members.system("middle", Stage::update, [] {});
    });
    schedule.invariant("sane", [](const Purse&) { return true; });
    schedule.system("fine", Stage::update, [] {}).after("group");
    schedule.system("hasty", Stage::update, [] {}).before("group").after("sane");
    const takt::Outline outline = schedule.outline();
    REQUIRE(outline.idle_orderings.size() == 2);
    CHECK_CONTAINS(
        outline.idle_orderings[0].message,
        R"(impossible, because "hasty" is in stage "update" and "early" is in stage "input")");
    CHECK_CONTAINS(outline.idle_orderings[1].message, "another kind of rule");
    CHECK(outline.at("hasty").position < outline.at("middle").position);
}

}  // namespace
}  // namespace test
