// How `estates` looks on the server's page.

#include "estates/moves.hpp"

#include <takt/cards.hpp>
#include <takt/display.hpp>
#include <takt/text.hpp>

namespace takt::models::estate_game {
namespace {

using display::Color;
using display::Highlight;
using std::to_string;

std::string called(const Reader& world, Entity entity) {
    return std::string{world.name_of(entity)};
}

std::string corner_name(std::int32_t square) {
    return square == 0 ? "start" : square == 8 ? "park" : "toll gate";
}

std::optional<market::Offer> offer_to(const Reader& world, Entity player, market::OfferId id) {
    const market::Offers offers = market::offers_for(world, player);
    const auto found = std::ranges::find(offers, id, &market::Offer::id);
    return found == offers.end() ? std::nullopt : std::optional{*found};
}

std::string terms_of(const Reader& world, const market::Offer& offer) {
    return "the " + called(world, offer.terms.market) + " from " + called(world, offer.maker) +
           " for " + takt::to_string(offer.terms.price);
}

display::Spot show_square(const Reader& world, std::int32_t square) {
    display::Spot spot{corner_name(square), square == 0   ? "collect " + to_string(salary)
                                            : square == 8 ? "free"
                                                          : "pay " + to_string(toll)};
    const Lot* lot = world.try_resource<Lot>();
    if (const Entity estate = estate_on(world, square)) {
        const auto& terms = world.get<Estate>(estate);
        spot = {.text = called(world, estate),
                .owner = owner_of(world, estate),
                .color = std::array{Color::brown, Color::green, Color::orange, Color::purple}.at(
                    static_cast<std::size_t>(terms.district))};
        spot.note = spot.owner ? "rent " + to_string(rent_for(world, terms, spot.owner))
                    : lot != nullptr && lot->estate == estate ? "for sale"
                                                              : "worth " + to_string(terms.worth);
    }
    for (const Entity player : turns::remaining(world)) {
        world.get<Pawn>(player).square == square ? spot.pieces.push_back(player) : void();
    }
    const Landed* last = world.try_resource<Landed>();
    spot.highlight = last != nullptr && last->square == square ? Highlight::last : Highlight::none;
    return spot;
}

std::string caption_for(const Reader& world, Entity viewer) {
    if (world.try_resource<turns::Outcome>() != nullptr) {
        std::vector<Entity> players = turns::remaining(world);
        std::ranges::stable_sort(players, std::greater{},
                                 [&](Entity player) { return net_worth(world, player); });
        std::vector<std::string> fortunes;
        fortunes.reserve(players.size());
        for (const Entity player : players) {
            fortunes.push_back(called(world, player) + ' ' + to_string(net_worth(world, player)));
        }
        return "Final worth: " + join(fortunes) + '.';
    }
    if (const Lot* lot = world.try_resource<Lot>()) {
        const auto& terms = world.get<Estate>(lot->estate);
        return "Sealed bids for the " + called(world, lot->estate) + ": worth " +
               to_string(terms.worth) + ", rent " + to_string(terms.rent) +
               ". The top bidder pays the second bid.";
    }
    const Round* round = world.try_resource<Round>();
    std::string caption = round == nullptr ? ""
                                           : "Round " + to_string(round->number) + " of " +
                                                 to_string(world.resource<Charter>().rounds) + ". ";
    for (const market::Offer& offer :
         viewer ? market::offers_for(world, viewer) : market::Offers{}) {
        caption += "You may buy " + terms_of(world, offer) + " after your roll. ";
    }
    return caption.substr(0, caption.find_last_not_of(' ') + 1);
}

display::Scene show_town(const Reader& world, Entity viewer) {
    display::Scene scene{{{display::Layout::track, "Town"}, {display::Layout::dice, "Last roll"}},
                         caption_for(world, viewer)};
    for (std::int32_t square = 0; square != squares; ++square) {
        scene.areas[0].spots.push_back(show_square(world, square));
    }
    const auto* rolled = world.try_resource<cards::Rolled>();
    for (const std::int32_t die : rolled == nullptr ? std::vector<std::int32_t>{} : rolled->dice) {
        scene.areas[1].spots.push_back({to_string(die)});
    }
    return scene;
}

std::vector<std::string> show_fortune(const Reader& world, Entity player) {
    std::vector<std::string> deeds;
    for (const Entity estate : estates_of(world, player)) {
        deeds.push_back(called(world, estate));
    }
    return {"Cash: " + to_string(cash_of(world, player)),
            "Worth: " + to_string(net_worth(world, player)),
            "Owns: " + (deeds.empty() ? "nothing" : join(deeds))};
}

void add_labels(Game game) {
    game.label<Done>([](const Reader&, Entity, const Done&) { return "End turn"; });
    game.label<Bid>([](const Reader&, Entity, const Bid& bid) {
        return bid.amount == 0 ? "Pass" : "Bid " + to_string(bid.amount);
    });
    game.label<Sell>([](const Reader& world, Entity, const Sell& order) {
        return "Offer the " + called(world, order.estate) + " to " + called(world, order.to) +
               " for " + to_string(order.price);
    });
    game.label<Buy>([](const Reader& world, Entity player, const Buy& order) {
        const std::optional<market::Offer> offer = offer_to(world, player, order.offer);
        return offer ? "Buy " + terms_of(world, *offer) : "";
    });
}

/// Narrates a type with the actor's name and then fixed words.
template <class T>
void narrate_as(Game game, const std::string& words) {
    game.narrate<T>([words](const Reader& world, Entity actor, const T&) {
        return words.empty() ? "" : called(world, actor) + ' ' + words;
    });
}

void narrate_turns(Game game) {
    narrate_as<Roll>(game, "");
    narrate_as<Done>(game, "ended their turn.");
    narrate_as<Resign>(game, "resigned.");
    narrate_as<SalaryPaid>(game, "passed the start, and collected " + to_string(salary) + '.');
    narrate_as<TollDue>(game, "must pay the town a toll of " + to_string(toll) + '.');
    game.narrate<turns::DeadlinePassed>(
        [](const Reader&, Entity, const turns::DeadlinePassed&) { return "The time is up."; });
    game.narrate<Landed>([](const Reader& world, Entity player, const Landed& landed) {
        const Entity estate = estate_on(world, landed.square);
        return called(world, player) + " landed on the " +
               (estate ? called(world, estate) : corner_name(landed.square)) + '.';
    });
    game.narrate<RentDue>([](const Reader& world, Entity, const RentDue& due) {
        return called(world, due.tenant) + " must pay " + called(world, due.owner) + ' ' +
               to_string(due.rent) + " in rent.";
    });
    game.narrate<Bankrupt>([](const Reader& world, Entity, const Bankrupt& ruin) {
        return called(world, ruin.player) + " is out, and " +
               (ruin.creditor ? called(world, ruin.creditor) : "the town") +
               " takes all that they had.";
    });
}

void narrate_deals(Game game) {
    game.narrate<Bid>([](const Reader& world, Entity player, const Bid& bid) {
        return called(world, player) + " sealed a bid of " + to_string(bid.amount) + '.';
    });
    game.narrate(
        Type::record("ShownBid", {{"player", type_of<Entity>()}, {"order", type_of<Bid>()}}),
        [](const Reader& world, Entity, ValueView shown) {
            const std::int64_t amount = shown["order"].as<Bid>().amount;
            return called(world, shown["player"].as<Entity>()) +
                   (amount == 0 ? " passed." : " bid " + to_string(amount) + '.');
        });
    game.narrate<Auctioned>([](const Reader& world, Entity, const Auctioned& sale) {
        return called(world, sale.buyer) + " won the " + called(world, sale.estate) +
               ", and paid the town " + to_string(sale.price) + '.';
    });
    game.narrate<Unsold>([](const Reader& world, Entity, const Unsold& lot) {
        return "Nobody bid for the " + called(world, lot.estate) + '.';
    });

    const auto is_party = [](const Viewing& viewing, const Sell& order) {
        return viewing.viewer == viewing.entity || viewing.viewer == order.to;
    };
    game.secret(&Sell::estate, is_party).secret(&Sell::to, is_party).secret(&Sell::price, is_party);
    game.narrate<Sell>([](const Reader& world, Entity seller, const Sell& order) {
        return called(world, seller) +
               (!order.to ? " made a private offer."
                          : " offered the " + called(world, order.estate) + " to " +
                                called(world, order.to) + " for " + to_string(order.price) + '.');
    });
    narrate_as<Buy>(game, "");
    game.narrate<market::Traded>([](const Reader& world, Entity, const market::Traded& trade) {
        return called(world, trade.buyer) + " bought the " + called(world, trade.market) +
               ", and paid " + called(world, trade.seller) + ' ' + takt::to_string(trade.price) +
               '.';
    });
}

}  // namespace

void add_display(Game game) {
    game.explain(
        "Be the richest after the last round, or the last who is not bankrupt.",
        "On your turn, roll and move round the town. You collect 30 for passing the start, and pay "
        "25 at a toll gate. A double gives you another turn.\n\n"
        "If you land on an unsold estate, everybody bids for it in secret. The highest bidder gets "
        "it, and pays the second-highest bid.\n\n"
        "If you land on another's estate, you pay its rent, times the number of estates that its "
        "owner has of that colour. If you cannot pay, you are out.\n\n"
        "Before you end your turn, you may offer one estate to another player, and accept any "
        "offer that was made to you. Your worth is your cash and the worth of your estates.");
    game.show_table(show_town).show_player(show_fortune);
    add_labels(game);
    narrate_turns(game);
    narrate_deals(game);
}

}  // namespace takt::models::estate_game
