#include "support/catch.hpp"

#include <takt/random.hpp>

#include <cmath>
#include <map>

namespace {

using takt::Rng;

constexpr int draws = 60'000;

/// Whether a count is within four standard deviations of what its probability predicts.
bool plausible(int count, double probability) {
    return std::fabs(count - draws * probability) <=
           4 * std::sqrt(draws * probability * (1 - probability));
}

template <class Draw>
auto tally(Draw draw) {
    Rng rng{11};
    std::map<decltype(draw(rng)), int> counts;
    for (int i = 0; i != draws; ++i) {
        ++counts[draw(rng)];
    }
    return counts;
}

Rng::Counter first_block(takt::Seed key, const Rng::Counter& counter) {
    Rng rng{key, counter};
    return {rng.next(), rng.next(), rng.next(), rng.next()};
}

// The three philox4x64-10 lines of kat_vectors in Random123, by D. E. Shaw Research.
TEST_CASE("the generator gives the published known answers") {
    CHECK(first_block({0, 0}, {0, 0, 0, 0}) == Rng::Counter{0x16554d9eca36314c, 0xdb20fe9d672d0fdc,
                                                            0xd7e772cee186176b,
                                                            0x7e68b68aec7ba23b});
    CHECK(first_block({UINT64_MAX, UINT64_MAX}, {UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX}) ==
          Rng::Counter{0x87b092c3013fe90b, 0x438c3c67be8d0224, 0x9cc7d7c69cd777b6,
                       0xa09caebf594f0ba0});
    CHECK(first_block(
              {0x452821e638d01377, 0xbe5466cf34e90c6c},
              {0x243f6a8885a308d3, 0x13198a2e03707344, 0xa4093822299f31d0, 0x082efa98ec4e6c89}) ==
          Rng::Counter{0xa528f45403e61d95, 0x38c72dbd566e9788, 0xa5a1610e72fd18b5,
                       0x57bd43b5e52b7fe6});
}

TEST_CASE("a stream goes on with the next counter") {
    Rng rng{3, {7, 1, 2, 3}};
    for (int i = 0; i != 4; ++i) {
        rng.next();
    }
    CHECK(rng.next() == first_block(3, {8, 1, 2, 3})[0]);
}

TEST_CASE("whole numbers are uniform over both ends of their range") {
    const auto faces = tally([](Rng& rng) { return rng.uniform(-2, 3); });
    REQUIRE(faces.size() == 6);
    CHECK(faces.begin()->first == -2);
    for (const auto& [face, count] : faces) {
        CHECK(plausible(count, 1.0 / 6));
    }
    CHECK(plausible(tally([](Rng& rng) { return rng.uniform(0, 1LL << 40) > 1LL << 39; }).at(true),
                    0.5));
    // Without redrawing, multiples of three would come up half the time in this range.
    const auto thirds = tally([](Rng& rng) { return rng.uniform(0, (3ULL << 62U) - 1) % 3; });
    CHECK(plausible(thirds.at(0), 1.0 / 3));
    CHECK(plausible(tally([](Rng& rng) { return rng.uniform(INT64_MIN, INT64_MAX) < 0; }).at(true),
                    0.5));
}

TEST_CASE("the continuous distributions have their textbook tails") {
    const auto below = [](auto draw, double limit) {
        return tally([&](Rng& rng) { return draw(rng) < limit; })[true];
    };
    const auto normal = [](Rng& rng) { return rng.normal(10, 2); };
    CHECK(plausible(below(normal, 10), 0.5));
    CHECK(plausible(below(normal, 12), 0.841345));
    CHECK(plausible(below(normal, 6), 0.022750));
    const auto wait = [](Rng& rng) { return rng.exponential(4); };
    CHECK(below(wait, 0) == 0);
    CHECK(plausible(below(wait, 0.25), 1 - std::exp(-1.0)));
    const auto uniform = [](Rng& rng) { return rng.uniform(-1.0, 3.0); };
    CHECK(below(uniform, -1) == 0);
    CHECK(below(uniform, 3) == draws);
    CHECK(plausible(below(uniform, 0), 0.25));
    CHECK(plausible(tally([](Rng& rng) { return rng.chance(0.1); }).at(true), 0.1));
}

TEST_CASE("a weighted choice follows its weights, and never takes a weight of zero") {
    const auto counts = tally([](Rng& rng) {
        return rng.weighted(std::array{0.0, 1.0, 0.0, 3.0, 0.0});
    });
    CHECK(counts.size() == 2);
    CHECK(plausible(counts.at(3), 0.75));
}

TEST_CASE("a shuffle gives every order equally often") {
    const auto orders = tally([](Rng& rng) {
        std::string letters = "abcd";
        rng.shuffle(letters);
        return letters;
    });
    CHECK(orders.size() == 24);
    for (const auto& [order, count] : orders) {
        CHECK(plausible(count, 1.0 / 24));
    }
    std::vector<int> nothing;
    CHECK_NOTHROW(Rng{1}.shuffle(nothing));
}

TEST_CASE("a draw with impossible arguments throws") {
    Rng rng{1};
    CHECK_ERROR(rng.uniform(2, 1), "low bound is above its high bound");
    CHECK_ERROR(rng.uniform(-1, 5U), "negative while that is unsigned");
    CHECK_ERROR(rng.uniform(1.0, 1.0), "below high");
    CHECK_ERROR(rng.chance(1.5), "0 to 1");
    CHECK_ERROR(rng.normal(0, -1), "deviation");
    CHECK_ERROR(rng.exponential(0), "above zero");
    CHECK_ERROR(rng.weighted({}), "sum above zero");
    CHECK_ERROR(rng.weighted(std::array{1.0, -1.0}), "negative");
}

}  // namespace
