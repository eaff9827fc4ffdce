#include "estates/moves.hpp"

namespace takt::models::estate_game {
namespace {

void hand_over(Staged& staged, Entity from, Entity to, std::int64_t amount,
               const std::string& asset = {}) {
    if (amount != 0) {
        to ? staged.apply(ledger::Transfer{from, to, amount, asset})
           : staged.apply(ledger::Retire{from, amount, asset, "town"});
    }
}

}  // namespace

std::vector<std::string> deed_names() {
    return {"tannery", "ropewalk",   "boatyard",  "orchard", "apiary",    "vineyard",
            "forge",   "glassworks", "printshop", "theatre", "bathhouse", "observatory"};
}

// Each side of the board is a corner and a district of three.
void lay_out(Simulation& sim) {
    const Charter charter = sim.world().resource<Charter>();
    std::vector<Entity> players;
    for (const char* name : {"red", "blue", "green", "yellow", "black", "white"}) {
        if (std::ssize(players) != charter.players) {
            players.push_back(ledger::open(sim, name, charter.cash));
            static_cast<void>(
                sim.edit([&](UpdateSet& set) { set.insert(players.back(), Pawn{}); }));
        }
    }
    std::int32_t number = 0;
    for (const std::string& name : deed_names()) {
        sim.spawn(name,
                  Estate{number + number / 3 + 1, number / 3, 40 + 10 * number, 12 + 4 * number},
                  market::Market{name, {}, false});
        ++number;
    }
    sim.set_resource(Round{});
    sim.apply(turns::Begin{.players = players, .phases = {"roll", "trade"}});
}

std::int64_t cash_of(const Reader& world, Entity player) {
    return static_cast<std::int64_t>(ledger::holding(world, player).balance.units() /
                                     ledger::Amount{1}.units());
}

Entity owner_of(const Reader& world, Entity estate) {
    for (const Entity player : turns::remaining(world)) {
        if (ledger::holding(world, player, std::string{world.name_of(estate)}).balance != 0) {
            return player;
        }
    }
    return {};
}

std::vector<Entity> estates_of(const Reader& world, Entity player) {
    std::vector<Entity> estates;
    for (const auto& [deed, held] :
         world.table<ledger::Goods>().range({player, ""}, {player, "~"})) {
        estates.push_back(world.find(deed.asset));
    }
    return estates;
}

std::int64_t rent_for(const Reader& world, const Estate& estate, Entity owner) {
    const auto in_district = [&](Entity other) {
        return world.get<Estate>(other).district == estate.district;
    };
    return estate.rent * std::ranges::count_if(estates_of(world, owner), in_district);
}

Entity estate_on(const Reader& world, std::int32_t square) {
    Entity estate;
    world.each(
        [&](Entity each, const Estate& terms) { estate = terms.square == square ? each : estate; });
    return estate;
}

std::int64_t net_worth(const Reader& world, Entity player) {
    std::int64_t worth = cash_of(world, player);
    for (const Entity estate : estates_of(world, player)) {
        worth += world.get<Estate>(estate).worth;
    }
    return worth;
}

bool pay(Staged& staged, Entity payer, Entity creditor, std::int64_t amount) {
    const bool can_pay = cash_of(staged, payer) >= amount;
    can_pay ? hand_over(staged, payer, creditor, amount) : go_bankrupt(staged, payer, creditor);
    return can_pay;
}

void go_bankrupt(Staged& staged, Entity player, Entity creditor) {
    hand_over(staged, player, creditor, cash_of(staged, player));
    for (const Entity estate : estates_of(staged, player)) {
        hand_over(staged, player, creditor, 1, staged.name_of(estate));
    }
    staged.emit(Bankrupt{player, creditor});
    staged.apply(turns::Eliminate{player});
}

}  // namespace takt::models::estate_game
