#include "frontends/cli/workspace.hpp"

namespace test {
namespace {

TEST_CASE_METHOD(Workspace, "a column that is formatted as currency gives its amounts") {
    const std::string expected = balances("from,to,amount\nann,bob,123.5\nbob,cat,7\n");
    for (const char* rows :
         {"ann,bob,$123.50\nbob,cat,$7.00\n", "ann,bob,\"123,50\u00A0\u20AC\"\nbob,cat,7 \u20AC\n",
          "ann,bob, US$ 123.50 \nbob,cat,7\n", "ann,bob,CHF 123.50\nbob,cat,CHF7\n",
          "ann,bob,Fr.123.5\nbob,cat,7 Fr.\n"}) {
        CHECK(balances(std::string{"from,to,amount\n"} + rows) == expected);
    }
    CHECK(balances("from;to;amount\nann;bob;1.000 \u20AC\nbob;cat;0,5 \u20AC\n") ==
          balances("from,to,amount\nann,bob,1000\nbob,cat,0.5\n"));
    for (const auto& [written, amount] : {std::pair{"-$5", "-5"},
                                          {"($5.00)", "-5"},
                                          {"$ (5)", "-5"},
                                          {"$-5", "-5"},
                                          {"$ -", "0"},
                                          {"$.50", "0.5"}}) {
        write("p.csv", std::string{"name,weight\nann,"} + written);
        REQUIRE(takt("run herd --ticks 0 --init Beast=p.csv --dump d.json").status == 0);
        CHECK_CONTAINS(read("d.json"), std::string{"\"weight\":"} + amount + '}');
    }
    CHECK_CONTAINS(balances("from,to,amount\nann,bob,$5\nbob,cat,\u00A37\n"),
                   ":3: column \"amount\": \"\u00A37\" is in another currency");
    for (const std::string bad : {"5 MIO", "$5k", "$5$", "$", "5%"}) {
        CHECK_CONTAINS(balances("from,to,amount\nann,bob," + bad), "is not a number");
    }
}

TEST_CASE_METHOD(Workspace,
                 "bad rows that are skipped leave the run of the good ones, and receipts") {
    const std::string dirty =
        "from,to,amount\ndan,bob,5,shifted\nann,bob,5\neve,,0\nfay,\"b\"ob,1\ngus,b\x01,1\nbob,cat,"
        "7000\nhal,cat,x\n";
    const std::string clean = bank("from,to,amount\nann,bob,5\nbob,cat,7000\n", "--json").out;
    const Result result = bank(dirty, "--bad-rows skip --json --receipts r.csv");
    CHECK(result.status == 0);
    CHECK(parsed(result).at("bad_rows") == 5);
    CHECK(parsed(result).at("hash") == boost::json::parse(clean).at("hash"));
    CHECK_CONTAINS(result.err, "bad rows were skipped: 5. The first is ");
    CHECK_CONTAINS(
        read("r.csv"),
        "\n3,1,true,\n4,,false,\"column \"\"to\"\": there is nothing here, but a name is "
        "needed\"\n5,,false,");
    CHECK_CONTAINS(read("r.csv"), "\n7,2,false,no overdraft\n8,,false,");
    CHECK_CONTAINS(bank(dirty, "--bad-rows skip").out, "bad rows  5");
    CHECK(bank(dirty).status == 2);
}

TEST_CASE_METHOD(Workspace, "rows are skipped within a tick, in JSON Lines, and far into a file") {
    write("in.jsonl",
          "{oops\n"
          R"({"tick":2,"from":"ann","to":"bob","amount":1})"
          "\n"
          R"({"tick":"x","from":"ann","to":"bob","amount":1})"
          "\n"
          R"({"tick":2,"from":"ann","amount":1})"
          "\n"
          R"({"tick":2,"from":"ann","to":"bob","amount":2})"
          "\n");
    takt("run bank --inputs in.jsonl --bad-rows skip --receipts r.csv");
    std::string starts;
    std::istringstream receipts{read("r.csv")};
    for (std::string line; std::getline(receipts, line);) {
        starts += line.substr(0, 4) + ' ';
    }
    CHECK(starts == "line 1,,f 2,2, 3,,f 4,,f 5,2, ");

    std::string many = "from,to,amount\n";
    for (int row = 1; row <= 5000; ++row) {
        many += row % 100 == 0 ? "ann,,0\n" : row % 2 == 0 ? "ann,bob,1\n" : "bob,ann,1\n";
    }
    CHECK_CONTAINS(bank(many, "--bad-rows skip --threads 2 --json").out,
                   R"("accepted":4950,"rejected":0,"failures":0,"bad_rows":50,)");
}

TEST_CASE_METHOD(Workspace, "a fault that is not of one row is never skipped") {
    for (const auto& [rows, problem] :
         {std::pair{"from,to,amount\nann,\"bob,5\nbob,cat,7\n", "never closed"},
          {"tick,from,to,amount\n2,ann,bob,5\n1,ann,bob,5\n", "sort the rows by tick"},
          {"from,to,amount\nann,bob,\nbob,cat,\n", "No row of the file can be read"}}) {
        const Result result = bank(rows, "--bad-rows skip");
        CHECK(result.status == 2);
        CHECK_CONTAINS(result.err, problem);
    }
}

TEST_CASE_METHOD(Workspace, "an empty input, and names that look alike, get a warning") {
    for (const char* empty : {"", "\n\n", "from,to,amount\n"}) {
        CHECK_CONTAINS(bank(empty).err, "the file holds no actions");
    }
    for (const auto& [first, second] : {std::pair{"ann", "Ann"},
                                        {"ANN", "ann"},
                                        {"Ann", "ANN"},
                                        {"ann", "\uFF41nn"},
                                        {"\u00C9va", "\u00E9va"}}) {
        const std::string names = first + std::string{"\" and \""} + second;
        CHECK_CONTAINS(
            bank("from,to,amount\n\"" + std::string{first} + "\"," + second + ",1\n").err,
            "the names \"" + names + "\" differ only in case or width");
    }
    CHECK(bank("from,to,amount\nAnn,Bob,1\nAnn,anne,1\n").err.empty());
    write("a.csv", "name,balance\nAnn,5\n");
    CHECK_CONTAINS(bank("from,to,amount\nann,bob,1\n", "--init Account=a.csv").err,
                   "\"Ann\" and \"ann\"");
}

TEST_CASE_METHOD(Workspace,
                 "the report of a damaged replay shows what is whole, and exits with 2") {
    takt("run wealth --ticks 20 --record r.takt");
    std::string bytes = read("r.takt");
    write("cut.takt", bytes.substr(0, bytes.size() - 30));
    bytes[bytes.size() - 40] ^= 1;
    write("r.takt", bytes);
    const Result result = takt("report r.takt -o r.html");
    CHECK(result.status == 2);
    CHECK_CONTAINS(result.err, "it is whole up to tick 20");
    CHECK_CONTAINS(read("r.html"), "it is whole up to tick 20");
    CHECK(takt("report cut.takt -o r.html").status == 0);
}

}  // namespace
}  // namespace test
