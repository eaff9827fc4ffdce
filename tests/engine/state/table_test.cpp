#include "support/toys.hpp"

#include <map>

namespace test {
namespace {

struct Orders : takt::Table<Orders, Point, Link> {};
TAKT_DESCRIBE(Orders)

using Rows = std::vector<std::pair<std::string, std::int64_t>>;

template <class Iterator>
Rows listed(Iterator first, Iterator last) {
    Rows rows;
    for (; first != last; ++first) {
        const auto& [key, value] = *first;
        rows.emplace_back(key, value);
    }
    return rows;
}

TEST_CASE("a table behaves as std::map does, and so does every snapshot of it") {
    Bench bench;
    takt::Rng rng{4};
    std::map<std::string, std::int64_t> plain;
    std::vector<std::pair<takt::World, std::map<std::string, std::int64_t>>> history;
    for (int i = 0; i != 4000; ++i) {
        const std::string key = std::to_string(rng.uniform(0, 300));
        const bool removes = rng.chance(0.5);
        bench.edit([&](UpdateSet& set) {
            if (plain.emplace(key, i).second) {
                set.insert(Stock::row(key), i);
            } else if (removes) {
                plain.erase(key);
                set.remove(Stock::row(key));
            } else {
                plain[key] += 5;
                set.add(Stock::row(key), 5);
            }
        });
        if (i % 97 == 0) {
            history.emplace_back(bench.world(), plain);
            CHECK(bench.sim.hash() != 0);
        }
    }
    for (const auto& [world, expected] : history) {
        const auto table = world.table<Stock>();
        REQUIRE(table.size() == expected.size());
        REQUIRE(listed(table.begin(), table.end()) == listed(expected.begin(), expected.end()));
        REQUIRE(listed(table.rbegin(), table.rend()) == listed(expected.rbegin(), expected.rend()));
        REQUIRE(listed(table.upper_bound("20"), table.end()) ==
                listed(expected.upper_bound("20"), expected.end()));
        const auto range = table.range("15", "250");
        REQUIRE(listed(range.begin(), range.end()) ==
                listed(expected.lower_bound("15"), expected.lower_bound("250")));
        REQUIRE((table.try_get("7") != nullptr) == expected.contains("7"));

        Bench rebuilt;
        for (const auto& row : expected) {
            rebuilt.edit([&](UpdateSet& set) { set.insert(Stock::row(row.first), row.second); });
        }
        REQUIRE(rebuilt.sim.hash() == world.hash());
    }
}

TEST_CASE("keys are ordered by their fields, with signs") {
    Bench bench;
    bench.edit([](UpdateSet& set) {
        for (const Point key : {Point{1, -5}, Point{-1, 300}, Point{1, 2}, Point{-1, 7}}) {
            set.insert(Orders::row(key), {set.spawn()});
        }
    });
    std::vector<Point> keys;
    for (const auto& [key, order] : bench.world().table<Orders>()) {
        keys.push_back(key);
    }
    CHECK(keys == std::vector<Point>{{-1, 7}, {-1, 300}, {1, -5}, {1, 2}});
    CHECK(bench.world().table<Orders>().back().value.to == Entity{2, 0});
}

TEST_CASE("an empty table and a backwards range have no rows") {
    Bench bench;
    const auto never_written = bench.world().table<Stock>();
    CHECK(never_written.begin() == never_written.end());
    CHECK(never_written.try_get("a") == nullptr);
    CHECK_ERROR(never_written.front(), "no row at the end");
    bench.edit([](UpdateSet& set) { set.insert(Stock::row("m"), 1); });
    const auto backwards = bench.world().table<Stock>().range("z", "a");
    CHECK(backwards.begin() == backwards.end());
}

enum class Shade : std::int8_t { dark = -1, light = 1 };
TAKT_DESCRIBE_ENUM(Shade, dark, light)

struct Mixed {
    Entity owner;
    Shade shade = Shade::dark;
    std::string text;
    takt::Decimal<2> price;
    takt::Fixed size;
    std::uint64_t count = 0;
};
TAKT_DESCRIBE(Mixed, shade, owner, text, price, size, count)

struct InWords : takt::Table<InWords, Mixed, int> {};
struct InRows : takt::Table<InRows, std::optional<Mixed>, int> {};
TAKT_DESCRIBE(InWords)
TAKT_DESCRIBE(InRows)

TEST_CASE("a key sorts as its description says, whether or not it is kept as words") {
    Bench bench;
    takt::Rng rng{takt::Seed{8}};
    for (int i = 0; i != 400; ++i) {
        const Mixed key{{rng.uniform(0U, 1U), rng.uniform(0U, 1U)},
                        rng.chance(0.5) ? Shade::dark : Shade::light,
                        std::array{"", "a", "\xC3\xA9"}[rng.uniform(0U, 2U)],
                        rng.uniform(-1, 1),
                        rng.uniform(-1, 0),
                        rng.next()};
        bench.edit([&](UpdateSet& set) {
            set.insert(InWords::row(key), i);
            set.insert(InRows::row(key), i);
        });
        CHECK(*bench.world().try_get(InWords::row(key)) == i);
    }
    const auto in_rows = bench.world().table<InRows>();
    auto other = in_rows.begin();
    for (const auto& row : bench.world().table<InWords>()) {
        CHECK(row.value == (*other++).value);
    }
    CHECK(bench.world().try_get(InWords::row({})) == nullptr);
}

}  // namespace
}  // namespace test
