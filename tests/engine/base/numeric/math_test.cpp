#include "support/catch.hpp"

#include <takt/math.hpp>
#include <takt/random.hpp>

#include <cmath>
#include <limits>

namespace {

namespace math = takt::math;

constexpr double infinity = std::numeric_limits<double>::infinity();

/// The error in units of the last place, against the C library's extended precision.
double ulps(double value, long double exact) {
    const double nearest = std::fabs(static_cast<double>(exact));
    if (std::isinf(nearest)) {
        return value == static_cast<double>(exact) ? 0 : infinity;
    }
    const double unit = std::nextafter(nearest, infinity) - nearest;
    return std::isnan(value) ? infinity : static_cast<double>(std::fabs(value - exact) / unit);
}

template <class Error>
double worst(Error error) {
    takt::Rng rng{5};
    double most = 0;
    for (int i = 0; i != 40'000; ++i) {
        most = std::max(most, error(rng));
    }
    return most;
}

/// Of either sign, between 2^low and 2^high.
double any_size(takt::Rng& rng, int low, int high) {
    const double mantissa = rng.uniform(1.0, 2.0);
    const int exponent = rng.uniform(low, high - 1);
    return std::ldexp(rng.chance(0.5) ? mantissa : -mantissa, exponent);
}

bool same(double a, double b) {
    return std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b);
}

TEST_CASE("sin and cos are within one unit in the last place at every size") {
    const int top = GENERATE(3, 30, 1024);
    CHECK(worst([&](takt::Rng& rng) {
              const double x = any_size(rng, -6, top);
              const long double wide = x;
              return std::max(ulps(math::sin(x), std::sin(wide)),
                              ulps(math::cos(x), std::cos(wide)));
          }) < 1);
    // The double that is nearest to a multiple of pi/2.
    const double hardest = std::ldexp(6381956970095103.0, 797);
    CHECK(ulps(math::cos(hardest), std::cos(static_cast<long double>(hardest))) < 1);
}

TEST_CASE("exp and log are within one unit in the last place") {
    CHECK(worst([](takt::Rng& rng) {
              const double x = any_size(rng, -10, 10);
              return ulps(math::exp(x), std::exp(static_cast<long double>(x)));
          }) < 1);
    const int range = GENERATE(1, 1023);
    CHECK(worst([&](takt::Rng& rng) {
              const double x = std::fabs(any_size(rng, range == 1 ? -1 : -1070, range));
              return ulps(math::log(x), std::log(static_cast<long double>(x)));
          }) < 1);
}

TEST_CASE("pow and atan2 are within one unit in the last place") {
    const int range = GENERATE(1, 8, 1000);
    CHECK(worst([&](takt::Rng& rng) {
              const double base = std::fabs(any_size(rng, -range, range));
              const double exponent = rng.uniform(-740.0, 709.0) / std::log(base);
              return ulps(math::pow(base, exponent),
                          std::pow(static_cast<long double>(base), exponent));
          }) < 1);
    CHECK(worst([&](takt::Rng& rng) {
              const double y = any_size(rng, -range, range);
              const double x = any_size(rng, -range, range);
              return ulps(math::atan2(y, x), std::atan2(static_cast<long double>(y), x));
          }) < 1);
}

TEST_CASE("powers that have an exact answer get it") {
    CHECK(math::pow(2, 10) == 1024);
    CHECK(math::pow(10, 22) == 1e22);
    CHECK(math::pow(-3, 5) == -243);
    CHECK(math::pow(81, 0.25) == 3);
    CHECK(math::pow(2, -1074) == std::numeric_limits<double>::denorm_min());
}

TEST_CASE("zeros, infinities and NaN are treated as in C") {
    const std::array special{0.0, -0.0, infinity, -infinity,
                             std::numeric_limits<double>::quiet_NaN()};
    for (const double a : special) {
        CAPTURE(a);
        CHECK(same(math::sin(a), std::sin(a)));
        CHECK(same(math::cos(a), std::cos(a)));
        CHECK(same(math::exp(a), std::exp(a)));
        CHECK(same(math::log(a), std::log(a)));
        std::vector<double> others{1, -1, 0.5, -0.5, 2, -2, 3, -3, 1e300};
        others.insert(others.end(), special.begin(), special.end());
        for (const double b : others) {
            CAPTURE(b);
            CHECK(same(math::pow(a, b), std::pow(a, b)));
            CHECK(same(math::pow(b, a), std::pow(b, a)));
            CHECK(same(math::atan2(a, b), std::atan2(a, b)));
            CHECK(same(math::atan2(b, a), std::atan2(b, a)));
        }
    }
    CHECK(std::isnan(math::pow(-2, 0.5)));
    CHECK(std::isnan(math::log(-1)));
}

}  // namespace
