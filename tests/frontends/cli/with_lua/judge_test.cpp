#include "frontends/cli/workspace.hpp"

namespace test {
namespace {

/// A game in which each move scores `gain`.
void write_game(const std::string& gain, const std::string& more = "") {
    Workspace::write("game.lua",
                     R"(takt.param("step", 1, "") takt.component("Score", {points = "i64"})
takt.record("Move", {n = "i64"})
takt.setup(function(w) w:spawn("me", {Score = {}}) end)
takt.action("move", "Move", function(s) s:add(s:find("me"), "Score", "points", )" +
                         gain + R"() end)
takt.metric("points", function(w) return w:get(w:find("me"), "Score").points end)
)" + more);
}

TEST_CASE_METHOD(Workspace,
                 "verify --model scores fair replays, and names what is wrong with others") {
    write("in.csv", "n\n1\n2\n");
    write_game("100");
    takt("run game.lua --inputs in.csv --set step=3 --seed 5 --record script.takt");
    write_game("s.params.step");
    takt("run game.lua --inputs in.csv --set step=3 --seed 5 --record fair.takt");
    takt("run game.lua --inputs in.csv --set step=9 --seed 5 --record set.takt");
    takt("run game.lua --inputs in.csv --set step=3 --seed 5 --at 2:step=9 --record shock.takt");
    takt("run bank --ticks 1 --record bank.takt");
    const std::string all = "script.takt set.takt shock.takt bank.takt fair.takt";
    CHECK(takt("verify " + all).status == 0);

    const std::string limits = GENERATE("", " --max-seconds 60 --max-ticks 2");
    const Result result =
        takt("verify " + all + " --model game.lua --set step=3 --seed 5" + limits);
    CHECK(result.status == 1);
    for (const char* line :
         {"script.takt: differs at tick 1", "set.takt: refused: it does not start from the model's",
          "step: 9 against 3", "shock.takt: refused: it holds a host edit after tick 1",
          R"(is of model "bank", not "game")", "fair.takt: ok, 2 ticks agree", "\n  points: 6\n"}) {
        CHECK_CONTAINS(result.out, line);
    }
    const Result fair = takt("verify fair.takt --model game.lua --set step=3 --seed any --json");
    CHECK(fair.status == 0);
    CHECK_CONTAINS(fair.out, R"("elapsed_ns":32000000,"metrics":{"points":6}})");
    CHECK_CONTAINS(takt("verify fair.takt --model game.lua --set step=3 --json").out,
                   R"(its seed is 5, not 0")");
}

TEST_CASE_METHOD(Workspace, "under a limit one replay fails alone, and the batch goes on") {
    write_game("1", R"(takt.system("work", function(ctx)
  for _ = 1, ctx.params.step do ctx:propose():spawn({Score = {}}) end
end))");
    takt("run game.lua --ticks 2 --record small.takt");
    takt("run game.lua --ticks 30 --set step=20000 --record large.takt");
    write("cut.takt", read("small.takt").substr(0, read("small.takt").size() - 9));
    std::vector<std::pair<std::string, std::string>> limits{
        {"--max-ticks 29", "30 ticks, over the limit of 29"}};
#ifndef TAKT_SANITIZED
    limits.emplace_back("--max-memory 8M", "more memory than the limit of 8388608 bytes");
#endif
    for (const auto& [limit, cause] : limits) {
        const Result result = takt("verify large.takt small.takt cut.takt --json " + limit);
        CHECK(result.status == 1);
        CHECK_CONTAINS(result.out, cause);
        CHECK_CONTAINS(result.out, R"({"file":"small.takt","ok":true)");
        CHECK_CONTAINS(result.out, R"("cut_off":true)");
    }
    CHECK_CONTAINS(takt("verify large.takt --max-seconds 0.001").out, "more time than the limit");
    CHECK_CONTAINS(takt("verify small.takt --max-memory 256").err, "takes at least 1M");
    CHECK_CONTAINS(takt("verify small.takt --max-seconds 0").err, "takes seconds from 0.001");
}

}  // namespace
}  // namespace test
