#include "support/toys.hpp"

namespace test {
namespace {

using takt::SystemBuilder;

void in_task(takt::Task /*unused*/) {}
int gather(const Purse& /*unused*/) {
    return 0;
}

struct Case {
    std::function<SystemBuilder(Schedule&)> add;
    std::string problem;
};

SystemBuilder callback(Schedule& schedule) {
    return schedule.system("x", Stage::update, idle);
}
SystemBuilder chunked(Schedule& schedule) {
    return schedule.chunked("x", Stage::update, in_task).tasks(2);
}
SystemBuilder bare_each(Schedule& schedule) {
    return schedule.each("x", Stage::update, [](Entity) {});
}
SystemBuilder pipeline(Schedule& schedule) {
    return schedule.pipeline("x", Stage::update, gather);
}

TEST_CASE("building refuses an option that a kind of system does not have, naming the system") {
    const auto step = [](std::span<int>) {};
    const std::vector<Case> cases{
        {[](Schedule& s) { return callback(s).parallel(); },
         "is parallel or serial, but has no query"},
        {[](Schedule& s) { return bare_each(s).parallel(); },
         "is parallel or serial, but has no query"},
        {[](Schedule& s) { return bare_each(s).changed<Purse>(); },
         "has a change filter, but no query"},
        {[](Schedule& s) { return s.system("x").added<Purse>(); },
         "has a change filter, but no query"},
        {[](Schedule& s) { return s.system("x").with<Purse>(); }, "has no body of its own"},
        {[](Schedule& s) { return s.system("x").every(2); }, "when and every would do nothing"},
        {bare_each, "has no query"},
        {[](Schedule& s) { return callback(s).with<Purse>(); },
         "callback, so it cannot have a query"},
        {[](Schedule& s) { return callback(s).without<Purse>(); }, "cannot have a query"},
        {[](Schedule& s) { return callback(s).changed<Purse>(); }, "cannot have a change filter"},
        {[](Schedule& s) { return callback(s).tasks(2); }, "is not chunked"},
        {[&](Schedule& s) { return callback(s).step(step); }, "is not a pipeline"},
        {[](Schedule& s) { return chunked(s).with<Purse>(); }, "has no entities"},
        {[](Schedule& s) { return chunked(s).without<Purse>(); }, "has no entities"},
        {[](Schedule& s) { return chunked(s).removed<Purse>(); }, "has no entities"},
        {[](Schedule& s) { return chunked(s).parallel(); }, "has no entities"},
        {[](Schedule& s) { return chunked(s).serial(); }, "has no entities"},
        {[](Schedule& s) { return s.chunked("x", Stage::update, in_task); }, "say into how many"},
        {[](Schedule& s) { return s.chunked("x", Stage::update, [] { return 1; }).tasks(1); },
         "add reduce"},
        {[](Schedule& s) { return chunked(s).reduce(0, std::plus{}, [](int) {}); },
         "returns nothing, but what follows takes int"},
        {[&](Schedule& s) { return pipeline(s).step(step); }, "exactly one scatter"},
        {[&](Schedule& s) { return pipeline(s).step(step).scatter([](double) {}); },
         "returns int, but what follows takes double"},
    };
    for (const Case& each : cases) {
        Schedule schedule;
        each.add(schedule);
        CHECK_CONTAINS(refusal_of(schedule), "system \"x\" (");
        CHECK_CONTAINS(refusal_of(schedule), each.problem);
    }
}

TEST_CASE("an option that can never work is refused at once") {
    Schedule schedule;
    CHECK_ERROR(pipeline(schedule).without<Purse>(), "both requires and excludes Purse");
    CHECK_ERROR(pipeline(schedule).with<Stock>(), "only a record can be one");
    CHECK_ERROR(pipeline(schedule).batch_size(0), "batch size of 1 or more");
    CHECK_ERROR(chunked(schedule).tasks(-1), "cannot have -1 tasks");
    CHECK_ERROR(callback(schedule).reads<int>(), "no component, resource, table or operation");
}

TEST_CASE("a refusal names every system of every cycle, and no other") {
    Schedule schedule;
    schedule.system("bystander", Stage::update, idle).after("haul");
    schedule.system("haul", Stage::update, idle).before("scrap").before("sort");
    schedule.system("scrap", Stage::update, idle).before("haul");
    schedule.system("sort", Stage::update, idle).before("scrap");
    schedule.system("vain", Stage::late, idle).after("vain");
    CHECK(refusal_of(schedule) ==
          "stage \"update\" has a cycle: haul -> scrap -> haul (also caught in it: sort); "
          "stage \"late\" has a cycle: vain -> vain");
    const takt::Outline outline = schedule.outline();
    CHECK(outline.cycles.at(0).rules == std::vector<std::string>{"haul", "scrap", "sort"});
    CHECK(outline.systems.size() == 5);
}

}  // namespace
}  // namespace test
