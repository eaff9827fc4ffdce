#pragma once

// The rules of the `exchange` model, written as plainly as can be, and a way to compare the two.

#include "models.hpp"

#include <takt/market.hpp>

#include <algorithm>

namespace naive {

struct Order {
    enum Kind : std::uint8_t { limit, market, cancel };

    Kind kind = limit;
    std::size_t trader = 0;
    bool buys = false;
    std::int64_t price = 0;
    std::int64_t quantity = 0;
    std::int64_t id = 0;
};

/// One list in order of arrival, searched from end to end for every fill.
struct Exchange {
    static constexpr std::size_t traders = 5;
    static constexpr std::int64_t opening_cash = 600;
    static constexpr std::int64_t opening_shares = 40;

    struct Trader {
        std::int64_t cash = opening_cash;
        std::int64_t shares = opening_shares;
    };

    bool escrow = true;
    std::array<Trader, traders> accounts{};
    std::vector<Order> resting{};

    /// Gives the reason if the order is rejected, and then changes nothing.
    std::string handle(const Order& order) {
        Exchange trial = *this;
        std::string reason = trial.attempt(order);
        if (reason.empty()) {
            *this = trial;
        }
        return reason;
    }

    [[nodiscard]] std::vector<Order> in_priority(bool bids) const {
        std::vector<Order> side = resting;
        std::erase_if(side, [&](const Order& each) { return each.buys != bids; });
        std::stable_sort(side.begin(), side.end(), [&](const Order& a, const Order& b) {
            return bids ? a.price > b.price : a.price < b.price;
        });
        return side;
    }

private:
    [[nodiscard]] bool can_cover(std::size_t trader, bool buys, std::int64_t price,
                                 std::int64_t quantity) const {
        std::int64_t free = buys ? accounts[trader].cash : accounts[trader].shares;
        for (const Order& each : resting) {
            if (escrow && each.trader == trader && each.buys == buys) {
                free -= each.quantity * (buys ? each.price : 1);
            }
        }
        return free >= quantity * (buys ? price : 1);
    }

    std::vector<Order>::iterator find(const Order& order) {
        return std::find_if(resting.begin(), resting.end(), [&](const Order& each) {
            return each.trader == order.trader && each.id == order.id;
        });
    }

    std::string attempt(Order order) {
        if (order.kind == Order::cancel) {
            return find(order) == resting.end() ? "unknown order"
                                                : (resting.erase(find(order)), "");
        }
        const bool has_limit = order.kind == Order::limit;
        if (has_limit && order.price < 0) {
            return "price must not be negative";
        }
        if (order.quantity <= 0) {
            return "quantity must be positive";
        }
        if (has_limit ? find(order) != resting.end() : in_priority(!order.buys).empty()) {
            return has_limit ? "the order id is in use" : "nothing to trade with";
        }
        const char* const shortage = order.buys ? "not enough money" : "not enough shares";
        for (const Order& maker : in_priority(!order.buys)) {
            const std::int64_t quantity = std::min(order.quantity, maker.quantity);
            if (quantity == 0 || (has_limit && (order.buys ? maker.price > order.price
                                                           : maker.price < order.price))) {
                break;
            }
            if (maker.trader == order.trader) {
                return "cannot trade with oneself";
            }
            if (!escrow && !can_cover(maker.trader, maker.buys, maker.price, quantity)) {
                resting.erase(find(maker));
                continue;
            }
            if (!can_cover(order.trader, order.buys, maker.price, quantity)) {
                return shortage;
            }
            fill(order, maker, quantity);
        }
        if (has_limit && order.quantity != 0) {
            if (!can_cover(order.trader, order.buys, order.price, order.quantity)) {
                return shortage;
            }
            resting.push_back(order);
        }
        return {};
    }

    void fill(Order& taker, const Order& maker, std::int64_t quantity) {
        const std::int64_t bought = taker.buys ? quantity : -quantity;
        accounts[taker.trader].shares += bought;
        accounts[maker.trader].shares -= bought;
        accounts[taker.trader].cash -= bought * maker.price;
        accounts[maker.trader].cash += bought * maker.price;
        taker.quantity -= quantity;
        if ((find(maker)->quantity -= quantity) == 0) {
            resting.erase(find(maker));
        }
    }
};

/// Takt's `exchange`, with the same traders.
class Engine {
public:
    explicit Engine(bool escrow) : sim_{start(model_, escrow)} {
        for (std::size_t i = 0; i != Exchange::traders; ++i) {
            traders_.push_back(model_.entity_named(sim_, std::to_string(i)));
        }
        sim_.world().each([&](takt::Entity each, const takt::market::Market&) { market_ = each; });
    }

    /// Runs the orders in one tick, and gives each one's reason.
    std::vector<std::string> handle(const std::vector<Order>& orders) {
        for (const Order& order : orders) {
            sim_.submit(traders_[order.trader], action_for(order));
        }
        std::vector<std::string> reasons;
        for (const takt::Receipt& receipt : sim_.tick().receipts) {
            reasons.push_back(receipt.reason);
        }
        return reasons;
    }

    [[nodiscard]] bool agrees_with(const Exchange& plain) const {
        using takt::market::Side;
        const auto owns = [&](std::size_t trader, const char* asset) {
            const auto row = takt::ledger::holding(sim_.world(), traders_[trader], asset);
            return row.balance + row.held;
        };
        for (std::size_t i = 0; i != traders_.size(); ++i) {
            if (owns(i, "") != plain.accounts[i].cash ||
                owns(i, "shares") != plain.accounts[i].shares) {
                return false;
            }
        }
        return std::ranges::all_of(std::array{Side::buy, Side::sell}, [&](Side side) {
            std::vector<takt::market::RestingOrder> expected;
            for (const Order& each : plain.in_priority(side == Side::buy)) {
                expected.push_back({traders_[each.trader], each.id, each.price, each.quantity});
            }
            return takt::market::book(sim_.world(), market_, side) == expected;
        });
    }

private:
    static takt::Simulation start(const takt::Model& model, bool escrow) {
        takt::Value parameters = model.defaults();
        parameters.edit()["cash"].parse(std::to_string(Exchange::opening_cash));
        parameters.edit()["shares"].parse(std::to_string(Exchange::opening_shares));
        parameters.edit()["escrow"].as<bool>() = escrow;
        return model.start({}, parameters);
    }

    [[nodiscard]] takt::Value action_for(const Order& order) const {
        const char* name = std::array{"Limit", "Market", "Cancel"}[order.kind];
        takt::Value action{*std::ranges::find(actions_, name, &takt::Type::name)};
        const takt::ValueRef fields = action.edit();
        if (order.kind == Order::cancel) {
            fields["id"].as<std::int64_t>() = order.id;
            return action;
        }
        fields["side"].parse(order.buys ? "buy" : "sell");
        fields["quantity"].as<std::int64_t>() = order.quantity;
        if (order.kind == Order::limit) {
            fields["price"].as<takt::ledger::Amount>() = order.price;
            fields["id"].as<std::optional<std::int64_t>>() = order.id;
        }
        return action;
    }

    takt::Model model_ = takt::models::exchange();
    std::vector<takt::Type> actions_ = model_.schedule().actions();
    takt::Simulation sim_;
    std::vector<takt::Entity> traders_;
    takt::Entity market_;
};

}  // namespace naive
