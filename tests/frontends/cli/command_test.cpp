#include "frontends/cli/workspace.hpp"

namespace test {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view three_payments = "from,to,amount\na,b,1\na,b,1\na,b,1\n";

TEST_CASE_METHOD(Workspace, "models lists the models, and describes one") {
    CHECK_CONTAINS(takt("models").out, "\ngame       A test.\n");
    const std::string described = takt("models game").out;
    CHECK_CONTAINS(described, "weather=sun   sun|rain     what the sky does\n");
    CHECK_CONTAINS(described, "Walk  path (vector<Point>), pace (optional<i32>)\n");
    CHECK_CONTAINS(described, "Metrics\n  x\n  motto\n");
    CHECK_CONTAINS(takt("run --help").out, "--batch-by COLUMN");
    CHECK(takt("--version").out.starts_with("takt 0."));
}

TEST_CASE_METHOD(Workspace, "bad usage exits with 2, naming the nearest valid name") {
    write("in.csv", three_payments);
    write("ticks.csv", "tick,from,to,amount\n1,a,b,1\n");
    const std::vector<std::pair<std::string, std::string>> cases{
        {"", "List the models, or describe one"},
        {"rnu bank", R"(unexpected argument "rnu": the nearest is "run")"},
        {"run", "MODEL is required"},
        {"run bnak", R"(there is no model "bnak": the nearest is "bank")"},
        {"models gam", R"(the nearest is "game")"},
        {"run bank --tikcs 3", R"(the nearest is "--ticks")"},
        {"run bank --ticks -1", "--ticks takes a whole number"},
        {"run bank --seed 18446744073709551616", "--seed takes a whole number"},
        {"run bank --set openin=1", R"(no parameter "openin": the nearest is "opening")"},
        {"run bank --set opening", "expected --set NAME=VALUE"},
        {"run bank --set opening=lots", R"(--set opening: "lots" is not a number)"},
        {"run game --set weather=rian", R"(the nearest is "rain")"},
        {"run bank --inputs missing.csv", "missing.csv: cannot open: No such file"},
        {"run bank --inputs .", ".: cannot read: Is a directory"},
        {"run bank --map from=x", "--map requires --inputs"},
        {"run bank --inputs in.csv --map form=x",
         R"(there is no field "form": the nearest is "from")"},
        {"run bank --inputs in.csv --map to=too",
         R"(in.csv:1: there is no column "too": the nearest is "to")"},
        {"run bank --inputs in.csv --batch-by frm",
         R"(there is no column "frm": the nearest is "from")"},
        {"run bank --inputs ticks.csv --batch-by from", "leave out --batch-by"},
        {"run bank --inputs in.csv --receipts ./in.csv",
         "--inputs and --receipts name the same file"},
        {"run bank --metrics x --dump x", "--metrics and --dump name the same file"},
        {"run bank --dump nowhere/x.json", "nowhere/x.json: cannot write: No such file"},
        {"run bank --dump .", "Is a directory"},
    };
    for (const auto& [arguments, message] : cases) {
        CAPTURE(arguments);
        const Result result = takt(arguments);
        CHECK(result.status == 2);
        CHECK(result.out.empty());
        CHECK_CONTAINS(result.err, message);
    }
    CHECK(read("in.csv") == three_payments);
}

TEST_CASE_METHOD(Workspace,
                 "a run that fails leaves existing output files as they were, and nothing else") {
    for (const char* name : {"r.csv", "m.csv", "d.json"}) {
        write(name, "precious");
    }
    std::string file{three_payments};
    for (int i = 0; i != 10'000; ++i) {
        file += "a,b,0\n";  // Enough to have been flushed.
    }
    const std::string outputs = "--receipts r.csv --metrics m.csv --dump ";
    CHECK(bank(file + "a,b,x\n", outputs + "d.json").status == 2);
    CHECK_CONTAINS(bank(file, outputs + "/dev/full").err, "/dev/full: cannot write: No space left");
    CHECK(read("r.csv") + read("m.csv") + read("d.json") == "preciouspreciousprecious");
    CHECK(std::distance(fs::directory_iterator{"."}, {}) == 4);
}

TEST_CASE_METHOD(Workspace, "replacing an output keeps its permissions and its symbolic link") {
    write("real.csv", "old");
    fs::permissions("real.csv",
                    fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_read);
    const fs::perms before = fs::status("real.csv").permissions();
    fs::create_symlink("real.csv", "link.csv");
    CHECK(takt("run bank --ticks 1 --metrics link.csv").status == 0);
    CHECK(fs::is_symlink("link.csv"));
    CHECK(read("real.csv") == "tick,accounts,total\n1,0,0\n");
    CHECK(fs::status("real.csv").permissions() == before);
}

TEST_CASE_METHOD(Workspace,
                 "text written to CSV cannot become a formula, and numbers stay numbers") {
    write("in.jsonl", R"x({"action":"Say","words":"=cmd()"}
{"action":"Say","words":" @a,\"b\""}
{"action":"Say","words":"x;-1\n+2"}
{"action":"Walk","actor":"red","path":[{"x":-4,"y":0}]})x");
    CHECK(takt("run game --inputs in.jsonl --receipts r.csv --metrics m.csv").status == 0);
    CHECK(read("r.csv") ==
          "line,tick,accepted,reason\n"
          "1,1,false,'=cmd()\n"
          "2,2,false,\" '@a,\"\"b\"\"\"\n"
          "3,3,false,\"x;'-1\n'+2\"\n"
          "4,4,true,\n");
    CHECK(read("m.csv").ends_with("\n4,-4,'=1+1\n"));
}

TEST_CASE_METHOD(Workspace, "--ticks can end a run before or after its inputs") {
    const Result cut = bank(three_payments, "--ticks 2 --json");
    CHECK_CONTAINS(cut.out, R"("accepted":2,)");
    CHECK_CONTAINS(cut.err, "line 4 and those after it were not run");
    CHECK_CONTAINS(bank(three_payments, "--ticks 9 --json").out, R"("ticks":9,)");
    CHECK_CONTAINS(takt("run bank --json").out, R"("ticks":100,)");
}

TEST_CASE_METHOD(Workspace, "parameters and the seed reach the world, and threads do not") {
    CHECK(takt("run game --ticks 0 --set weather=RAIN --set prices=3,400,5 --set motto=a=b --dump "
               "d.json")
              .status == 0);
    CHECK_CONTAINS(
        read("d.json"),
        R"({"Setting":{"weather":"rain","prices":[3,400,5],"motto":"a=b","fail_at":0}})");
    const auto world_after = [](const std::string& arguments) {
        CHECK(takt("run game --dump d.json " + arguments).status == 0);
        return read("d.json");
    };
    CHECK(world_after("--seed 5 --threads 1") == world_after("--seed 5 --threads 8"));
    CHECK(world_after("--seed 5") != world_after("--seed 6"));
}

TEST_CASE_METHOD(Workspace, "a failed system is logged and exits with 1, after the whole run") {
    const Result result = takt("run game --ticks 3 --set fail_at=2 --json --metrics m.csv");
    CHECK(result.status == 1);
    CHECK_CONTAINS(result.out, R"("accepted":2,"rejected":0,"failures":1,)");
    CHECK_CONTAINS(result.err, "error: tick 2: system \"luck\" threw an exception: as asked");
    CHECK_CONTAINS(read("m.csv"), "\n3,0,");
}

}  // namespace
}  // namespace test
