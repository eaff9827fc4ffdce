// The call auction. Its resolver finds the clearing price from the snapshot, and turns each order
// that will trade into an allotment. As each set is validated, its allotment trades with opposite
// allotments that were accepted earlier, and the remainder waits for later ones. A rejected set
// therefore cancels only its own fills.

#include "market/settlement.hpp"

#include <algorithm>
#include <map>

namespace takt::market {
namespace {

/// Identifies an auction round, to tell its allotments from an earlier round's leftovers.
using Call = std::uint64_t;

struct Allotment {
    Call call = 0;
    AuctionOrder order;  ///< At the clearing price.
};
TAKT_DESCRIBE(Allotment, call, order)

struct WaitingKey {
    Entity market;
    std::int64_t arrival = 0;
};
TAKT_DESCRIBE(WaitingKey, market, arrival)

struct Unmatched {
    Entity trader;
    Allotment left;
};
TAKT_DESCRIBE(Unmatched, trader, left)

/// Invariant: a market's rows are all of one call, side and price.
struct Waiting : Table<Waiting, WaitingKey, Unmatched> {};
TAKT_DESCRIBE_AS(Waiting, "AuctionQueue")

/// Removes the waiting allotments, whose counterparties were rejected.
struct EndCalls {};
TAKT_DESCRIBE(EndCalls)

struct Sealed {
    Proposal* set;
    AuctionOrder order;
    Quantity allotted = 0;
};

/// Checks orders one by one, taking the same trader's earlier orders into account.
class Admission {
public:
    explicit Admission(const Reader& world) : world_{world} {}

    /// Returns why the order is refused, or "" if it is admitted.
    std::string admit(Entity trader, const AuctionOrder& order) {
        const auto& [market, side, price, quantity] = order;
        if (const auto fault = fault_in(world_, trader, market, side, price, quantity);
            !fault.empty()) {
            return std::string{fault};
        }
        Quotes& own = quotes_[{trader, market}];
        const Quotes widened{side == Side::buy ? std::max(own.bid, price) : own.bid,
                             side == Side::sell ? std::min(own.ask, price) : own.ask};
        if (widened.bid >= widened.ask) {
            return "cannot trade with oneself";
        }
        const Due owed = due(world_.get<Market>(market), side, price, quantity);
        Amount& promised = promised_[{trader, owed.asset}];
        if (owed.amount > ledger::available(world_, trader, owed.asset) - promised) {
            return shortage_of(owed);
        }
        undo_.push_back({&promised, promised, &own, own});
        promised += owed.amount;
        own = widened;
        return {};
    }

    /// Ends a set. If the set is dropped, its orders no longer count against their traders.
    void end_set(bool dropped) {
        for (; !undo_.empty(); undo_.pop_back()) {
            if (const Undo& last = undo_.back(); dropped) {
                *last.promised = last.old_promised;
                *last.quotes = last.old_quotes;
            }
        }
    }

private:
    struct Quotes {
        Amount bid = -1;
        Amount ask = INT64_MAX;
    };

    struct Undo {
        Amount* promised;
        Amount old_promised;
        Quotes* quotes;
        Quotes old_quotes;
    };

