// Sweeps over designs and ranges, from files and with shocks, that write rows for each tick.

#include "frontends/cli/workspace.hpp"

namespace test {
namespace {

/// Returns some columns of a CSV file that has no quoted cell, with a space after each line.
std::string cut(const std::string& file, std::size_t first, std::size_t count) {
    std::string kept;
    std::istringstream lines{Workspace::read(file)};
    for (std::string line; std::getline(lines, line); kept.back() = ' ') {
        std::istringstream cells{line + ','};
        std::string cell;
        for (std::size_t i = 0; i != first + count && std::getline(cells, cell, ','); ++i) {
            kept += i < first ? "" : cell + ',';
        }
    }
    return kept;
}

TEST_CASE_METHOD(Workspace, "a range is exact, and includes its end") {
    takt("sweep clearing --vary loss=0:0.3:0.1,1 --seeds 1 --ticks 0 --out o.csv");
    CHECK(cut("o.csv", 5, 1) == "loss 0 0.1 0.2 0.3 1 ");
    takt("sweep wealth --vary coins=5:1:-2,7:8 --seeds 1 --ticks 0 --out p.csv");
    CHECK(cut("p.csv", 2, 1) == "coins 5 3 1 7 8 ");
    takt("sweep game --vary motto=1:2 --seeds 1 --ticks 0 --out q.csv");
    CHECK_CONTAINS(read("q.csv"), ",1:2,");
    for (const auto& [range, message] : {std::pair{"1:5:0", "its step never leads"},
                                         {"5:1", "its step never leads"},
                                         {"1:2:3:4", "a range is FROM:TO"},
                                         {"1:x", R"(range "1:x")"},
                                         {"1:2:0.5", R"(--vary coins: "1.5")"},
                                         {"0:1e9", "more than 10,000,000"}}) {
        CHECK_CONTAINS(
            takt(std::string{"sweep wealth --seeds 1 --out r.csv --vary coins="} + range).err,
            message);
    }
}

TEST_CASE_METHOD(Workspace,
                 "a design gives a row for each of its rows, in order, even for repeats") {
    write("d.csv", ",Coins,agents\n0,3.2,10\n1,1,20\n2,2.8,10\n");
    const std::string command = "sweep wealth --design d.csv --seeds 2 --ticks 3 --out o.csv";
    const Result result = takt(command);
    CHECK(result.out == "6 runs\n");
    CHECK_CONTAINS(result.err, R"(values of "coins" are rounded to whole numbers)");
    CHECK(cut("o.csv", 0, 3) == "seed,agents,coins 0,10,3 1,10,3 0,20,1 1,20,1 0,10,3 1,10,3 ");
    const std::string whole = read("o.csv");
    CHECK(takt(command).out == "6 runs, 6 of them kept from before\n");
    CHECK(read("o.csv") == whole);
    CHECK(takt("report o.csv -o o.html").status == 0);

    write("d.csv", "agents;coins\r\n10;3,2\r\n20;1\r\n10;2,8\r\n");
    CHECK_CONTAINS(takt(command).out, "6 of them kept");
    write("d.csv", "loss\n0.123456789012\n");
    takt("sweep clearing --design d.csv --vary banks=6,7 --seeds 1 --out p.csv");
    CHECK((cut("p.csv", 1, 1) == "banks 6 7 " &&
           cut("p.csv", 5, 1) == "loss 0.12345679 0.12345679 "));
}

TEST_CASE_METHOD(Workspace, "a bad design names its line and column, and changes no file") {
    write("o.csv", "precious");
    for (const auto& [text, message] :
         {std::pair{"agents,coin\n1,2\n",
                    R"(column "coin" is no parameter: the nearest is "coins")"},
          {"agents\n1\nmany\n", R"(d.csv:3: column "agents")"},
          {"agents,coins\n1,\n", R"(d.csv:2: column "coins")"},
          {"agents\n", "the design holds no rows"},
          {"{\"agents\":1}\n{\"coins\":1}\n", "d.csv:2: this row has other parameters"}}) {
        write("d.csv", text);
        CHECK_CONTAINS(takt("sweep wealth --design d.csv --seeds 1 --out o.csv").err, message);
    }
    write("d.csv", "agents\n1\n");
    CHECK_CONTAINS(takt("sweep wealth --design d.csv --set agents=2 --seeds 1 --out o.csv").err,
                   "gives that parameter too");
    CHECK_CONTAINS(takt("sweep wealth --design d.csv --seeds 1 --out o.csv --metrics d.csv").err,
                   "name the same file");
    CHECK(read("o.csv") == "precious");
}

TEST_CASE_METHOD(Workspace,
                 "each run of a sweep has the population, shocks and rows of that run alone") {
    write("people.csv", "who,cash\nann,3\nbob,5\n");
    const std::string shared =
        " --init Purse=people.csv --map name=who --map coins=cash --at 2:coins=7 --ticks 4 --every "
        "2";
    REQUIRE(takt("sweep wealth --seeds 2 --out o.csv --metrics m.csv --panel Purse=p.csv" + shared)
                .status == 0);
    const auto run = parsed(takt("run wealth --seed 1 --json --panel Purse=alone.csv" + shared));
    CHECK_CONTAINS(read("o.csv"), "\n1,1000,10," + std::string{run.at("hash").as_string()});
    CHECK(cut("m.csv", 1, 2) == "seed,tick 0,0 0,2 0,4 1,0 1,2 1,4 ");
    const std::string alone = cut("alone.csv", 0, 4);
    CHECK(
        cut("p.csv", 2, 4).ends_with("0,#0,ann,3 0,#1,bob,5 " + alone.substr(alone.find(' ') + 1)));

    write("people.csv", "who,cash\nann,-3\n");
    CHECK_CONTAINS(takt("sweep wealth --seeds 2 --out new.csv" + shared).err,
                   "people.csv:2: no debt");
    CHECK_FALSE(std::filesystem::exists("new.csv"));
}

TEST_CASE_METHOD(Workspace, "a sweep resumes with whole series, wherever its files were cut") {
    const std::string command =
        "sweep wealth --set agents=3 --vary coins=1,2 --ticks 3 --out o.csv --metrics m.csv "
        "--panel Purse=p.csv --seeds ";
    takt(command + "3 --threads 1");
    const std::array whole{read("o.csv"), read("m.csv"), read("p.csv")};
    CHECK(whole[2].starts_with("run,seed,sweep.coins,tick,id,name,coins\n"));
    for (std::size_t cut_at = 0; cut_at < whole[2].size(); cut_at += 131) {
        // A run's row is written last, so a crash leaves only the rows of runs with whole series.
        const auto rows = (std::ranges::count(whole[2].substr(0, cut_at), '\n') - 1) / 12;
        std::size_t end = 0;
        for (auto line = rows; line >= 0; --line) {
            end = whole[0].find('\n', end) + 1;
        }
        write("o.csv", whole[0].substr(0, end));
        write("p.csv", whole[2].substr(0, cut_at));
        CHECK(contains(takt(command + "3").out, std::to_string(rows) + " of them kept") ==
              (rows != 0));
        CHECK(std::array{read("o.csv"), read("m.csv"), read("p.csv")} == whole);
    }
    std::filesystem::remove("m.csv");
    CHECK(takt(command + "3").out == "6 runs\n");
    CHECK_CONTAINS(takt(command + "2").err, "m.csv held rows that are not of this sweep");
    CHECK(takt(command + "3").out == "6 runs, 4 of them kept from before\n");
    CHECK(std::array{read("o.csv"), read("m.csv"), read("p.csv"), read("m.csv.1")} ==
          std::array{whole[0], whole[1], whole[2], whole[1]});
}

TEST_CASE_METHOD(Workspace, "an edge list creates its nodes") {
    // Ann can pay half of her debts, so Bob has 3 for his debt of 4.
    write("debts.csv", "debtor,creditor,owes\nann,bob,6\nann,cat,4\nbob,cat,4\n");
    write("cash.csv", "name,balance\nann,5\n");
    const std::string command = "run clearing --init Account=cash.csv --init Link=debts.csv ";
    const auto result =
        parsed(takt(command + "--map from=debtor --map Link.to=creditor --map weight=owes --json"));
    CHECK(boost::json::serialize(result.at("metrics")) == R"({"defaults":2,"unpaid":6,"total":5})");
    CHECK_CONTAINS(takt(command + "--map from=debtor").err, "give --map to=COLUMN");
    CHECK_CONTAINS(takt(command + "--map form=debtor").err, R"(the nearest is "from")");
}

}  // namespace
}  // namespace test
