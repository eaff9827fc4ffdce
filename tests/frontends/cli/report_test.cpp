#include "frontends/cli/workspace.hpp"

namespace test {
namespace {

std::string report_of(const std::string& files) {
    const Result result = Workspace::takt("report " + files + " -o r.html");
    return result.status == 0 ? Workspace::read("r.html") : result.err;
}

// With 2 degrees of freedom, t is 4.302653, and 1, 2, 6 have a standard error of sqrt(7/3).
const char* const mean_of_1_2_6 = "<td>3</td><td>3 \u00B1 6.57241</td>";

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
    CHECK_CONTAINS(page, "<dt>total at tick 3</dt><dd>3007</dd>");
    CHECK_CONTAINS(page, "<td>3</td><td>opening</td><td>1000</td><td>7</td>");
    CHECK_CONTAINS(page, "<td>amount must be positive</td><td>1</td><td>100.0%</td>");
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
    CHECK_CONTAINS(report_of("m.csv"), "is neither a replay nor a sweep");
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

TEST_CASE_METHOD(Workspace, "a plot copes with numbers that are flat, vast, tiny or missing") {
    write("a.csv",
          "seed,x,hash,flat,vast,tiny,gaps\n0,1,a,5,1e308,1e-320,NaN\n0,2,b,5,-1e299,0,1\n0,3,c,5,"
          "1e299,0,\n");
    const std::string page = report_of("a.csv");
    CHECK(!(contains(page, "nan") || contains(page, "inf")));
    write("a.csv", "seed,hash,price\n0,a,5 EUR\n");
    CHECK_CONTAINS(report_of("a.csv"), "Not plotted, for want of numbers: price");
    for (const std::string name : {"flat", "vast", "tiny", "gaps"}) {
        CHECK_CONTAINS(page, "<figcaption>" + name);
    }
}

}  // namespace
}  // namespace test
