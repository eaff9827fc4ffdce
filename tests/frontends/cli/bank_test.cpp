#include "frontends/cli/workspace.hpp"

#include <map>
#include <sstream>

namespace test {
namespace {

TEST_CASE_METHOD(Workspace,
                 "bank rejects overdrafts, amounts that are not positive, and paying oneself") {
    const Result result = bank(
        "tick,from,to,amount\n"
        "1,ann,bob,100\n"
        "1,bob,cat,200\n"  // Spends at once what it has just received.
        "1,ann,cat,0.00000001\n"
        "\n"
        "3,cat,dan,0\n"
        "3,cat,dan,-1\n"
        "3,eve,eve,1\n",
        "--set opening=100 --json --receipts r.csv --metrics m.csv");
    CHECK(result.status == 0);
    CHECK(result.err.empty());
    CHECK_CONTAINS(result.out, R"({"model":"bank","seed":0,"ticks":3,"hash":")");
    CHECK_CONTAINS(
        result.out,
        R"(","accepted":2,"rejected":4,"failures":0,"metrics":{"accounts":5,"total":500}})");
    CHECK(read("r.csv") ==
          "line,tick,accepted,reason\n"
          "2,1,true,\n"
          "3,1,true,\n"
          "4,1,false,no overdraft\n"
          "6,3,false,amount must be positive\n"
          "7,3,false,amount must be positive\n"
          "8,3,false,cannot transfer to oneself\n");
    CHECK(read("m.csv") == "tick,accounts,total\n1,3,300\n2,3,300\n3,5,500\n");
}

TEST_CASE_METHOD(Workspace,
                 "bank agrees with a plain ledger on random payments, however they are batched") {
    takt::Rng rng{9};
    std::map<std::string, takt::Decimal<8>> ledger;
    std::vector<std::string> opened;
    std::string file = "block,from,to,amount\n";
    for (int row = 0; row != 3000; ++row) {
        const std::array names{"a" + std::to_string(rng.uniform(0, 40)),
                               "a" + std::to_string(rng.uniform(0, 40))};
        const auto amount =
            takt::Decimal<8>::from_units(rng.uniform(-100'000'000'000, 900'000'000'000));
        file += std::to_string(row / 37 % 2) + ',' + names[0] + ',' + names[1] + ',' +
                to_string(amount) + '\n';
        for (const std::string& name : names) {
            if (ledger.emplace(name, 10'000).second) {
                opened.push_back(name);
            }
        }
        if (amount > 0 && ledger[names[0]] >= amount) {
            ledger[names[0]] -= amount;
            ledger[names[1]] += amount;
        }
    }
    std::string expected;
    for (const std::string& name : opened) {
        expected += name + '=' + to_string(ledger[name]) + ' ';
    }
    CHECK(balances(file) == expected);
    CHECK(balances(file, "--batch-by block --threads 2") == expected);
    CHECK_CONTAINS(bank(file, "--json").out, "\"ticks\":3000,");
    CHECK_CONTAINS(bank(file, "--json --batch-by BLOCK").out, "\"ticks\":82,");
}

TEST_CASE_METHOD(Workspace, "amounts far beyond 64 bits stay exact") {
    CHECK_CONTAINS(bank("from,to,amount\na,b,99999999999999999999.99999999\n",
                        "--set opening=1e20 --dump d.json")
                       .out,
                   "total     200000000000000000000\n");
    CHECK_CONTAINS(read("d.json"), R"("balance":0.00000001,)");
    CHECK_CONTAINS(takt("run bank --set opening=-1").err, "\"opening\" must be from 0 to 1e20");
}

TEST_CASE_METHOD(Workspace, "a save of bank whose accounts have only a balance opens whole") {
    write("old.takt", read(TAKT_SOURCE "/conformance/format1/bank.takt"));
    CHECK(balances("from,to,amount\ncat,ann,2200\n", "--resume old.takt") ==
          "ann=2949.5 bob=50.5 cat=0 ");
}

TEST_CASE_METHOD(Workspace, "the total of bank is the sum of all balances, after every tick") {
    // It is worked out from the ledger's records, so here every account is counted.
    const auto check_totals = [](const std::string& start) {
        const Result result =
            bank("from,to,amount\nann,dan,5\neve,bob,0.5\nfay,ann,9999\nbob,ann,1\n",
                 start + " --metrics m.csv --panel Account=a.csv");
        REQUIRE(result.status == 0);
        std::map<std::string, std::pair<int, takt::Decimal<8>>> counted;
        std::istringstream panel{read("a.csv")};
        std::string line;
        for (std::getline(panel, line); std::getline(panel, line);) {
            std::array<std::string, 4> cells;  // The tick, id, name and balance.
            std::istringstream row{line};
            for (std::string& cell : cells) {
                std::getline(row, cell, ',');
            }
            ++counted[cells[0]].first;
            counted[cells[0]].second += takt::Decimal<8>::parse(cells[3]);
        }
        REQUIRE(counted.size() == 4);
        std::string expected = "tick,accounts,total\n";
        for (const auto& [tick, sums] : counted) {
            expected +=
                tick + ',' + std::to_string(sums.first) + ',' + to_string(sums.second) + '\n';
        }
        CHECK(read("m.csv") == expected);
    };
    check_totals("--at 2:opening=7");

    write("old.takt", read(TAKT_SOURCE "/conformance/format1/bank.takt"));
    check_totals("--resume old.takt");
    CHECK(read("m.csv").ends_with("\n6,6,6000\n"));
    REQUIRE(bank("from,to,amount\nann,gus,1\n", "--resume old.takt --save newer.takt").status == 0);
    check_totals("--resume newer.takt --set opening=3");

    write("accounts.csv", "name,balance,credit\nann,50,0\nbob,-3,10\n");
    write("holds.csv", "account,amount\nann,20\n");
    check_totals("--init Account=accounts.csv --init Hold=holds.csv");
}

TEST_CASE_METHOD(Workspace, "exchange takes limit, market and cancel orders from a file") {
    const Result result = takt(
        "run exchange --json --receipts r.csv --panel Account=a.csv --every 4 --inputs " TAKT_SOURCE
        "/models/exchange/orders.csv");
    CHECK_CONTAINS(result.out,
                   R"({"price":99.5,"volume":160,"turnover":16015,"bid":99.5,"ask":null})");
    CHECK_CONTAINS(read("r.csv"), "7,3,false,cannot trade with oneself\n8,3,false,unknown order\n");
    CHECK_CONTAINS(read("a.csv"), "4,#3,cat,981995,1990,0\n");
}

}  // namespace
}  // namespace test
