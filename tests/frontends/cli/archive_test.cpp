#include "frontends/cli/workspace.hpp"

namespace test {
namespace {

constexpr std::string_view four_ticks = "tick,from,to,amount\n1,a,b,1\n2,b,c,2\n3,c,d,3\n4,d,a,4\n";

TEST_CASE_METHOD(
    Workspace, "a resumed run ends as a straight one does, from the same file or the rest of it") {
    const auto straight = parsed(bank(four_ticks, "--json --seed 3 --set opening=50"));
    REQUIRE(bank(four_ticks, "--ticks 2 --seed 3 --set opening=50 --save half.takt").status == 0);
    const Result same_file = bank(four_ticks, "--resume half.takt --json");
    CHECK_CONTAINS(same_file.err, "2 rows are for ticks up to 2");
    CHECK(parsed(same_file).at("hash") == straight.at("hash"));
    CHECK(
        parsed(bank("from,to,amount\nc,d,3\nd,a,4\n", "--resume half.takt --json --receipts r.csv"))
            .at("hash") == straight.at("hash"));
    CHECK(read("r.csv") == "line,tick,accepted,reason\n2,3,true,\n3,4,true,\n");
    CHECK(
        parsed(takt("run bank --resume half.takt --ticks 5 --save half.takt --json")).at("ticks") ==
        7);
    CHECK(parsed(bank("from,to,amount\ny,z,1\n", "--resume half.takt --set opening=1 --json"))
              .at_pointer("/metrics/total") == 152);

    CHECK_CONTAINS(bank(four_ticks, "--resume half.takt").err, "every row is for a tick up to 7");
    CHECK_CONTAINS(takt("run game --resume half.takt").err, R"(is of model "bank", not "game")");
    CHECK(parsed(takt("run bank --resume half.takt --seed 1 --json")).at("seed") == 1);
    CHECK_CONTAINS(takt("run bank --resume half.takt --set opening=-1").err, "must be from 0");
    CHECK_CONTAINS(takt("run bank --resume half.takt --record half.takt").err,
                   "name the same file");
    CHECK_CONTAINS(bank("from,to,amount\na,b,1\n", "--resume half.takt").err,
                   "all of them run, from tick 8");
    CHECK_CONTAINS(takt("run bank --record /dev/stdout").err, "needs a file of its own");
    CHECK_CONTAINS(takt("run bank --save -").err, "needs a file of its own");
    CHECK_CONTAINS(takt("run bank --record x --record-detail most").err, "inputs or full");
}

TEST_CASE_METHOD(Workspace, "verify reports on each replay in order, with the worst exit status") {
    const auto run =
        parsed(bank(four_ticks, "--json --record good.takt --record-detail full --save save.takt"));
    REQUIRE(takt("run game --ticks 3 --record game.takt").status == 0);
    const std::string good = read("good.takt");
    write("cut.takt", good.substr(0, good.size() - 1));
    write("stub.takt", good.substr(0, 30));
    write("bad.takt", good.substr(0, good.size() - 40) + "damage" + good.substr(good.size() - 34));

    const Result both = takt("verify good.takt game.takt --json");
    CHECK(both.status == 0);
    CHECK(both.out.starts_with(R"({"file":"good.takt","ok":true,"ticks":4,"hash":)" +
                               serialize(run.at("hash"))));
    CHECK_CONTAINS(both.out, "\n{\"file\":\"game.takt\",\"ok\":true,\"ticks\":3,");
    const Result cut = takt("verify good.takt cut.takt");
    CHECK(cut.status == 1);
    CHECK_CONTAINS(cut.out, "cut.takt was cut off");
    CHECK(takt("verify stub.takt").status == 1);
    CHECK(takt("verify cut.takt bad.takt").status == 2);
    CHECK_CONTAINS(takt("verify bad.takt").out, "damaged at byte");
    CHECK_CONTAINS(takt("verify save.takt").err, "is a save");
    CHECK(parsed(takt("verify missing.takt --json")).at("ok") == false);
}

TEST_CASE_METHOD(Workspace, "a refused run puts the old recording back") {
    write("old.takt", "precious");
    CHECK(bank("from,to,amount\na,b,1\na,b,1\na,b,lots\n", "--record old.takt").status == 2);
    CHECK(bank("from,to,amount\na,b,1\na,b,1\na,b,lots\n", "--record new.takt").status == 2);
    CHECK(read("old.takt") == "precious");
    CHECK(bank(four_ticks, "--record old.takt").status == 0);
    CHECK(std::distance(std::filesystem::directory_iterator{"."}, {}) == 2);
}

TEST_CASE_METHOD(Workspace, "diff and inspect work on saves and replays") {
    bank(four_ticks, "--record a.takt --save a.save");
    bank("tick,from,to,amount\n1,a,b,1\n2,b,c,2.5\n3,c,d,3\n4,d,a,4\n",
         "--record b.takt --save b.save");
    CHECK(takt("diff a.takt a.save").status == 0);
    const Result saves = takt("diff a.save b.save");
    CHECK(saves.status == 1);
    CHECK_CONTAINS(saves.out, R"(Account.balance of #1 "b": 999 against 998.5)");
    const auto replays = parsed(takt("diff a.takt b.takt --json"));
    CHECK((replays.at("tick") == 2 && replays.at("inputs_differ") == true &&
           replays.at("fields_tick") == 2));
    CHECK(replays.at_pointer("/fields/1/second") == 1002.5);

    CHECK(parsed(takt("inspect a.save")).at_pointer("/entities/0/components/Account/balance") ==
          1003);
    const auto second = parsed(takt("inspect a.takt --tick 2"));
    CHECK((second.at("tick") == 2 && second.at("last_tick") == 4 &&
           second.at("entities").as_array().size() == 3));
    CHECK_CONTAINS(takt("inspect a.takt --tick 5").err, "holds ticks 0 to 4");
    CHECK(takt("diff a.takt").status == 2);
}

TEST_CASE_METHOD(Workspace, "verify exits with 1 at a divergence, and names the field in JSON") {
    const auto run = [](std::int32_t slip, const std::vector<std::string>& arguments) {
        takt::Model model{"walk", ""};
        model.schedule().each("step", Stage::update, [=](Point& point, Context& ctx) {
            point.y += ctx.tick() == 3 ? slip : 1;
        });
        model.setup([](Simulation& sim) { sim.spawn(Point{}); });
        std::ostringstream out;
        std::ostringstream err;
        const int status = takt::run_command_line(arguments, {model}, out, err);
        return Result{status, out.str(), err.str()};
    };
    REQUIRE(run(1, {"takt", "run", "walk", "--record", "r", "--record-detail", "full"}).status ==
            0);
    const Result result = run(5, {"takt", "verify", "r", "--json"});
    CHECK(result.status == 1);
    const boost::json::value json = parsed(result);
    CHECK((json.at("ok") == false && json.at("ticks") == 2 && json.at("tick") == 3));
    CHECK((json.at("stage") == "update" && json.at("system") == "step"));
    CHECK((json.at("rules_differ") == false && json.at("build_differs") == false));
    CHECK(json.at_pointer("/source/line") != 0);
    CHECK(serialize(json.at("fields")) ==
          R"([{"type":"Point","entity":"#0","row":"#0","field":"y","recorded":3,"actual":7}])");
}

TEST_CASE("--check-determinism exits with 1, and names the system") {
    takt::Model model{"dice", ""};
    model.schedule().system("roll", Stage::update, [](Context& ctx) {
        static int rolls = 0;
        ctx.propose().emit(Ping{++rolls});
    });
    std::ostringstream out;
    std::ostringstream err;
    CHECK(takt::run_command_line({"takt", "run", "dice", "--check-determinism"}, {model}, out,
                                 err) == 1);
    CHECK_CONTAINS(err.str(),
                   R"(tick 1: system "roll" did something else when the tick was run again: )"
                   R"(first emit Ping {"number":1}, then emit Ping {"number":2})");
}

}  // namespace
}  // namespace test
