#include "lua/values/float_amounts.hpp"

#include "lua/script.hpp"

#include <spdlog/logger.h>

#include <charconv>
#include <cmath>

namespace takt::frontend {
namespace {

const char* const exact_type_advice =
    ": call takt.exact_decimals() at the top of the script, and decimals will be exact";

std::int64_t units_in_one(ValueView amount) {
    std::int64_t one = amount.kind() == Kind::fixed ? std::int64_t{1} << Fixed::fraction_bits : 1;
    for (int place = amount.kind() == Kind::decimal ? amount.places() : 0; place != 0; --place) {
        one *= 10;
    }
    return one;
}

NumbersRead::key_type key_of(ValueView amount, double number) {
    return {amount.kind(), amount.places(), std::bit_cast<std::uint64_t>(number)};
}

std::string text_of(ValueView like, Int128 units) {
    Value amount{like};
    return amount.edit().set_units(units) ? to_string(amount) : "";
}

void warn_if_rounded(Lua lua, ValueView amount, double number) {
    std::atomic<bool>& has_warned = vm_of(lua).script().has_warned_of_rounding;
    if (amount.kind() != Kind::decimal || has_warned.load(std::memory_order_relaxed)) {
        return;
    }
    // The shortest text of a float never has more digits than the 38 of a decimal.
    std::array<char, 64> digits{};
    const std::string_view shown{
        digits.data(),
        std::to_chars(digits.data(), &digits.back(), number, std::chars_format::fixed).ptr};
    if (const std::string exact = to_string(amount); exact != shown && !has_warned.exchange(true)) {
        default_logger()->warn("{}a float cannot hold {}, so the script computes with {}{}",
                               place_in_script(lua), exact, shown, exact_type_advice);
    }
}

}  // namespace

// Always pushes a float, because products of Lua integers would wrap around.
void push_as_float(Lua lua, ValueView amount) {
    const Int128 units = amount.units();
    const double number = static_cast<double>(units) / static_cast<double>(units_in_one(amount));
    if (may_share_its_float(amount)) {
        Vm& vm = vm_of(lua);
        const auto [entry, is_new] =
            vm.numbers_read.try_emplace(key_of(amount, number), NumberRead{units});
        if (is_new) {
            vm.spend(4);
        } else if (entry->second.units != units) {
            entry->second.rival = units;
        }
        warn_if_rounded(lua, amount, number);
    }
    lua_pushnumber(lua, number);
}

void store_float(Lua lua, double number, ValueRef amount) {
    const NumbersRead& numbers = vm_of(lua).numbers_read;
    if (const auto read = numbers.find(key_of(amount, number)); read != numbers.end()) {
        const auto& [units, rival] = read->second;
        if (rival) {
            throw Error{"the script read both " + text_of(amount, units) + " and " +
                        text_of(amount, *rival) + " as this float, so it could mean either" +
                        (amount.kind() == Kind::decimal ? exact_type_advice : "")};
        }
        static_cast<void>(amount.set_units(units));
        return;
    }
    // Most floats are those of amounts with few digits, which can be found without any text.
    const auto one = static_cast<double>(units_in_one(amount));
    const double units = std::round(number * one);
    if (std::abs(units) >= 1e15 || units / one != number ||
        !amount.set_units(static_cast<std::int64_t>(units))) {
        store_nearest(amount, to_string(ValueView::of(number)));
    }
}

bool store_whole(lua_Integer whole, ValueRef amount) {
    return amount.set_units(Int128{whole} * units_in_one(amount));
}

void store_nearest(ValueRef into, std::string text) {
    const auto places = static_cast<std::size_t>(into.places());
    const std::size_t point = std::min(text.find('.'), text.size());
    if (into.kind() == Kind::decimal &&
        (text.find("e-") != std::string::npos ||
         (text.find('e') == std::string::npos && text.size() - point > places + 1))) {
        double number = 0;
        ValueRef{type_of<double>(), &number}.parse(text);
        text.resize(64);
        const char* end = std::to_chars(text.data(), &text.back(), number, std::chars_format::fixed,
                                        into.places())
                              .ptr;
        text.resize(static_cast<std::size_t>(end - text.data()));
    }
    into.parse(text);
}

}  // namespace takt::frontend
