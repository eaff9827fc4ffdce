// Files are decoded ahead in batches, and nothing may show it.

#include "frontends/cli/workspace.hpp"

#include <map>
#include <sstream>

namespace test {
namespace {

/// Row `i`, on line `i + 2`, is for tick `1 + i / 100` and pays a new account.
std::string payments_with(std::size_t rows, std::size_t odd_row, const std::string& odd_text) {
    std::string file = "tick,from,to,amount\n";
    for (std::size_t i = 0; i != rows; ++i) {
        file += std::to_string(1 + i / 100) + ',' +
                (i == odd_row ? odd_text : "ann,p" + std::to_string(i) + ",0.01") + '\n';
    }
    return file;
}

TEST_CASE_METHOD(Workspace, "a bad row is reported with its own line, wherever batches end") {
    const std::string threads = GENERATE("--threads 1", "--threads 2");
    const std::size_t row = GENERATE(0U, 1023U, 1024U, 2047U, 2999U);
    const std::string place = "in.csv:" + std::to_string(row + 2) + ": column ";
    CHECK_CONTAINS(bank(payments_with(3000, row, "a,b,x"), threads).err,
                   place + R"("amount": "x" is not a number)");
    CHECK_CONTAINS(bank(payments_with(3000, row, "a,b,1,2"), threads).err, place + "5: \"2\" lies");
    // The name stands before the amount, though it is looked at later.
    CHECK_CONTAINS(bank(payments_with(3000, row, "a,\x01,x"), threads).err,
                   place + R"("to": the name)");
}

TEST_CASE_METHOD(Workspace, "rows after the end of a run open no account, and are not judged") {
    const std::string threads = GENERATE(" --threads 1", " --threads 2");
    const Result result = bank(payments_with(30'000, 1100, "a,b,x"), "--ticks 11 --json" + threads);
    CHECK(parsed(result).at("metrics").at("accounts") == 1101);
    CHECK_CONTAINS(result.err, "line 1102 and those after it were not run");
    // A long file is left unread.
    CHECK(parsed(bank(payments_with(30'000, SIZE_MAX, ""), "--ticks 2 --json" + threads))
              .at("accepted") == 200);
}

TEST_CASE_METHOD(Workspace, "a resumed run does not judge the rows of ticks that have run") {
    REQUIRE(bank(payments_with(1500, SIZE_MAX, ""), "--save s.takt").status == 0);
    const Result resumed = bank(payments_with(3000, 1200, "a,b,x"), "--resume s.takt --json");
    CHECK(parsed(resumed).at("hash") ==
          parsed(bank(payments_with(3000, SIZE_MAX, ""), "--json")).at("hash"));
}

TEST_CASE_METHOD(Workspace, "the cells before a quoted line end survive the lines after it") {
    std::string file = "from,to,memo,amount\n";
    for (int i = 0; i != 40; ++i) {
        file += "ann,\"b\"\"b\",\"" + std::string(9000, 'x') + "\n\"\"\n" + std::string(9000, 'y') +
                "\",1\n";
    }
    CHECK(parsed(bank(file, "--json")).at("metrics").at("accounts") == 2);
    CHECK(balances(file).starts_with("ann=9960 "));
}

struct Guest {
    std::int32_t visits = 0;
};
TAKT_DESCRIBE(Guest, visits)

struct Visit {
    Entity guest;
    bool leaves = false;
    std::optional<Entity> host;
    std::vector<Entity> party;
};
TAKT_DESCRIBE(Visit, guest, leaves, host, party)

struct Rooms : takt::Table<Rooms, std::int32_t, Entity> {};
TAKT_DESCRIBE(Rooms)

/// A new name is a guest whose visits start at the number of rooms taken. Each who is named in a
/// visit has one more.
takt::Model inn() {
    takt::Model model{"inn", "A test."};
    model.schedule().register_types<Rooms>();
    model.schedule().translate("visit", [](UpdateSet& set, const Visit& visit) {
        for (const Entity each : visit.party) {
            set.add(each, &Guest::visits, 1);
        }
        if (visit.host) {
            set.add(*visit.host, &Guest::visits, 1);
        }
        visit.leaves ? set.destroy(visit.guest) : set.add(visit.guest, &Guest::visits, 1);
    });
    model.on_new_name([](takt::Simulation& sim, std::string_view name) {
        sim.spawn(name, Guest{static_cast<std::int32_t>(sim.world().table<Rooms>().size())});
    });
    model.metric("guests", [](const takt::World& world) {
        std::string text;
        world.each([&](Entity entity, const Guest& guest) {
            text += std::string{world.name_of(entity)} + '=' + std::to_string(guest.visits) + ' ';
        });
        return text;
    });
    return model;
}

/// The guests at the end, or else the error.
std::string guests_after(const std::string& file, std::vector<std::string> words) {
    Workspace::write("inn.csv", file);
    words.insert(words.begin(), {"takt", "run", "inn", "--json"});
    std::ostringstream out;
    std::ostringstream err;
    if (takt::run_command_line(words, {inn()}, out, err) != 0) {
        return err.str();
    }
    const boost::json::value summary = boost::json::parse(out.str());
    CHECK(summary.at("rejected") == 0);
    return std::string{summary.at("metrics").at("guests").as_string()};
}

TEST_CASE_METHOD(Workspace, "names are spawned in the order of their fields, however they nest") {
    CHECK(guests_after("party,host,guest,leaves\n"
                       R"("[""c"",""d""]",b,a,no)"
                       "\n"
                       R"("[""a"",""e""]",,f,no)",
                       {"--inputs", "inn.csv"}) == "a=2 b=1 c=1 d=1 f=1 e=1 ");
}

TEST_CASE_METHOD(Workspace, "the name of an entity that has died stands for a new one") {
    CHECK(guests_after("guest,leaves,party\nann,no,[]\nann,yes,[]\nbob,no,[]\nann,no,[]\n",
                       {"--inputs", "inn.csv"}) == "bob=1 ann=1 ");
}

TEST_CASE_METHOD(Workspace,
                 "a name keeps its entity while many more than the world holds pass by") {
    std::string file = "tick,guest,leaves,host,party\n";
    for (int i = 0; i != 70'000; ++i) {
        file += std::to_string(1 + i / 100) + ",g" + std::to_string(i) + ",yes,ann,[]\n";
    }
    CHECK(guests_after(file, {"--inputs", "inn.csv"}) == "ann=70000 ");
}

TEST_CASE_METHOD(Workspace, "each row of a table is in the world before the next names anyone") {
    CHECK(guests_after("key,value\n1,a\n2,a\n3,a\n4,b\n5,a\n6,c\n",
                       {"--init", "Rooms=inn.csv", "--ticks", "0"}) == "a=0 b=3 c=5 ");
}

TEST_CASE_METHOD(Workspace, "a long table loads whole, or is refused for its first bad row") {
    const auto load = [](const std::map<int, std::string>& odd_rows) {
        std::string file = "key,value\n";
        for (int i = 0; i != 3000; ++i) {
            file += odd_rows.contains(i) ? odd_rows.at(i) : 'k' + std::to_string(i) + ",7";
            file += '\n';
        }
        write("t.csv", file);
        return takt("run herd --init Stock=t.csv --ticks 1 --panel Stock=p.csv");
    };
    REQUIRE(load({}).status == 0);
    CHECK(std::ranges::count(read("p.csv"), '\n') == 3001);
    CHECK_CONTAINS(load({{1500, "k1499,7"}, {1501, "z,x"}}).err,
                   R"(t.csv:1502: Stock["k1499"] already exists)");
    CHECK_CONTAINS(load({{1500, "z,x"}, {1501, "k3,7"}}).err, R"(t.csv:1502: column "value")");
}

}  // namespace
}  // namespace test
