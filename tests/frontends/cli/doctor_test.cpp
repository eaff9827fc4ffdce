#include "frontends/cli/workspace.hpp"

#include <boost/json.hpp>

#include <set>

namespace test {
namespace {

takt::Model tangled() {
    takt::Model model{"tangled", ""};
    Schedule& schedule = model.schedule();
    schedule.each("haul", Stage::update, [](Purse&) {}).after("scrap");
    schedule.each("scrap", Stage::update, [](Purse&) {}).after("haul").after("sweep");
    schedule.each("say \"hi\" \\N &", Stage::update, [](const Purse&) {}).before("scarp");
    schedule.system("sweep", Stage::late, [](Context&) {});
    schedule.each("count", Stage::late, [](const Purse&) {}).after("sweep");
    return model;
}

Result doctor(const takt::Model& model, const std::vector<std::string>& options = {}) {
    std::vector<std::string> arguments{"takt", "doctor", model.name()};
    arguments.insert(arguments.end(), options.begin(), options.end());
    std::ostringstream out;
    std::ostringstream err;
    const int status = takt::run_command_line(arguments, {model}, out, err);
    return {status, out.str(), err.str()};
}

TEST_CASE("doctor prints the order and each finding, and fails only under --strict") {
    const Result result = doctor(tangled());
    CHECK(result.status == 0);
    for (const char* part :
         {"1  count", "query     after sweep\n", "has a cycle: haul -> scrap -> haul",
          R"(which does not exist: the nearest is "scrap")", "which is impossible",
          "update: haul, scrap on Purse (write/write)\n    means: their rewrites chain",
          "does not see what \"haul\" writes in this stage\n    mend: if it should, move",
          "give \"sweep\" .reads<...>()", "\n7 findings\n"}) {
        CHECK_CONTAINS(result.out, part);
    }
    CHECK(doctor(tangled(), {"--strict"}).status == 1);
    CHECK(doctor(tangled(), {"--json", "--dot"}).status == 2);
}

TEST_CASE("each kind of finding alone fails --strict") {
    const std::vector<std::function<void(Schedule&)>> mistakes{
        [](Schedule& s) { s.system("b", Stage::late, [] {}).after("b"); },
        [](Schedule& s) { s.system("b", Stage::late, [] {}).after("a"); },
        [](Schedule& s) { s.system("b", Stage::late, [](Context&) {}); },
        [](Schedule& s) { s.system("b", Stage::update, [] {}).reads<Purse>(); },
        [](Schedule& s) { s.system("a", Stage::late, [] {}); },
        [](Schedule& s) { s.system("b", Stage::late, [](takt::Need<Point>) {}); },
    };
    takt::Model sound{"sound", ""};
    sound.schedule().each("a", Stage::update, [](Purse&) {});
    CHECK(doctor(sound, {"--strict"}).status == 0);
    for (const auto& mistake : mistakes) {
        takt::Model model = sound;
        mistake(model.schedule());
        const Result result = doctor(model, {"--strict"});
        CHECK(result.status == 1);
        CHECK_CONTAINS(result.out, "\n1 finding\n");
    }
}

TEST_CASE("doctor --json holds the same, and --dot keeps names as text") {
    const boost::json::value json = boost::json::parse(doctor(tangled(), {"--json"}).out);
    CHECK(json.at("findings") == 7);
    CHECK(json.at("error").is_null());
    CHECK(json.at_pointer("/stages/1/fixed_loop") == true);
    CHECK(json.at_pointer("/stages/2/systems/2/name") == "say \"hi\" \\N &");
    CHECK(json.at_pointer("/cycles/0/rules") == boost::json::array{"haul", "scrap"});
    CHECK(json.at_pointer("/idle_orderings/0/cause") == "impossible");
    CHECK(json.at_pointer("/conflicts/1/kind") == "write/read");
    CHECK(json.at_pointer("/conflicts/3/key") == "*");
    CHECK(json.at_pointer("/undeclared/0/system") == "sweep");

    const std::string dot = doctor(tangled(), {"--dot"}).out;
    CHECK_CONTAINS(dot, R"(system2 [label="2 say \"hi\" \\N &amp;\nquery"];)");
    CHECK_CONTAINS(dot, "system3 -> system4;\n");
    CHECK_CONTAINS(dot, "system1 -> system0 [color=red");
    CHECK_CONTAINS(dot, R"(label="Purse\nwrite/write")");
}

TEST_CASE_METHOD(Workspace,
                 "--trace has a slice for each tick, stage and system, and the same result") {
    CHECK(takt("run game --ticks 2 --json --trace t.json").out ==
          takt("run game --ticks 2 --json").out);
    const boost::json::value trace = boost::json::parse(read("t.json"));
    std::multiset<std::string> kinds;
    for (const boost::json::value& event : trace.at("traceEvents").as_array()) {
        if (event.at("ph") == "X") {
            kinds.emplace(event.at("cat").as_string());
            CHECK(event.at("ts").as_double() >= 0);
            CHECK(event.at("dur").as_double() >= 0);
        }
    }
    CHECK(kinds.count("tick") == 2);
    CHECK(kinds.count("stage") == 2);
    CHECK(kinds.count("system") == 2);
}

}  // namespace
}  // namespace test
