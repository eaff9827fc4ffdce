#include "frontends/cli/workspace.hpp"

namespace test {
namespace {

std::string report_of(const std::string& files) {
    const Result result = Workspace::takt("report " + files + " -o r.html");
    return result.status == 0 ? Workspace::read("r.html") : result.err;
}

// With 2 degrees of freedom, t is 4.302653, and 1, 2, 6 have a standard error of sqrt(7/3).
const char* const mean_of_1_2_6 = "</td><td>3.0\u00A0\u00B1\u00A06.6</td>";

TEST_CASE_METHOD(Workspace, "a sweep's report has each point's mean and its 95% interval") {
    write("a.csv",
          "seed,rate,hash,gain,error\n0,1,a,1,\n1,1,b,2,\n2,1,c,6,\n3,1,,,<b>broke\n0,2.5,d,7,\n");
    const std::string page = report_of("a.csv");
    CHECK_CONTAINS(page, mean_of_1_2_6);
    CHECK_CONTAINS(page, "<td>2.5</td><td>1</td><td>7</td>");
    CHECK_CONTAINS(page, "Runs that failed, and are left out: 1");
    CHECK_CONTAINS(page, "&#60;b&#62;broke");

    write("b.csv", "Results\r\nSeed;rate;hash;gain\r\n0;1,5;a;1,0\r\n1;1,5;b;2\r\n");
    write("c.csv", "Seed;rate;hash;gain\n1;1,5;b;2\n2;1,5;c;6\n");
    CHECK_CONTAINS(report_of("b.csv c.csv"), mean_of_1_2_6);
}

TEST_CASE_METHOD(Workspace, "a sweep's report adds up its rejections, and shows the schedule") {
    takt(
        "sweep schelling --set agents=90 --set width=10 --set height=10 --set like=30 --seeds 2 "
        "--ticks 2 --out s.csv");
    std::int64_t rejected = 0;
    for (const char* seed : {"0", "1"}) {
        rejected +=
            parsed(
                takt("run schelling --set agents=90 --set width=10 --set height=10 --set like=30 "
                     "--ticks 2 --json --seed " +
                     std::string{seed}))
                .at("rejected")
                .as_int64();
    }
    const std::string page = report_of("s.csv");
    CHECK_CONTAINS(page, "<td>the cell is taken</td><td>" + std::to_string(rejected) + "</td>");
    CHECK_CONTAINS(page, "<td>update</td><td>relocate</td>");
    const std::string whole = read("s.csv");
    for (const std::size_t lost : {4U, 22U, 40U, 70U}) {
        write("s.csv", whole.substr(0, whole.size() - lost));
        CHECK_CONTAINS(report_of("s.csv"), "cut off, and left out: 1");
    }
}

TEST_CASE_METHOD(Workspace, "a replay's report has its metrics, shocks, rejections and keyframes") {
    bank("from,to,amount\nann,bob,5\nann,cat,0\nann,dan,1\n", "--at 3:opening=7 --record b.takt");
    const std::string page = report_of("b.takt");
    CHECK_CONTAINS(page, ">3007</dd>");
    CHECK_CONTAINS(page, "<td>3</td><td>opening</td><td>1000</td><td>7</td>");
    CHECK_CONTAINS(page, "<td>amount must be positive</td><td>1</td><td>33.3%</td>");
    CHECK_CONTAINS(page, "<td>#0</td><td>ann</td><td>994</td>");
    CHECK_CONTAINS(page, "<h3>Tick 0</h3>");

    write("cut.takt", read("b.takt").substr(0, read("b.takt").size() - 30));
    CHECK_CONTAINS(report_of("cut.takt"), "class='warning'>cut.takt");
    CHECK_CONTAINS(report_of(TAKT_SOURCE "/conformance/format1/full.takt"),
                   "This program lacks the model");
}

TEST_CASE_METHOD(Workspace, "a report refuses what it cannot plot, and says why") {
    takt("run bank --save s.takt --record r.takt --metrics m.csv");
    CHECK_CONTAINS(report_of("s.takt"), "is a save");
    write("p.csv", "from,to\na,b\n");
    CHECK_CONTAINS(report_of("p.csv"), "is neither a replay, a sweep nor a file of metrics");
    CHECK_CONTAINS(report_of("m.csv p.csv"), R"(p.csv: it has no column "tick")");
    write("p.csv", "tick,id,coins\n1,#0,5\n1,#1,6\n");
    CHECK_CONTAINS(report_of("p.csv"), "p.csv:3: tick 1 has two rows");
    CHECK_CONTAINS(report_of("r.takt m.csv"), "give each replay its own");
    CHECK_CONTAINS(takt("report r.takt -o r.takt").err, "name the same file");
    write("a.csv", "seed,hash,gain\n0,a,1\n1,b,1O\n");
    CHECK_CONTAINS(report_of("a.csv"), R"(a.csv:3: column "gain" holds both numbers and text)");
    write("a.csv", "seed,hash,gain\n0,a,#DIV/0!\n1,b,1\n");
    CHECK_CONTAINS(report_of("a.csv"), R"(such as "#DIV/0!")");
    write("a.csv", "seed,hash,gain\n0,a,1\n0,b,2\n");
    CHECK_CONTAINS(report_of("a.csv"), "a.csv:3: an earlier row has this seed");
    write("a.csv", "seed,hash,gain\n");
    CHECK_CONTAINS(report_of("a.csv"), "no runs to report");
    CHECK_FALSE(std::filesystem::exists("r.html"));
}

TEST_CASE_METHOD(Workspace, "a report says what it leaves out") {
    write("a.csv", "seed,hash,price\n0,a,5 EUR\n");
    CHECK_CONTAINS(report_of("a.csv"), "Not plotted, for want of numbers: price");
    for (const std::string shard : {"0", "1", "2"}) {
        takt("sweep wealth --vary agents=5,6 --seeds 6 --ticks 1 --shard " + shard + "/3 --out " +
             shard + ".csv");
    }
    CHECK_CONTAINS(report_of("0.csv 2.csv"),
                   "Runs that are missing: at least 4. These settings and seeds make 12 runs");
    CHECK_FALSE(contains(report_of("0.csv 2.csv 1.csv"), "that are missing"));
    std::string shocks;
    for (int tick = 1; tick <= 1002; ++tick) {
        shocks += " --at " + std::to_string(tick) + ":opening=" + std::to_string(2000 + tick);
    }
    takt("run bank --ticks 1002 --record r.takt" + shocks);
    CHECK_CONTAINS(report_of("r.takt"), "1002. The last 2 are left out");
}

TEST_CASE_METHOD(Workspace,
                 "a file of metrics has a row for each change, or the range of several") {
    write("m.csv", "Tick;price\r\n0;1,5\r\n1;1,5\r\n2;\r\n3;2\r\n");
    CHECK_CONTAINS(
        report_of("m.csv"),
        "<td>0</td><td>1.5</td></tr>\n<tr><td>2</td><td></td></tr>\n<tr><td>3</td><td>2</td>");
    std::string flips = "tick,flip\n";
    for (int tick = 0; tick != 5000; ++tick) {
        flips += std::to_string(tick) + ',' + std::to_string(tick % 2) + '\n';
    }
    write("m.csv", flips);
    CHECK_CONTAINS(report_of("m.csv"), "<td>4998 to 4999</td><td>0 to 1</td>");
    write("m.csv", "run,seed,tax,tick,gain\na,0,5,1,10\nb,1,5,1,20\nc,0,6,1,7\n");
    CHECK_CONTAINS(report_of("m.csv"),
                   "<th>gain, tax = 5</th><th>gain, tax = "
                   "6</th></tr></thead>\n<tr><td>1</td><td>15</td><td>7</td>");
}

}  // namespace
}  // namespace test
