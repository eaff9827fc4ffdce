// Standing offers, which are open to anyone or made to one trader.
// Invariant: each of `StandingOffers` is in `OffersByTarget` and, if it expires, `OffersByExpiry`.

#include "market/settlement.hpp"

#include <algorithm>

namespace takt::market {
namespace {

struct Standing {
    Entity maker;
    MakeOffer terms;
    ledger::HoldId hold = 0;
};
TAKT_DESCRIBE_AS(Standing, "StandingOffer", maker, terms, hold)

struct StandingOffers : Table<StandingOffers, OfferId, Standing> {};
TAKT_DESCRIBE(StandingOffers)

struct TargetKey {
    Entity target;  ///< Null for an open offer.
    OfferId offer = 0;
};
TAKT_DESCRIBE(TargetKey, target, offer)

struct OffersByTarget : Table<OffersByTarget, TargetKey, bool> {};
TAKT_DESCRIBE(OffersByTarget)

struct ExpiryKey {
    std::uint64_t tick = 0;
    OfferId offer = 0;
};
TAKT_DESCRIBE(ExpiryKey, tick, offer)

struct OffersByExpiry : Table<OffersByExpiry, ExpiryKey, bool> {};
TAKT_DESCRIBE(OffersByExpiry)

/// Ends every offer whose last tick has come, and the offers that `orphans_due` returns.
struct ExpireOffers {};
TAKT_DESCRIBE(ExpireOffers)

std::optional<OfferId> first_due(const Reader& world) {
    const auto rows = world.table<OffersByExpiry>();
    if (rows.empty() || rows.front().key.tick > world.tick()) {
        return std::nullopt;
    }
    return rows.front().key.offer;
}

bool has_expired(const Reader& world, const MakeOffer& terms) {
    return terms.expires && *terms.expires < world.tick();
}

bool is_orphaned(const Reader& world, const Standing& offer) {
    return !world.alive(offer.maker) || !world.alive(offer.terms.target.value_or(offer.maker));
}

/// Returns the offers whose maker or target was destroyed. Nothing notifies the market of that, so
/// it scans all offers, but only every 64 ticks.
std::vector<OfferId> orphans_due(const Reader& world) {
    constexpr std::uint64_t ticks_between_searches = 64;
    std::vector<OfferId> orphans;
    if (world.tick() % ticks_between_searches == 0) {
        for (const auto& [id, offer] : world.table<StandingOffers>()) {
            if (is_orphaned(world, offer)) {
                orphans.push_back(id);
            }
        }
    }
    return orphans;
}

/// Rejects an offer that the actor may not see as unknown too, so that the receipt leaks nothing.
const Standing* find_offer(Staged& staged, OfferId id) {
    const Standing* offer = staged.try_get(StandingOffers::row(id));
    const Entity actor = staged.entity();
    if (offer == nullptr || has_expired(staged, offer->terms) || !staged.alive(offer->maker) ||
        (offer->terms.target.value_or(actor) != actor && offer->maker != actor)) {
        staged.reject("unknown offer");
        return nullptr;
    }
    return offer;
}

void end_offer(Staged& staged, OfferId id, const Standing& offer) {
    staged.remove(StandingOffers::row(id));
    staged.remove(OffersByTarget::row({offer.terms.target.value_or(Entity{}), id}));
    if (offer.terms.expires) {
        staged.remove(OffersByExpiry::row({*offer.terms.expires, id}));
    }
    release_funds(staged, offer.hold);
}

OfferId make_offer(Staged& staged, Entity maker, const MakeOffer& offer) {
    const Market* terms = admit(staged, offer.market, offer.side, offer.price, offer.quantity);
    if (terms == nullptr) {
        return 0;
    }
    if (offer.target == maker) {
        staged.reject("cannot trade with oneself");
    } else if (offer.target && !staged.has<ledger::Account>(*offer.target)) {
        staged.reject("the target has no account");
    } else if (has_expired(staged, offer)) {
        staged.reject("the offer has expired already");
    } else if (const auto hold = reserve_funds(
                   staged, *terms, due(*terms, offer.side, offer.price, offer.quantity))) {
        const auto id = static_cast<OfferId>(next_number(staged));
        staged.insert(StandingOffers::row(id), {maker, offer, *hold});
        staged.insert(OffersByTarget::row({offer.target.value_or(Entity{}), id}), true);
        if (offer.expires) {
            staged.insert(OffersByExpiry::row({*offer.expires, id}), true);
        }
        return id;
    }
    return 0;
}

void accept_offer(Staged& staged, Entity taker, const AcceptOffer& order) {
    const Standing* offer = find_offer(staged, order.offer);
    if (offer == nullptr) {
        return;
    }
    const auto& [market, side, price, quantity, target, expires] = offer->terms;
    const Party maker{offer->maker, offer->hold};
    const Market* terms = admit(staged, market, opposite(side), price, quantity);
    if (terms == nullptr) {
        return;
    }
    if (maker.trader == taker) {
        staged.reject("cannot trade with oneself");
    } else if (!covers(staged, maker, due(*terms, side, price, quantity))) {
        staged.reject("the offer is no longer covered");
    } else if (require_cover(staged, due(*terms, opposite(side), price, quantity))) {
        settle(staged, market, *terms, opposite(side), maker, price, quantity);
        end_offer(staged, order.offer, *offer);
    }
}

void withdraw_offer(Staged& staged, Entity actor, const WithdrawOffer& order) {
    if (const Standing* offer = find_offer(staged, order.offer)) {
        offer->maker == actor ? end_offer(staged, order.offer, *offer)
                              : staged.reject("only its maker can withdraw an offer");
    }
}

void end_expired(Staged& staged, const ExpireOffers& /*unused*/) {
    while (const std::optional<OfferId> id = first_due(staged)) {
        const Standing& offer = *staged.try_get(StandingOffers::row(*id));
        end_offer(staged, *id, offer);
    }
    for (const OfferId id : orphans_due(staged)) {
        end_offer(staged, id, *staged.try_get(StandingOffers::row(id)));
    }
}

}  // namespace

// The set has the lowest priority, so that an offer can be accepted throughout its last tick.
void expire_offers(Context& ctx) {
    if (first_due(ctx) || !orphans_due(ctx).empty()) {
        UpdateSet set = ctx.propose();
        set.set_priority(INT32_MIN);
        set.apply(ExpireOffers{});
    }
}

Offers offers_for(const Reader& world, Entity viewer) {
    Offers offers;
    const auto standing = world.table<StandingOffers>();
    const auto gather = [&](Entity target) {
        for (const auto& row :
             world.table<OffersByTarget>().range({target, 0}, {target, UINT64_MAX})) {
            const Standing& offer = *standing.try_get(row.key.offer);
            if (offer.maker != viewer && !is_orphaned(world, offer) &&
                !has_expired(world, offer.terms)) {
                offers.push_back({row.key.offer, offer.maker, offer.terms});
            }
        }
    };
    gather({});
    if (viewer) {
        gather(viewer);
    }
    std::ranges::sort(offers, {}, &Offer::id);
    return offers;
}

bool has_offers(const Reader& world, Entity market) {
    const auto offers = world.table<StandingOffers>();
    return std::any_of(offers.begin(), offers.end(), [&](const auto& row) {
        return row.value.terms.market == market && !is_orphaned(world, row.value);
    });
}

void hide_offers(Game game) {
    const auto may_see = [](const Viewing& viewing, OfferId id) {
        const Standing& offer = *viewing.world.try_get(StandingOffers::row(id));
        return !offer.terms.target || viewing.viewer == *offer.terms.target ||
               viewing.viewer == offer.maker;
    };
    game.bookkeeping<OffersByTarget, OffersByExpiry>();
    game.secret<StandingOffers>([=](const Viewing& viewing, const Standing&) {
        return may_see(viewing, viewing.key.as<OfferId>());
    });
    game.secret<OffersByTarget>([=](const Viewing& viewing, bool) {
        return may_see(viewing, viewing.key.as<TargetKey>().offer);
    });
    game.secret<OffersByExpiry>([=](const Viewing& viewing, bool) {
        return may_see(viewing, viewing.key.as<ExpiryKey>().offer);
    });
}

std::vector<Type> offer_tables() {
    return {type_of<StandingOffers>(), type_of<OffersByTarget>()};
}

void add_offers(SystemBuilder& system) {
    system.owns<StandingOffers>().owns<OffersByTarget>().owns<OffersByExpiry>();
    system.reads<StandingOffers, OffersByExpiry>().writes<ExpireOffers>();
    for (const RuleBuilder& rule :
         {system.accept("make offer", make_offer), system.accept("accept offer", accept_offer),
          system.accept("withdraw offer", withdraw_offer),
          system.accept("expire offers", end_expired)}) {
        declare_settlement_access(rule).writes<StandingOffers, OffersByTarget, OffersByExpiry>();
    }
    system.provide("offers", [](Entity viewer, Context& ctx) { return offers_for(ctx, viewer); })
        .reads(offer_tables());
}

}  // namespace takt::market
