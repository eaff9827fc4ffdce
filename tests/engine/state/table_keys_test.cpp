// Trees of several levels, for each sort of key, beside std::map.

#include "support/toys.hpp"

#include <map>

namespace test {
namespace {

/// More words than a tree keeps of a key.
using Wide = std::array<std::int16_t, 8>;

struct Tagged {
    std::string tag;
    std::int64_t number = 0;
    friend auto operator<=>(const Tagged&, const Tagged&) = default;
};
TAKT_DESCRIBE(Tagged, tag, number)

struct ByNumber : takt::Table<ByNumber, std::int64_t, std::int64_t> {};
struct ByFloat : takt::Table<ByFloat, float, std::int64_t> {};
struct ByPrice : takt::Table<ByPrice, takt::Decimal<8>, std::int64_t> {};
struct ByTag : takt::Table<ByTag, Tagged, std::int64_t> {};
struct ByWide : takt::Table<ByWide, Wide, std::int64_t> {};
struct ByList : takt::Table<ByList, std::vector<std::int8_t>, std::int64_t> {};
TAKT_DESCRIBE(ByNumber)
TAKT_DESCRIBE(ByFloat)
TAKT_DESCRIBE(ByPrice)
TAKT_DESCRIBE(ByTag)
TAKT_DESCRIBE(ByWide)
TAKT_DESCRIBE(ByList)

template <class Table>
using MapOf = std::map<typename Table::Key, std::int64_t>;

template <class Table>
bool has_rows(const takt::World& world, const MapOf<Table>& expected) {
    const auto same = [](const auto& row, const auto& other) {
        return row.key == other.first && row.value == other.second;
    };
    const auto table = world.table<Table>();
    return table.size() == expected.size() &&
           std::equal(table.begin(), table.end(), expected.begin(), expected.end(), same) &&
           std::equal(table.rbegin(), table.rend(), expected.rbegin(), expected.rend(), same);
}

template <class Table>
bool finds_as(const takt::World& world, const MapOf<Table>& expected,
              const typename Table::Key& key) {
    const auto table = world.table<Table>();
    const auto same = [&](auto found, auto other) {
        return other == expected.end() ? found == table.end() : (*found).key == other->first;
    };
    return (table.try_get(key) != nullptr) == expected.contains(key) &&
           same(table.lower_bound(key), expected.lower_bound(key)) &&
           same(table.upper_bound(key), expected.upper_bound(key));
}

/// Fills a table and empties it again. One set in four is rejected, and every world is kept.
template <class Table, class KeyOf>
void check_beside_map(KeyOf key_of) {
    constexpr int most = 3000;
    Bench bench;
    takt::Rng rng{takt::Seed{5}};
    MapOf<Table> plain;
    std::vector<std::pair<takt::World, MapOf<Table>>> history;
    for (int round = 0; round < 12 || !plain.empty(); ++round) {
        MapOf<Table> after = plain;
        const bool rejects = round % 4 == 2;
        const takt::EditReport report = bench.sim.edit([&](UpdateSet& set) {
            for (int i = 0; i != 400; ++i) {
                const auto key =
                    key_of(round < 3 ? round * 400 + i - most : rng.uniform(-most, most));
                const auto found = after.lower_bound(key);
                if (round < 12 && after.emplace(key, i).second) {
                    set.insert(Table::row(key), i);
                } else if (found != after.end() && i % 5 == 0) {
                    found->second += 3;
                    set.add(Table::row(found->first), 3);
                } else if (!after.empty()) {
                    const auto gone = found == after.end() ? after.begin() : found;
                    set.remove(Table::row(gone->first));
                    after.erase(gone);
                }
            }
            if (rejects) {
                set.destroy(Entity{});
            }
        });
        REQUIRE(report.accepted == !rejects);
        plain = rejects ? plain : after;
        if (round % 2 == 0) {
            history.emplace_back(bench.world(), plain);
        }
    }
    CHECK(bench.sim.hash() == Bench{}.sim.hash());
    for (const auto& [world, expected] : history) {
        REQUIRE(has_rows<Table>(world, expected));
        for (int i = 0; i != 60; ++i) {
            REQUIRE(finds_as<Table>(world, expected, key_of(rng.uniform(-most - 9, most + 9))));
        }
    }
    CHECK(history.at(5).second.size() > 32 * 32);
}

TEST_CASE("a deep table orders numbers of each kind") {
    check_beside_map<ByNumber>([](int n) { return n * std::int64_t{3'000'000'000'000'000}; });
    check_beside_map<ByFloat>([](int n) { return static_cast<float>(n) / 8; });
    check_beside_map<ByPrice>([](int n) { return takt::Decimal<8>{n} * 1'000'000'007; });
}

TEST_CASE("a deep table orders strings that differ late, in length alone, or in a zero byte") {
    check_beside_map<ByTag>([](int n) {
        const auto seed = static_cast<std::size_t>(std::int64_t{n} + 4000);
        std::string tag(seed % 20, seed % 3 == 0 ? '\0' : '\xE9');
        return Tagged{tag + (seed % 7 < 3 ? "" : std::to_string(seed % 11)), -n};
    });
}

TEST_CASE("a deep table orders keys that are too long or too loose for its nodes") {
    check_beside_map<ByWide>([](int n) {
        return Wide{static_cast<std::int16_t>(n % 3), 0, 0, 0, 0, 0, 0,
                    static_cast<std::int16_t>(n)};
    });
    check_beside_map<ByList>([](int n) {
        std::vector<std::int8_t> digits;
        for (; n != 0; n /= 10) {
            digits.push_back(static_cast<std::int8_t>(n % 10));
        }
        return digits;
    });
}

}  // namespace
}  // namespace test
