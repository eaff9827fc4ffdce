// Auctions of unsold estates, and sales between players.

#include "estates/moves.hpp"

namespace takt::models::estate_game {
namespace {

std::vector<Bid> usual_bids(const Reader& world, Entity player) {
    std::vector<Bid> bids;
    for (std::int64_t halves = 0; halves != 4 && world.try_resource<Lot>() != nullptr; ++halves) {
        const std::int64_t amount =
            world.get<Estate>(world.resource<Lot>().estate).worth * halves / 2;
        if (amount <= cash_of(world, player)) {
            bids.push_back({amount});
        }
    }
    return bids;
}

void check_bid(Staged& staged, const Bid& bid) {
    staged.require(bid.amount >= 0 && bid.amount <= cash_of(staged, staged.entity()),
                   "a bid must be from 0 to your cash");
}

// The highest bidder wins and pays the second-highest bid. Ties are broken at random.
void knock_down(Staged& staged, turns::Orders<Bid> bids) {
    const Entity estate = staged.resource<Lot>().estate;
    staged.remove<Lot>(resource);
    staged.rng().shuffle(bids);
    std::ranges::stable_sort(bids, std::greater{},
                             [](const auto& each) { return each.second.amount; });
    if (!bids.empty() && bids[0].second.amount != 0) {
        const Auctioned sale{
            estate, bids[0].first,
            std::max<std::int64_t>(bids.size() > 1 ? bids[1].second.amount : 0, 1)};
        pay(staged, sale.buyer, {}, sale.price);
        staged.apply(ledger::Issue{sale.buyer, 1, staged.name_of(estate), "town"});
        staged.emit(sale);
    } else {
        staged.emit(Unsold{estate});
    }
    start_clock(staged);
}

std::uint64_t sell(Staged& staged, Entity seller, const Sell& order) {
    if (!turns::require_turn(staged, "trade")) {
        return 0;
    }
    const auto turn = staged.resource<turns::Turns>();
    if (staged.get<Pawn>(seller).offered_in == turn.number) {
        staged.reject("you can make one offer in a turn");
    } else if (!staged.has<Estate>(order.estate) || owner_of(staged, order.estate) != seller) {
        staged.reject("that is not your estate");
    } else if (std::ranges::count(turns::remaining(staged), order.to) == 0) {
        staged.reject("that player is not in the game");
    } else {
        staged.set(seller, &Pawn::offered_in, turn.number);
        const std::uint64_t round_of_actions = turn.players.size() * (turn.players.size() + 4);
        return staged
            .apply(market::MakeOffer{order.estate, market::Side::sell, order.price, 1, order.to,
                                     staged.tick() + round_of_actions})
            .as<market::OfferId>();
    }
    return 0;
}

std::vector<Sell> usual_sales(const Reader& world, Entity seller) {
    std::vector<Sell> sales;
    const auto& turn = world.resource<turns::Turns>();
    if (turn.player != seller || turn.phase != "trade" || world.try_resource<Lot>() != nullptr ||
        world.get<Pawn>(seller).offered_in == turn.number) {
        return sales;
    }
    // Offer each estate to every other player who owns an estate in its district.
    for (const Entity estate : estates_of(world, seller)) {
        const auto& terms = world.get<Estate>(estate);
        for (const Entity buyer : turns::remaining(world)) {
            const auto is_near = [&](Entity other) {
                return world.get<Estate>(other).district == terms.district;
            };
            if (buyer != seller && std::ranges::any_of(estates_of(world, buyer), is_near)) {
                sales.push_back({estate, buyer, terms.worth * 3 / 2});
            }
        }
    }
    return sales;
}

}  // namespace

void start_auction(Staged& staged, Entity estate) {
    staged.insert(resource, Lot{estate});
    staged.apply(turns::collect<Bid>());
}

void add_deals(Schedule& schedule) {
    turns::sealed<Bid>(schedule, knock_down, check_bid);
    schedule.game().candidates<Bid>(usual_bids);
    schedule.action("sell", sell);
    schedule.action("buy", [](Staged& staged, const Buy& order) {
        if (turns::require_turn(staged, "trade")) {
            staged.apply(market::AcceptOffer{order.offer});
        }
    });
    schedule.register_types<Lot>();
    schedule.game()
        .candidates<Sell>(usual_sales)
        .candidates<Buy>([](const Reader& world, Entity player) {
            std::vector<Buy> buys;
            for (const market::Offer& offer : market::offers_for(world, player)) {
                buys.push_back({offer.id});
            }
            return buys;
        });
}

}  // namespace takt::models::estate_game
