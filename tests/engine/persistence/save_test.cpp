#include "support/town.hpp"

#include <boost/container/flat_map.hpp>

#include <unistd.h>

#include <cmath>
#include <filesystem>

namespace test {
namespace {

using namespace std::chrono_literals;
using takt::Archive;

TEST_CASE("saving and loading before every tick gives the hashes and receipts of a straight run") {
    Simulation straight = town();
    std::string bytes = straight.save();
    for (int tick = 0; tick != 40; ++tick) {
        Simulation edited{town_rules(), quiet()};
        edited.load(Archive::from_bytes(bytes));
        meddle(straight);
        meddle(edited);
        Simulation queued{town_rules(), quiet()};
        queued.load(Archive::from_bytes(edited.save()));
        REQUIRE(queued.save() == straight.save());
        const auto elapsed = 1ms * (tick * 7 % 23);
        REQUIRE(queued.tick(elapsed).receipts.at(0).result ==
                straight.tick(elapsed).receipts.at(0).result);
        REQUIRE(queued.hash() == straight.hash());
        bytes = queued.save();
    }
    CHECK(straight.world().resource<Ping>().number > 100);
}

TEST_CASE("a save shows all its state without its model") {
    Simulation sim = town();
    run_town(sim, 4);
    sim.submit(Gift{{0, 0}, 77});
    const Archive save = Archive::from_bytes(sim.save());
    CHECK(save.world().hash() == sim.hash());
    CHECK(json_of(save.world()) == json_of(sim.world()));
    std::ostringstream out;
    save.write_json(out);
    for (const char* part :
         {R"("kind":"save","format":1)", R"("disabled":["wander"])", R"("accumulator_ns":2000000)",
          R"("action":"Gift","fields":{"to":"#0","coins":77})",
          R"(unseen Ping for \"count gifts\")", R"("Mood":{"calm":-1,"cross":5})",
          R"("Purse":{"coins":"i64"})"}) {
        CHECK_CONTAINS(out.str(), part);
    }
}

struct Extremes {
    std::int8_t tiny;
    std::int64_t wide;
    std::uint64_t unsigned_wide;
    takt::Decimal<0> huge;
    takt::Fixed fixed;
    float zero;
    bool flag;
    std::string text;
    std::vector<std::monostate> nothings;
    boost::container::flat_map<Entity, std::optional<std::int16_t>> map;
};
TAKT_DESCRIBE(Extremes, tiny, wide, unsigned_wide, huge, fixed, zero, flag, text, nothings, map)

TEST_CASE("the ends of every range come back bit for bit, across blocks") {
    Schedule schedule;
    schedule.register_types<Extremes>();
    Simulation sim{schedule};
    const auto huge = takt::Decimal<0>::parse(std::string(38, '9'));
    std::string noise(3'000'000, '\0');
    for (std::size_t i = 0; i < noise.size(); i += 97) {
        noise[i] = static_cast<char>(i * i >> 5U);
    }
    const std::array rows{
        Extremes{INT8_MIN, INT64_MIN, 0, -huge, -2, -0.0F, false, {}, {}, {{Entity{}, {}}}},
        Extremes{INT8_MAX,
                 INT64_MAX,
                 UINT64_MAX,
                 huge,
                 2,
                 NAN,
                 true,
                 noise,
                 {{}, {}},
                 {{{1, 2}, INT16_MIN}, {{3, 4}, 5}}}};
    const std::array entities{sim.spawn(rows[0]), sim.spawn(rows[1])};
    Simulation loaded{schedule};
    loaded.load(Archive::from_bytes(sim.save()));
    for (const std::size_t i : {0U, 1U}) {
        CHECK((takt::ValueView::of(loaded.world().get<Extremes>(entities[i])) ==
               takt::ValueView::of(rows[i])));
    }
}

TEST_CASE("a type that no rule names is refused, unless the schedule, world or set-up has it") {
    takt::Model model{"shop", ""};
    model.setup([](Simulation& sim) { sim.spawn(Point{1, 2}); });
    Simulation source = model.start();
    const Archive save = Archive::from_bytes(source.save(), "old.takt");
    Simulation bare{Schedule{}};
    const Entity ann = bare.spawn(Purse{5});
    CHECK_ERROR(bare.load(save),
                "old.takt holds Point, which the schedule does not know: name it with "
                "register_types<Point>()");
    CHECK(bare.world().get<Purse>(ann).coins == 5);
    CHECK(model.resume(save).world().count<Point>() == 1);
    source.load(save);
    CHECK(source.world().count<Point>() == 1);
    CHECK_ERROR(takt::Model("farm", "").resume(save), R"(is of model "shop", not "farm")");
}

TEST_CASE("a save replaces its file whole, and keeps its permissions") {
    namespace fs = std::filesystem;
    const fs::path folder = fs::temp_directory_path() / ("takt-save-" + std::to_string(::getpid()));
    fs::create_directory(folder);
    const std::string path = folder / "town.takt";
    Simulation sim = town();
    sim.save(path);
    fs::permissions(path, fs::perms::owner_read | fs::perms::owner_write);
    const Archive old = Archive::open(path);
    run_town(sim, 2);
    sim.save(path);
    CHECK(old.world().tick() == 0);
    CHECK(Archive::open(path).world().hash() == sim.hash());
    CHECK(fs::status(path).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
    CHECK(std::distance(fs::directory_iterator{folder}, {}) == 1);
    CHECK_ERROR(sim.save(folder / "no" / "folder"), "cannot write: No such file");
    CHECK_ERROR(sim.save(folder), "Is a directory");
    fs::remove_all(folder);
}

}  // namespace
}  // namespace test
