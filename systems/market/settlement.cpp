#include "market/settlement.hpp"

namespace takt::market {
namespace {

constexpr std::int64_t max_price_or_quantity = 1'000'000'000'000'000;

struct LastOrder {
    std::int64_t number = 0;
};
TAKT_DESCRIBE(LastOrder, number)

void hand_over(Staged& staged, const Party& from, Entity to, const Due& owed) {
    if (from.hold != 0) {
        staged.apply(ledger::Release{from.hold, to, owed.amount});
    } else if (owed.amount != 0) {
        staged.apply(ledger::Transfer{from.trader, to, owed.amount, owed.asset});
    }
}

}  // namespace

std::string_view fault_in(const Reader& world, Entity trader, Entity market, Side side,
                          Amount price, Quantity quantity) {
    if (price < 0) {
        return "price must not be negative";
    }
    if (quantity <= 0) {
        return "quantity must be positive";
    }
    if (price > max_price_or_quantity || quantity > max_price_or_quantity) {
        return "price and quantity must be at most 1e15";
    }
    if (side != Side::buy && side != Side::sell) {
        return "side must be buy or sell";
    }
    if (!world.has<Market>(market)) {
        return "no such market";
    }
    if (!world.has<ledger::Account>(trader)) {
        return trader ? "the trader has no account" : "an order needs an actor";
    }
    return {};
}

// `Market` rows are owned and never written, so the pointer survives the acceptor's updates.
const Market* admit(Staged& staged, Entity market, Side side, Amount price, Quantity quantity) {
    const Reader& world = staged;
    const std::string_view fault = fault_in(world, staged.entity(), market, side, price, quantity);
    if (!fault.empty()) {
        staged.reject(fault);
        return nullptr;
    }
    return world.try_get<Market>(market);
}

std::string shortage_of(const Due& owed) {
    return "not enough " + (owed.asset.empty() ? "money" : owed.asset);
}

bool covers(const Reader& world, const Party& party, const Due& owed) {
    if (party.hold != 0) {
        const ledger::Hold* held = world.try_get(ledger::Holds::row(party.hold));
        return held != nullptr && held->amount >= owed.amount;
    }
    return world.has<ledger::Account>(party.trader) &&
           ledger::available(world, party.trader, owed.asset) >= owed.amount;
}

bool require_cover(Staged& staged, const Due& owed) {
    const bool covered = covers(staged, {staged.entity()}, owed);
    if (!covered) {
        staged.reject(shortage_of(owed));
    }
    return covered;
}

std::optional<ledger::HoldId> reserve_funds(Staged& staged, const Market& terms, const Due& owed) {
    if (!require_cover(staged, owed)) {
        return std::nullopt;
    }
    if (!terms.escrow || owed.amount == 0) {
        return 0;
    }
    const Value hold = staged.apply(ledger::Hold{staged.entity(), owed.amount, owed.asset});
    return hold.as<ledger::HoldId>();
}

void release_funds(Staged& staged, ledger::HoldId hold) {
    if (hold != 0 && staged.try_get(ledger::Holds::row(hold)) != nullptr) {
        staged.apply(ledger::Release{hold});
    }
}

void settle(Staged& staged, Entity market, const Market& terms, Side side, const Party& maker,
            Amount price, Quantity quantity) {
    const Party taker{staged.entity()};
    hand_over(staged, taker, maker.trader, due(terms, side, price, quantity));
    hand_over(staged, maker, taker.trader, due(terms, opposite(side), price, quantity));

    const std::optional<Ticker> before = staged.try_get<Ticker>(market);
    const Ticker sums = before.value_or(Ticker{});
    const Ticker after{price, sums.volume + quantity, sums.turnover + price * quantity};
    before ? staged.set(market, after) : staged.insert(market, after);
    const bool buys = side == Side::buy;
    staged.emit(Traded{market, buys ? taker.trader : maker.trader,
                       buys ? maker.trader : taker.trader, quantity, price});
}

std::int64_t next_number(Staged& staged) {
    const std::optional<LastOrder> last = staged.try_resource<LastOrder>();
    last ? staged.add(resource, &LastOrder::number, 1) : staged.insert(resource, LastOrder{1});
    return last ? last->number + 1 : 1;
}

RuleBuilder declare_settlement_access(RuleBuilder rule) {
    return rule.reads<Market, ledger::Account, ledger::Goods, ledger::Holds>()
        .writes<Ticker, LastOrder, ledger::Transfer, ledger::Hold, ledger::Release>();
}

void add_settlement(SystemBuilder& system) {
    system.owns<LastOrder>();
    system.owns<Ticker>([](const RowRequest& request, const Ticker&) { return !request.creates; });
}

}  // namespace takt::market