    const Reader& world_;
    std::vector<Undo> undo_;
    std::map<std::pair<Entity, Entity>, Quotes> quotes_;
    std::map<std::pair<Entity, std::string>, Amount> promised_;
};

/// Allots as much as can trade. Returns the clearing price, or nullopt if nothing trades.
std::optional<Amount> clear(std::vector<Sealed*> bids, std::vector<Sealed*> asks) {
    const auto price_of = [](const Sealed* each) { return each->order.price; };
    std::ranges::stable_sort(bids, std::greater{}, price_of);
    std::ranges::stable_sort(asks, std::less{}, price_of);
    const auto left = [](const Sealed* each) { return each->order.quantity - each->allotted; };
    auto bid = bids.begin();
    auto ask = asks.begin();
    std::optional<Amount> low;
    Amount high;
    while (bid != bids.end() && ask != asks.end() && price_of(*bid) >= price_of(*ask)) {
        const Quantity quantity = std::min(left(*bid), left(*ask));
        (*bid)->allotted += quantity;
        (*ask)->allotted += quantity;
        low = price_of(*ask);
        high = price_of(*bid);
        bid += left(*bid) == 0 ? 1 : 0;
        ask += left(*ask) == 0 ? 1 : 0;
    }
    if (!low) {
        return std::nullopt;
    }
    // Narrow the range so that no unfilled bid is above the price, and no unfilled ask below it.
    low = bid == bids.end() ? *low : std::max(*low, price_of(*bid));
    high = ask == asks.end() ? high : std::min(high, price_of(*ask));
    return (*low + high) / 2;
}

/// Takes the auction orders out of their sets, and drops each set that holds an invalid order.
std::vector<Sealed> unseal(std::span<Proposal> sets, const Reader& world) {
    Admission admission{world};
    std::vector<Sealed> orders;
    for (Proposal& set : sets) {
        const std::size_t before = orders.size();
        for (const Update update : set.updates()) {
            if (update.verb() != Verb::apply || !update.targets<AuctionOrder>()) {
                continue;
            }
            orders.push_back({&set, update.value().as<AuctionOrder>()});
            set.erase(update);
            if (const std::string fault = admission.admit(set.actor(), orders.back().order);
                !fault.empty()) {
                set.drop(fault);
                orders.erase(orders.begin() + static_cast<std::ptrdiff_t>(before), orders.end());
                break;
            }
        }
        admission.end_set(orders.size() == before);
    }
    return orders;
}

void call_auction(std::span<Proposal> sets, Context& ctx) {
    std::vector<Sealed> orders = unseal(sets, ctx);
    std::map<Entity, std::array<std::vector<Sealed*>, 2>> by_market;
    for (Sealed& each : orders) {
        by_market[each.order.market][each.order.side == Side::buy ? 0 : 1].push_back(&each);
    }
    std::map<Entity, std::optional<Amount>> prices;
    for (auto& [market, sides] : by_market) {
        prices[market] = clear(std::move(sides[0]), std::move(sides[1]));
    }
    const Call call = ctx.rng().next();
    for (const auto& [set, order, allotted] : orders) {
        if (allotted != 0) {
            set->apply(
                Allotment{call, {order.market, order.side, *prices[order.market], allotted}});
        }
    }
}

std::optional<std::pair<WaitingKey, Unmatched>> first_waiting(const Reader& world, Entity market) {
    const auto rows = world.table<Waiting>();
    const auto first = rows.lower_bound({market, 0});
    if (first == rows.end() || (*first).key.market != market) {
        return std::nullopt;
    }
    return std::pair{(*first).key, (*first).value};
}

void accept_allotment(Staged& staged, Entity trader, const Allotment& allotment) {
    auto [market, side, price, left] = allotment.order;
    const Market* terms = admit(staged, market, side, price, left);
    if (terms == nullptr || !require_cover(staged, due(*terms, side, price, left))) {
        return;
    }
    while (left != 0) {
        auto waiting = first_waiting(staged, market);
        const bool current = waiting && waiting->second.left.call == allotment.call;
        if (!waiting || (current && waiting->second.left.order.side == side)) {
            staged.insert(Waiting::row({market, next_number(staged)}),
                          {trader, {allotment.call, {market, side, price, left}}});
            return;
        }
        auto& [key, other] = *waiting;
        Quantity& wanted = other.left.order.quantity;
        const Quantity quantity = std::min(left, wanted);
        if (current &&
            covers(staged, {other.trader}, due(*terms, opposite(side), price, quantity))) {
            settle(staged, market, *terms, side, {other.trader}, price, quantity);
            left -= quantity;
            wanted -= quantity;
        } else {
            current ? staged.emit(Lapsed{market, other.trader}) : void();
            wanted = 0;
        }
        wanted == 0 ? staged.remove(Waiting::row(key)) : staged.set(Waiting::row(key), other);
    }
}

void forget_waiting(Staged& staged, const EndCalls& /*unused*/) {
    for (const auto& row : staged.table<Waiting>()) {
        staged.remove(Waiting::row(row.key));
    }
}

}  // namespace

void end_calls(Context& ctx) {
    if (!ctx.table<Waiting>().empty()) {
        UpdateSet set = ctx.propose();
        set.set_priority(INT32_MIN);
        set.apply(EndCalls{});
    }
}

void add_auction(SystemBuilder& system) {
    system.owns<Waiting>().reads<Waiting>().writes<EndCalls>();
    system.accept("end calls", forget_waiting).writes<Waiting>();
    system.resolve_all<AuctionOrder>("call auction", call_auction);
    declare_settlement_access(system.accept("allotment", accept_allotment)).writes<Waiting>();
    // This acceptor only rejects. It declares `Allotment` because the resolver substitutes that.
    system
        .accept(
            "auction order",
            [](Staged& staged, const AuctionOrder&) {
                staged.reject(
                    "an auction order must be proposed or submitted, for the auction to see it");
            })
        .writes<Allotment>();
}

}  // namespace takt::market
