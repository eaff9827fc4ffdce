// The limit order book.
// Invariant: `Book` and `OrderIndex` hold the same orders, and every bid is below every ask.

#include "market/settlement.hpp"

namespace takt::market {
namespace {

/// Sorts each side of each market by price, best first, and then by time.
struct BookKey {
    Entity market;
    Side side = Side::buy;
    Amount rank{};  ///< The price, negated for a bid.
    std::int64_t arrival = 0;

    [[nodiscard]] Amount price() const { return side == Side::buy ? -rank : rank; }
};
TAKT_DESCRIBE(BookKey, market, side, rank, arrival)

struct BookEntry {
    Entity trader;
    OrderId id = 0;
    Quantity quantity = 0;
    ledger::HoldId hold = 0;
};
TAKT_DESCRIBE(BookEntry, trader, id, quantity, hold)

struct Book : Table<Book, BookKey, BookEntry> {};
TAKT_DESCRIBE_AS(Book, "OrderBook")

struct OrderKey {
    Entity trader;
    Entity market;
    OrderId id = 0;
};
TAKT_DESCRIBE(OrderKey, trader, market, id)

struct OrderIndex : Table<OrderIndex, OrderKey, BookKey> {};
TAKT_DESCRIBE(OrderIndex)

struct BookRow {
    BookKey key;
    BookEntry entry;
};

Amount rank_of(Side side, Amount price) {
    return side == Side::buy ? -price : price;
}

/// Calls `visit` for one side's rows, best first, until `visit` returns false.
template <class Visit>
void walk(const Reader& world, Entity market, Side side, Visit visit) {
    const auto rows = world.table<Book>();
    const auto end = rows.end();
    for (auto row = rows.lower_bound({market, side, INT64_MIN}); row != end; ++row) {
        const auto [key, entry] = *row;
        if (key.market != market || key.side != side || !visit(key, entry)) {
            return;
        }
    }
}

std::optional<BookRow> top(const Reader& world, Entity market, Side side) {
    std::optional<BookRow> first;
    walk(world, market, side, [&](const BookKey& key, const BookEntry& entry) {
        first = {key, entry};
        return false;
    });
    return first;
}

void take_out(Staged& staged, const BookRow& row) {
    staged.remove(Book::row(row.key));
    staged.remove(OrderIndex::row({row.entry.trader, row.key.market, row.entry.id}));
}

void cancel(Staged& staged, const BookRow& row) {
    take_out(staged, row);
    release_funds(staged, row.entry.hold);
}

void cancel_at(Staged& staged, const BookKey& key) {
    cancel(staged, {key, *staged.try_get(Book::row(key))});
}

/// Fills as much of the order as the book allows. Returns nullopt if it has rejected the set.
std::optional<Execution> match(Staged& staged, const Market& terms, const MarketOrder& order,
                               std::optional<Amount> limit) {
    const Side other = opposite(order.side);
    Execution done;
    while (done.filled != order.quantity) {
        const std::optional<BookRow> row = top(staged, order.market, other);
        if (!row || (limit && row->key.rank > rank_of(other, *limit))) {
            break;
        }
        const Party maker{row->entry.trader, row->entry.hold};
        const Amount price = row->key.price();
        const Quantity quantity = std::min(order.quantity - done.filled, row->entry.quantity);
        if (maker.trader == staged.entity()) {
            staged.reject("cannot trade with oneself");
            return std::nullopt;
        }
        if (!covers(staged, maker, due(terms, other, price, quantity))) {
            cancel(staged, *row);
            staged.emit(Lapsed{order.market, maker.trader, row->entry.id});
            continue;
        }
        if (!require_cover(staged, due(terms, order.side, price, quantity))) {
            return std::nullopt;
        }
        settle(staged, order.market, terms, order.side, maker, price, quantity);
        if (quantity == row->entry.quantity) {
            take_out(staged, *row);
        } else {
            staged.subtract(Book::row(row->key), &BookEntry::quantity, quantity);
        }
        done.filled += quantity;
        done.cost += price * quantity;
    }
    return done;
}

Execution accept_limit_order(Staged& staged, Entity trader, const LimitOrder& order) {
    const Market* terms = admit(staged, order.market, order.side, order.price, order.quantity);
    if (terms == nullptr) {
        return {};
    }
    if (order.id < 0 || (order.id != 0 && staged.try_get(OrderIndex::row(
                                              {trader, order.market, order.id})) != nullptr)) {
        staged.reject(order.id < 0 ? "an order id must not be negative" : "the order id is in use");
        return {};
    }
    std::optional<Execution> done =
        match(staged, *terms, {order.market, order.side, order.quantity}, order.price);
    if (!done || done->filled == order.quantity) {
        return done.value_or(Execution{});
    }
    const Quantity left = order.quantity - done->filled;
    if (const auto hold =
            reserve_funds(staged, *terms, due(*terms, order.side, order.price, left))) {
        const BookKey key{order.market, order.side, rank_of(order.side, order.price),
                          next_number(staged)};
        done->resting = order.id != 0 ? order.id : -key.arrival;
        staged.insert(Book::row(key), {trader, done->resting, left, *hold});
        staged.insert(OrderIndex::row({trader, order.market, done->resting}), key);
    }
    return *done;
}

Execution accept_market_order(Staged& staged, const MarketOrder& order) {
    const Market* terms = admit(staged, order.market, order.side, 0, order.quantity);
    if (terms == nullptr) {
        return {};
    }
    if (!top(staged, order.market, opposite(order.side))) {
        staged.reject("nothing to trade with");
        return {};
    }
    return match(staged, *terms, order, std::nullopt).value_or(Execution{});
}

void cancel_order(Staged& staged, Entity trader, const CancelOrder& order) {
    const BookKey* key = staged.try_get(OrderIndex::row({trader, order.market, order.id}));
    key == nullptr ? staged.reject("unknown order") : cancel_at(staged, *key);
}

std::vector<BookKey> keys_of(const Reader& world, Entity trader, Entity market) {
    std::vector<BookKey> keys;
    const Entity after{market.index, market.generation + 1};
    for (const auto& row :
         world.table<OrderIndex>().range({trader, market, INT64_MIN}, {trader, after, INT64_MIN})) {
        keys.push_back(row.value);
    }
    return keys;
}

void cancel_own(Staged& staged, Entity trader, const CancelOwn& order) {
    for (const BookKey& key : keys_of(staged, trader, order.market)) {
        cancel_at(staged, key);
    }
}

void clear_book(Staged& staged, const CancelBook& order) {
    for (const Side side : {Side::buy, Side::sell}) {
        while (const std::optional<BookRow> row = top(staged, order.market, side)) {
            cancel(staged, *row);
        }
    }
}

}  // namespace

std::optional<Amount> best(const Reader& world, Entity market, Side side) {
    const std::optional<BookRow> row = top(world, market, side);
    return row ? std::optional{row->key.price()} : std::nullopt;
}

std::vector<RestingOrder> book(const Reader& world, Entity market, Side side, std::size_t most) {
    std::vector<RestingOrder> orders;
    walk(world, market, side, [&](const BookKey& key, const BookEntry& entry) {
        if (orders.size() != most) {
            orders.push_back({entry.trader, entry.id, key.price(), entry.quantity});
        }
        return orders.size() != most;
    });
    return orders;
}

std::vector<RestingOrder> orders_of(const Reader& world, Entity trader, Entity market, Side side) {
    std::vector<RestingOrder> orders;
    for (const BookKey& key : keys_of(world, trader, market)) {
        if (key.side == side) {
            const BookEntry& entry = *world.try_get(Book::row(key));
            orders.push_back({trader, entry.id, key.price(), entry.quantity});
        }
    }
    return orders;
}

std::vector<Type> reads() {
    std::vector<Type> types = offer_tables();
    types.insert(types.end(),
                 {type_of<Market>(), type_of<Ticker>(), type_of<Book>(), type_of<OrderIndex>()});
    return types;
}

void add_order_book(SystemBuilder& system) {
    system.owns<Book>().owns<OrderIndex>();
    for (const RuleBuilder& rule :
         {system.accept("limit order", accept_limit_order),
          system.accept("market order", accept_market_order),
          system.accept("cancel order", cancel_order), system.accept("cancel own", cancel_own),
          system.accept("clear book", clear_book)}) {
        declare_settlement_access(rule).writes<Book, OrderIndex>();
    }
}

}  // namespace takt::market
