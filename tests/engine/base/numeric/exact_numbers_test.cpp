#include "support/catch.hpp"

#include <takt/takt.hpp>

#include <cmath>
#include <limits>

namespace {

using takt::Decimal;
using takt::Fixed;
using Cents = Decimal<2>;
using Coins = Decimal<8>;

TEST_CASE("decimal sums are exact where doubles are not") {
    CHECK(Cents::parse("0.1") + Cents::parse("0.2") == Cents::parse("0.3"));
    CHECK(to_string(Coins::parse("92233720368547758070.00000001") + 1) ==
          "92233720368547758071.00000001");
    CHECK(Cents::parse("19.99") * 3 == Cents::parse("59.97"));
}

TEST_CASE("a decimal prints without trailing zeros, and reads back") {
    for (const char* text : {"0", "1", "-1", "100", "0.05", "-0.5", "1200.3",
                             "999999999999999999999999999999999999.99"}) {
        CHECK(to_string(Cents::parse(text)) == text);
    }
    CHECK(to_string(Cents::parse("+001.500000")) == "1.5");
    CHECK(to_string(Cents::parse("1.25e3")) == "1250");
    CHECK(to_string(Cents::parse("-0e999999999999")) == "0");
    CHECK(to_string(Decimal<0>{120}) == "120");
}

TEST_CASE("a decimal is its digits, however many they are and wherever the point stands") {
    takt::Rng rng{2};
    for (std::size_t round = 0; round != 2000; ++round) {
        std::string text;
        takt::detail::Int128 units = 0;
        const std::size_t length = 1 + round % 30;
        while (text.size() != length) {
            const int digit = std::max(rng.uniform(-5, 9), 0);
            text += static_cast<char>('0' + digit);
            units = units * 10 + digit;
        }
        const std::size_t places = rng.uniform(std::size_t{0}, std::min<std::size_t>(length, 8));
        text.insert(length - places, ".");
        for (std::size_t place = places; place != 8; ++place) {
            units *= 10;
        }
        CAPTURE(text);
        REQUIRE(Coins::parse(text) == Coins::from_units(units));
    }
    // 2^127 is the first that does not fit.
    const std::string limit = "170141183460469231731687303715884105728";
    CHECK(to_string(Decimal<0>::parse('-' + limit)) == '-' + limit);
    CHECK_ERROR(Decimal<0>::parse(limit), "too large");
    CHECK_ERROR(Decimal<0>::parse(limit + '1'), "too large");
    CHECK_ERROR(Decimal<0>::parse("4e38"), "too large");
}

TEST_CASE("text gives the nearest float, up to the ends of the range") {
    const auto parsed = [](const char* text) {
        takt::Value number = takt::Value::of(1.0);
        number.edit().parse(text);
        return number.as<double>();
    };
    CHECK(parsed("0.1") == 0.1);
    CHECK(parsed("+001.50e1") == 15);
    CHECK(parsed("5.") == 5);
    CHECK(parsed("9007199254740993") == 0x1p53);  // A tie goes to even.
    CHECK(parsed("9007199254740993.0000000001") == 0x1p53 + 2);
    CHECK(parsed("5e-324") == std::numeric_limits<double>::denorm_min());
    CHECK(std::signbit(parsed("-0.0")));
    CHECK_ERROR(parsed("1e-400"), "out of range");
    CHECK_ERROR(parsed("1.8e308"), "out of range");
    CHECK_ERROR(parsed("inf"), "is not a number");
}

TEST_CASE("decimal products and quotients round ties to even") {
    CHECK(to_string(Cents::parse("0.25") * Cents::parse("0.5")) == "0.12");
    CHECK(to_string(Cents::parse("0.35") * Cents::parse("0.5")) == "0.18");
    CHECK(to_string(Cents::parse("-0.25") / 2) == "-0.12");
    CHECK(to_string(Cents{2} / -3) == "-0.67");
    CHECK(to_string(Coins::parse("2.675").rounded<2>()) == "2.68");
    CHECK(to_string(Coins::parse("1e14") * Coins::parse("1e15")) ==
          "100000000000000000000000000000");
}

TEST_CASE("a decimal never rounds text, wraps around or divides by zero") {
    CHECK_ERROR(Cents::parse("1.005"), "more than 2 decimal places");
    CHECK_ERROR(Cents::parse("1e37"), "too large");
    CHECK_ERROR(Cents::parse("1e999999999999"), "too large");
    for (const char* text : {"", "-", ".", "1.2.3", "1e", "0x10", "1 ", "nan"}) {
        CHECK_ERROR(Cents::parse(text), "is not a number");
    }
    CHECK_ERROR(Cents::parse("1e36") + Cents::parse("1e36"), "overflow");
    CHECK_ERROR(Cents::parse("1e20") * Cents::parse("1e20"), "overflow");
    CHECK_ERROR(Cents{1} / 0, "division by zero");
}

TEST_CASE("fixed-point arithmetic rounds to nearest, ties to even") {
    CHECK((Fixed{3} / 2).to_double() == 1.5);
    CHECK((Fixed{-3} / 2).floor() == -2);
    CHECK(Fixed::parse("1.5") * Fixed::parse("-2.25") == Fixed::parse("-3.375"));
    const Fixed half = Fixed{1} / 2;
    CHECK((Fixed::from_raw(1) * half).raw() == 0);
    CHECK((Fixed::from_raw(3) * half).raw() == 2);
    CHECK((Fixed::from_raw(-3) * half).raw() == -2);
    CHECK((Fixed{1} / 3).raw() == 0x55555555);
    CHECK((Fixed{2} / 3).raw() == 0xAAAAAAAB);
    CHECK(Fixed::parse("0.1").raw() == 429496730);  // 2^32 / 10 is 429496729.6.
    CHECK(Fixed::parse("0.000000000116415321826934814453125").raw() == 0);  // Exactly 2^-33.
    CHECK(Fixed::parse("0.000000000116415321826934814453126").raw() == 1);
    CHECK(Fixed::from_double(-0.75) == Fixed::parse("-.75"));
}

TEST_CASE("every fixed-point number reads back from its text") {
    CHECK(to_string(Fixed::parse("0.1")) == "0.1");
    takt::Rng rng{1};
    std::vector<std::int64_t> raws{0, 1, -1, INT64_MAX, INT64_MIN};
    for (int i = 0; i != 2000; ++i) {
        raws.push_back(static_cast<std::int64_t>(rng.next()) >> (i % 64));
    }
    for (const std::int64_t raw : raws) {
        REQUIRE(Fixed::parse(to_string(Fixed::from_raw(raw))).raw() == raw);
    }
}

TEST_CASE("fixed-point overflow throws") {
    CHECK_ERROR(Fixed{INT32_MAX} + 1, "overflow");
    CHECK_ERROR(Fixed{65536} * 65536, "overflow");
    CHECK_ERROR(Fixed{std::int64_t{1} << 31}, "overflow");
    CHECK_ERROR(Fixed::parse("2147483648"), "out of range");
    CHECK_ERROR(Fixed::parse("1e400"), "out of range");
    CHECK_ERROR(Fixed::from_double(std::numeric_limits<double>::quiet_NaN()), "overflow");
    CHECK_ERROR(Fixed{1} / 0, "division by zero");
}

TEST_CASE("each rounding mode rounds as its name says, on both sides of zero") {
    using takt::Rounding;
    using Tenths = takt::Decimal<1>;
    for (const auto& [mode, expected] : {std::pair{Rounding::half_even, "2 4 2 3 2 -2 -2 -3 "},
                                         {Rounding::half_up, "3 4 2 3 2 -3 -2 -3 "},
                                         {Rounding::down, "2 3 2 2 2 -2 -2 -2 "},
                                         {Rounding::up, "3 4 3 3 2 -3 -3 -3 "},
                                         {Rounding::floor, "2 3 2 2 2 -3 -3 -3 "},
                                         {Rounding::ceiling, "3 4 3 3 2 -2 -2 -2 "}}) {
        std::string texts;
        for (const double number : {2.5, 3.5, 2.1, 2.9, 2.0, -2.5, -2.1, -2.9}) {
            const Tenths amount = Tenths::from_double(number);
            const takt::Decimal<0> whole = amount.rounded<0>(mode);
            CHECK(takt::Decimal<0>::from_double(number, mode) == whole);
            CHECK(amount.round_to(0, mode) == whole.rounded<1>());
            CHECK((amount * 10).rounded<0>().divided_by(10, mode) == whole);
            CHECK(amount.times(Tenths::parse("0.1"), mode) * 10 == whole.rounded<1>());
            texts += to_string(whole) + ' ';
        }
        CHECK(texts == expected);
    }
}

TEST_CASE("a double becomes the decimal that its shortest text shows") {
    CHECK(to_string(takt::Decimal<18>::from_double(0.1)) == "0.1");
    CHECK(to_string(Cents::from_double(2.675, takt::Rounding::half_up)) == "2.68");
    CHECK(to_string(Cents::from_double(0.29, takt::Rounding::down)) == "0.29");
    CHECK(to_string(Cents::from_double(-1e-300, takt::Rounding::floor)) == "-0.01");
    CHECK(to_string(Cents::from_double(1e22)) == "10000000000000000000000");
    CHECK_THROWS_AS(Cents::from_double(1e37), takt::Error);
    CHECK_THROWS_AS(Cents::from_double(std::numeric_limits<double>::infinity()), takt::Error);
}

}  // namespace
