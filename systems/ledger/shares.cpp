#include "ledger/shares.hpp"

#include <boost/multiprecision/cpp_int.hpp>

#include <algorithm>
#include <numeric>

namespace takt::ledger {

std::string_view problem_with(const Split& order) {
    const auto any_weight = [&](const auto& test) {
        return std::ranges::any_of(order.shares, test, &Share::weight);
    };
    if (order.amount < 0) {
        return "amount must not be negative";
    }
    if (order.places < 0 || order.places > Amount::places) {
        return "places must be from 0 to 8";
    }
    if (order.amount.round_to(order.places, Rounding::down) != order.amount) {
        return "amount has more places than its shares";
    }
    if (any_weight([](Amount weight) { return weight < 0; })) {
        return "a weight must not be negative";
    }
    if (order.amount != 0 && !any_weight([](Amount weight) { return weight != 0; })) {
        return "a split needs a weight above zero";
    }
    return {};
}

std::vector<Amount> amounts_of(const Split& order) {
    using Wide = boost::multiprecision::uint256_t;
    const std::size_t count = order.shares.size();
    std::vector<Amount> amounts(count);
    if (order.amount == 0) {
        return amounts;
    }
    Int128 unit = 1;
    for (int place = order.places; place != Amount::places; ++place) {
        unit *= 10;
    }
    Wide total = 0;
    for (const Share& share : order.shares) {
        total += share.weight.units();
    }
    const Int128 pieces = order.amount.units() / unit;
    Int128 left = pieces;
    std::vector<Wide> remainders(count);
    for (std::size_t i = 0; i != count; ++i) {
        Wide quotient;
        divide_qr(Wide{Wide{pieces} * Wide{order.shares[i].weight.units()}}, total, quotient,
                  remainders[i]);
        const auto given = static_cast<Int128>(quotient);
        amounts[i] = Amount::from_units(given * unit);
        left -= given;
    }
    std::vector<std::size_t> ranking(count);
    std::iota(ranking.begin(), ranking.end(), 0);
    std::stable_sort(ranking.begin(), ranking.end(),
                     [&](std::size_t a, std::size_t b) { return remainders[a] > remainders[b]; });
    for (std::size_t i = 0; i != static_cast<std::size_t>(left); ++i) {
        amounts[ranking[i]] += Amount::from_units(unit);
    }
    return amounts;
}

}  // namespace takt::ledger
