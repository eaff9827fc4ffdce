// 1,000 orders a tick from 100 traders: six in ten limit orders around one price, three cancels of
// recent orders, and one market order. Takt takes them as submitted actions, and gives receipts.

#include "workload.hpp"

#include <takt/market.hpp>

#include <list>
#include <map>
#include <unordered_map>

namespace bench {
namespace {

using takt::market::Side;

constexpr std::size_t orders_a_tick = 1000;
constexpr std::size_t trader_count = 100;

struct Order {
    enum class Kind : std::uint8_t { limit, market, cancel };

    Kind kind = Kind::limit;
    std::size_t trader = 0;
    Side side = Side::buy;
    std::int64_t price = 0;
    std::int64_t quantity = 0;
    std::int64_t id = 0;
};

/// A book with no ledger, no undo and no receipts.
class PlainBook {
public:
    void handle(const Order& order) {
        if (order.kind == Order::Kind::cancel) {
            return cancel(order.id);
        }
        const bool buys = order.side == Side::buy;
        Levels& others = buys ? asks_ : bids_;
        const std::int64_t rank = buys ? -order.price : order.price;
        std::int64_t left = order.quantity;
        while (left != 0 && !others.empty() &&
               (order.kind == Order::Kind::market || others.begin()->first <= -rank)) {
            Order& maker = others.begin()->second.front();
            const std::int64_t quantity = std::min(left, maker.quantity);
            turnover_ += quantity * maker.price;
            left -= quantity;
            if ((maker.quantity -= quantity) == 0) {
                cancel(maker.id);
            }
        }
        if (left != 0 && order.kind == Order::Kind::limit) {
            std::list<Order>& level = (buys ? bids_ : asks_)[rank];
            level.push_back(order);
            level.back().quantity = left;
            by_id_.emplace(order.id, std::prev(level.end()));
        }
    }

    [[nodiscard]] bool rests(std::int64_t id) const { return by_id_.contains(id); }
    [[nodiscard]] std::int64_t turnover() const { return turnover_; }

private:
    using Levels = std::map<std::int64_t, std::list<Order>>;

    void cancel(std::int64_t id) {
        const auto found = by_id_.find(id);
        const bool buys = found->second->side == Side::buy;
        Levels& levels = buys ? bids_ : asks_;
        const auto level = levels.find(buys ? -found->second->price : found->second->price);
        level->second.erase(found->second);
        if (level->second.empty()) {
            levels.erase(level);
        }
        by_id_.erase(found);
    }

    Levels bids_;
    Levels asks_;
    std::unordered_map<std::int64_t, std::list<Order>::iterator> by_id_;
    std::int64_t turnover_ = 0;
};

/// An endless flow that keeps about 1,000 orders in the book. Half the traders buy and half sell,
/// so that none meets itself.
class Flow {
public:
    const std::vector<Order>& next_tick() {
        orders_.clear();
        while (orders_.size() != orders_a_tick) {
            orders_.push_back(next());
            book_.handle(orders_.back());
        }
        return orders_;
    }

private:
    Order next() {
        constexpr std::size_t depth = 1000;
        while (placed_.size() > depth && rng_.chance(0.5)) {
            std::swap(placed_[rng_.uniform(0, placed_.size() - 1)], placed_.back());
            Order order = placed_.back();
            placed_.pop_back();
            if (book_.rests(order.id)) {
                order.kind = Order::Kind::cancel;
                return order;
            }
        }
        Order order{rng_.uniform(0, 6) == 0 ? Order::Kind::market : Order::Kind::limit};
        order.trader = rng_.uniform(0, trader_count - 1);
        order.side = order.trader % 2 == 0 ? Side::buy : Side::sell;
        const int away = rng_.uniform(-3, 50);
        order.price = 1000 + (order.side == Side::buy ? -away : away);
        order.quantity = rng_.uniform(1, 100);
        order.id = ++last_id_;
        if (order.kind == Order::Kind::limit) {
            placed_.push_back(order);
        }
        return order;
    }

    takt::Rng rng_{takt::Seed{1}};
    PlainBook book_;
    std::vector<Order> orders_;
    std::vector<Order> placed_;
    std::int64_t last_id_ = 0;
};

class PlainOrders final : public Contender {
public:
    explicit PlainOrders(std::size_t /*unused*/) {}

    void prepare() override { orders_ = &flow_.next_tick(); }

    void step() override {
        for (const Order& order : *orders_) {
            book_.handle(order);
        }
    }

    [[nodiscard]] std::uint64_t checksum() const override {
        return static_cast<std::uint64_t>(book_.turnover());
    }

private:
    Flow flow_;
    const std::vector<Order>* orders_ = nullptr;
    PlainBook book_;
};

template <bool Escrow>
class TaktOrders final : public Contender {
public:
    explicit TaktOrders(std::size_t /*unused*/)
        : sim_{rules(), {.threads = 1}},
          market_{sim_.spawn(takt::market::Market{.good = "stock", .escrow = Escrow})} {
        for (std::size_t i = 0; i != trader_count; ++i) {
            traders_.push_back(takt::ledger::open(sim_, {}, INT64_MAX));
            sim_.apply(takt::ledger::Issue{traders_.back(), INT64_MAX, "stock"});
        }
    }

    void prepare() override { orders_ = &flow_.next_tick(); }

    void step() override {
        for (const auto& [kind, trader, side, price, quantity, id] : *orders_) {
            if (kind == Order::Kind::limit) {
                sim_.submit(traders_[trader],
                            takt::market::LimitOrder{market_, side, price, quantity, id});
            } else if (kind == Order::Kind::market) {
                sim_.submit(traders_[trader], takt::market::MarketOrder{market_, side, quantity});
            } else {
                sim_.submit(traders_[trader], takt::market::CancelOrder{market_, id});
            }
        }
        sim_.tick();
    }

    [[nodiscard]] std::uint64_t checksum() const override {
        const auto* ticker = sim_.world().try_get<takt::market::Ticker>(market_);
        return ticker == nullptr
                   ? 0
                   : static_cast<std::uint64_t>(ticker->turnover.rounded<0>().units());
    }

private:
    static takt::Schedule rules() {
        takt::Schedule schedule;
        takt::ledger::add(schedule, {"stock"});
        takt::market::add(schedule);
        schedule.allow<takt::market::LimitOrder, takt::market::MarketOrder,
                       takt::market::CancelOrder>();
        return schedule;
    }

    Flow flow_;
    const std::vector<Order>* orders_ = nullptr;
    takt::Simulation sim_;
    takt::Entity market_;
    std::vector<takt::Entity> traders_;
};

}  // namespace

std::vector<Workload> order_book() {
    return {{"order book",
             orders_a_tick,
             true,
             {entry<TaktOrders<false>>("Takt", 0), entry<PlainOrders>("std::map", 0)},
             {5}},
            {"order book with escrow",
             orders_a_tick,
             true,
             {entry<TaktOrders<true>>("Takt", 0), entry<PlainOrders>("std::map", 0)},
             {8}}};
}

}  // namespace bench
