// --init, --at, --panel and --every.

#include "frontends/cli/workspace.hpp"

namespace test {
namespace {

TEST_CASE_METHOD(Workspace,
                 "a population replaces the model's own, and its names resolve in any order") {
    write("beasts.csv",
          "The herd, weight in "
          "kg\nName;Mother;home.x;Weight\ncalf;cow;1;40,5\ncow;;2;1.200\n;calf;3;1\n");
    write("stock.jsonl", R"({"key":"hay","value":7})");
    const Result result =
        takt("run herd --init Beast=beasts.csv --init Stock=stock.jsonl --ticks 0 --dump d.json");
    CHECK(result.err.empty());
    for (const auto& [entity, row] :
         {std::pair{R"("#0","name":"calf")", R"("#1","home":{"x":1,"y":0},"weight":40.5})"},
          {R"("#1","name":"cow")", R"(null,"home":{"x":2,"y":0},"weight":1200})"},
          {R"("#2")", R"("#0","home":{"x":3,"y":0},"weight":1})"}}) {
        CHECK_CONTAINS(read("d.json"),
                       entity + std::string{R"(,"components":{"Beast":{"mother":)"} + row);
    }
    CHECK_CONTAINS(read("d.json"), R"(["hay",7])");
}

TEST_CASE_METHOD(Workspace,
                 "a population goes through the owners of its rows, and files join by name") {
    write("accounts.csv", "name,balance,credit\nann,12.5,0\nbob,-3,10\n");
    write("shares.csv", "to,amount,asset\nbob,5,shares\n");
    REQUIRE(takt("run exchange --init Account=accounts.csv --init Issue=shares.csv --ticks 1 "
                 "--panel Account=a.csv --panel Supply=s.csv")
                .status == 0);
    CHECK(read("a.csv") ==
          "tick,id,name,balance,held,credit\n1,#1,ann,12.5,0,0\n1,#2,bob,-3,0,10\n");
    CHECK(read("s.csv") == "tick,asset,name,issued,retired\n1,,opening,12.5,3\n1,shares,,5,0\n");

    write("town.csv", "name,x,y,group\nann,0,0,1\nbob,1,0,1\ncat,50,50,0\n");
    const std::string load =
        "run schelling --init Cell=town.csv --init Resident=town.csv --ticks 0 --json";
    CHECK(parsed(takt(load)).at("metrics").at("similarity") == 100);
    write("town.csv", "name,x,y,group\nann,0,0,1\nbob,0,0,1\n");
    CHECK_CONTAINS(takt(load).err, "town.csv:3: the cell is taken");
}

TEST_CASE_METHOD(Workspace, "a bad population is refused with its place, and no file is written") {
    const auto refusal = [](std::string_view bytes,
                            const std::string& arguments = "wealth --init Purse=p.csv") {
        write("p.csv", bytes);
        const Result result = takt("run " + arguments + " --metrics m.csv");
        CHECK((result.status == 2 && !std::filesystem::exists("m.csv")));
        return result.err;
    };
    CHECK_CONTAINS(refusal("name,coins\na,1\nb,lots\n"),
                   R"(p.csv:3: column "coins": "lots" is not a number)");
    CHECK_CONTAINS(refusal("name,coins\na,1\na,2\n"), R"(p.csv:3: the name "a" is on line 2 too)");
    CHECK_CONTAINS(refusal("name,coinz\na,1\n"), R"(no column "coins": the nearest is "coinz")");
    CHECK_CONTAINS(refusal("name,coins\na,-1\n"), "p.csv:2: no debt");
    CHECK_CONTAINS(refusal("coins\n2e9\n"), "at most 1,000,000,000 coins");
    CHECK_CONTAINS(refusal("name,coins\n"), "holds no rows");
    CHECK_CONTAINS(refusal("name,mother\na,bb\n", "herd --init Beast=p.csv"),
                   R"(no entity is named "bb")");
    CHECK_CONTAINS(refusal("", "wealth --init Pures=p.csv"),
                   R"(no type "Pures": the nearest is "Purse")");
    CHECK_CONTAINS(refusal("agents\n1\n", "wealth --init Society=p.csv"), "is a resource");
    CHECK_CONTAINS(refusal("coins\n1\n", "wealth --init Purse=p.csv --dump p.csv"),
                   "name the same file");
    write("p.csv", "name,wieght,home.x\na,5,1\n");
    CHECK_CONTAINS(takt("run herd --init Beast=p.csv --ticks 0").err, "these are ignored: wieght");
    write("p.csv", "name,coins\na,5\nTotal,5\n");
    CHECK_CONTAINS(takt("run wealth --init Purse=p.csv --ticks 0").err,
                   "if this row sums the others");
}

TEST_CASE_METHOD(Workspace, "a shocked run is its baseline until the shock, and replays") {
    const std::string run =
        "run schelling --set agents=300 --set width=20 --set height=20 --ticks 6 ";
    takt(run + "--record base.takt");
    const Result shocked =
        takt(run + "--at 4:like=12 --at 4:radius=3 --record shock.takt --panel Town=t.csv");
    CHECK(shocked.err.empty());
    CHECK(parsed(takt("diff base.takt shock.takt --json")).at("tick") == 4);
    CHECK(takt("verify shock.takt").status == 0);
    CHECK_CONTAINS(read("t.csv"), "3,,,300,20,20,false,2,8\n4,,,300,20,20,false,3,12\n");

    takt("run schelling --set agents=300 --set width=20 --set height=20 --ticks 2 --save two.takt");
    CHECK(takt("run schelling --resume two.takt --ticks 4 --at 4:radius=3 --at 4:like=12 --save "
               "six.takt")
              .status == 0);
    CHECK(takt("diff six.takt shock.takt").status == 0);
}

TEST_CASE_METHOD(Workspace,
                 "a shock that is refused stops the run at once, and one with no effect is named") {
    CHECK_CONTAINS(takt("run bank --at 90:opening=-1").err,
                   R"(--at 90: parameter "opening" must be)");
    CHECK_CONTAINS(takt("run bank --at 0:opening=1").err, "--at takes a whole number from 1");
    CHECK_CONTAINS(takt("run bank --at opening=1").err, "expected --at TICK:NAME=VALUE");
    CHECK_CONTAINS(takt("run bank --at 5:openin=1").err, R"(the nearest is "opening")");
    CHECK_CONTAINS(takt("run bank --at 101:opening=1").err, "--at 101: the run ended before");
    CHECK_CONTAINS(takt("run wealth --ticks 2 --at 2:coins=1").err,
                   R"(reads "coins" only at its start)");
}

TEST_CASE_METHOD(Workspace, "a panel tells a newborn from the dead one whose index it has") {
    REQUIRE(takt("run herd --ticks 4 --every 2 --panel Beast=p.csv --metrics m.csv").status == 0);
    CHECK(read("p.csv") ==
          "tick,id,name,mother,home.x,home.y,weight\n"
          "2,#0.1,,#1,0,0,-Inf\n"
          "2,#1,'=cow,,3,4,NaN\n"
          "4,#0.2,,#1,0,0,-Inf\n"
          "4,#1,'=cow,,3,4,NaN\n");
    CHECK(read("m.csv") == "tick,seed\n2,0\n4,0\n");
    CHECK_CONTAINS(takt("run herd --panel Stock=p.csv").err, "there were no rows");
    CHECK_CONTAINS(takt("run herd --every 2").err, "--every needs --metrics or --panel");
    CHECK_CONTAINS(takt("run herd --every 0 --metrics m.csv").err, "from 1 to");
}

TEST_CASE_METHOD(Workspace,
                 "a model that ends by itself runs to its end, or to --ticks if that is sooner") {
    CHECK(parsed(takt("run market --set periods=1 --json")).at("ticks") == 2000);
    CHECK(parsed(takt("run market --ticks 5 --json")).at("ticks") == 5);
    CHECK_CONTAINS(takt("run market --set values=1,2").err, "must not rise");
}

TEST_CASE_METHOD(
    Workspace, "a second file adds to the fields of the first, and can be told its decimal mark") {
    write("a.csv", "name,home.x\nann,7\n");
    write("b.csv", "name;weight\nann;1.000\n");
    const std::string run =
        "run herd --init Beast=a.csv --init Beast=b.csv --ticks 0 --dump d.json";
    CHECK_CONTAINS(takt(run).err, "--decimal-mark");
    takt(run + " --decimal-mark comma");
    CHECK_CONTAINS(read("d.json"), R"("home":{"x":7,"y":0},"weight":1000})");
}

}  // namespace
}  // namespace test
