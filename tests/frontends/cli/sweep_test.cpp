#include "frontends/cli/workspace.hpp"

namespace test {
namespace {

std::vector<std::string> lines_of(const std::string& text) {
    std::vector<std::string> lines;
    std::istringstream in{text};
    for (std::string line; std::getline(in, line);) {
        lines.push_back(line);
    }
    return lines;
}

const std::string small_sweep =
    "sweep wealth --vary agents=20,30 --vary coins=1,2,3 --seeds 2 --ticks 5 ";

TEST_CASE_METHOD(Workspace,
                 "each row of a sweep is the run with its seed and parameters, on any threads") {
    CHECK(takt(small_sweep + "--out one.csv --threads 1").out == "12 runs\n");
    CHECK(takt(small_sweep + "--out all.csv").err == "12 of 12 runs\n");
    CHECK(read("one.csv") == read("all.csv"));
    const std::vector<std::string> rows = lines_of(read("all.csv"));
    REQUIRE(rows.size() == 13);
    CHECK(
        rows[0] ==
        "seed,agents,coins,hash,gini,total,ticks,accepted,rejected,reasons,model,experiment,error");
    const auto run =
        parsed(takt("run wealth --set agents=30 --set coins=2 --seed 1 --ticks 5 --json"));
    CHECK(rows[10].starts_with("1,30,2," + std::string{run.at("hash").as_string()} + ",0."));
    CHECK_CONTAINS(rows[10], ",60,5,0,0,,wealth,x");
}

TEST_CASE_METHOD(Workspace, "a sweep from a save reseeds it, as run does") {
    takt("run game --ticks 3 --seed 9 --save s.takt");
    REQUIRE(takt("sweep game --from s.takt --vary prices=[1],[2,3] --seeds 2 --ticks 2 --out o.csv")
                .status == 0);
    const auto hash_with = [](const std::string& seed) {
        return std::string{
            parsed(
                takt("run game --resume s.takt --set prices=2,3 --ticks 2 --json --seed " + seed))
                .at("hash")
                .as_string()};
    };
    CHECK(hash_with("0") != hash_with("1"));
    CHECK_CONTAINS(read("o.csv"), "\n1,sun,\"[2,3]\",'=1+1,0," + hash_with("1") + ",0,'=1+1,5,");
    CHECK(lines_of(read("o.csv"))[0].starts_with(
        "seed,weather,prices,motto,fail_at,hash,x,metric.motto,"));
    CHECK_CONTAINS(takt("sweep game --from s.takt --seeds 1 --out s.takt").err,
                   "name the same file");
}

TEST_CASE_METHOD(Workspace, "a run that fails is a row with its error") {
    const Result refused = takt("sweep wealth --vary agents=0,5 --seeds 1 --out a.csv");
    CHECK((refused.status == 1 && contains(refused.out, "2 runs; 1 failed")));
    const std::vector<std::string> rows = lines_of(read("a.csv"));
    CHECK(rows.at(1).starts_with("0,0,10,,,,,,,,wealth,x"));
    CHECK(rows.at(1).ends_with(R"(,"parameter ""agents"" must be from 1 to 100000000, not 0")"));
    CHECK(rows.at(2).ends_with(','));
    CHECK(takt("sweep game --set fail_at=2 --seeds 1 --ticks 3 --out b.csv").status == 1);
    CHECK_CONTAINS(read("b.csv"), R"(,"tick 2: system ""luck"" threw an exception: as asked)");
}

TEST_CASE_METHOD(Workspace, "a sweep keeps the rows that it has, wherever its file was cut") {
    takt(small_sweep + "--out o.csv");
    const std::string whole = read("o.csv");
    for (std::size_t cut = 0; cut < whole.size(); cut += 97) {
        write("o.csv", whole.substr(0, cut));
        const auto kept = std::ranges::count(whole.substr(0, cut), '\n') - 1;
        CHECK(takt(small_sweep + "--out o.csv").out ==
              (kept > 0 ? "12 runs, " + std::to_string(kept) + " of them kept from before\n"
                        : "12 runs\n"));
        CHECK(read("o.csv") == whole);
    }
    std::string marked = whole;
    marked.insert(marked.find(",wealth,") + 1, "old ");
    write("o.csv", marked);
    CHECK_CONTAINS(
        takt("sweep wealth --vary agents=20 --vary coins=1,9 --seeds 3 --ticks 5 --out o.csv").out,
        "6 runs, 2 of");
    CHECK_CONTAINS(read("o.csv"), "old wealth");
}

TEST_CASE_METHOD(Workspace,
                 "rows that are not of a sweep are never taken into it, and never lost") {
    write("o.csv", "precious");
    int copies = 0;
    for (const std::string other :
         {"--seeds 3 --ticks 1", "--seeds 3 --ticks 2", "--seeds 3 --ticks 2 --set coins=1"}) {
        const std::string before = read("o.csv");
        const std::string copy = "o.csv." + std::to_string(++copies);
        const Result result = takt("sweep wealth --out o.csv " + other);
        CHECK((result.out == "3 runs\n" && contains(result.err, "it is kept as " + copy) &&
               read(copy) == before));
    }
    CHECK_CONTAINS(takt("sweep wealth --out o.csv --seeds 2 --ticks 2 --set coins=1").err,
                   "o.csv.4");
    CHECK_FALSE(contains(takt("sweep wealth --out o.csv --seeds 4 --ticks 2 --set coins=1").err,
                         "warning"));
    CHECK_CONTAINS(takt("report o.csv.2 o.csv.3 -o r.html").err,
                   "o.csv.3:2: this row is of another program");
}

TEST_CASE_METHOD(Workspace, "shards share out the runs, counted from 0 or from 1") {
    takt(small_sweep + "--out whole.csv");
    for (const char* shard : {"1/3", "2/3", "3/3"}) {
        CHECK(takt(small_sweep + "--out parts.csv --shard " + shard).out == "4 runs\n");
    }
    CHECK(read("parts.csv") == read("whole.csv"));
    takt(small_sweep + "--out first.csv --shard 0/3");
    takt(small_sweep + "--out last.csv --shard 3/3");
    CHECK((read("first.csv") == read("last.csv") && lines_of(read("last.csv")).size() == 5));
}

TEST_CASE_METHOD(Workspace, "a sweep that is badly asked for changes no file") {
    write("o.csv", "precious");
    for (const auto& [arguments, message] :
         {std::pair{"--vary agents=1,x", R"(--vary agents: "x" is not a number)"},
          {"--vary agent=1", R"(the nearest is "agents")"},
          {"--vary agents=1,1.0", "is given twice"},
          {"--vary agents=1 --set agents=2", "gives that parameter too"},
          {"--shard 4/3", "from 0 to 3"},
          {"--shard 1", "expected --shard I/N"},
          {"--from o.csv", "o.csv"}}) {
        const Result result = takt(std::string{"sweep wealth --seeds 1 --out o.csv "} + arguments);
        CHECK(result.status == 2);
        CHECK_CONTAINS(result.err, message);
    }
    CHECK_CONTAINS(takt("sweep wealth --seeds 0 --out o.csv").err,
                   "--seeds takes a whole number from 1");
    CHECK_CONTAINS(takt("sweep wealth --seeds 1e7 --vary coins=1,2 --out o.csv").err,
                   "at most 10,000,000 runs");
    CHECK(read("o.csv") == "precious");
}

}  // namespace
}  // namespace test
