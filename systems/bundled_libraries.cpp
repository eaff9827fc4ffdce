#include <takt/bundled_libraries.hpp>
#include <takt/cards.hpp>
#include <takt/grid.hpp>
#include <takt/network.hpp>
#include <takt/plane.hpp>
#include <takt/traders.hpp>
#include <takt/turns.hpp>

namespace takt {
namespace {

using Words = std::vector<std::string>;

auto without_words(void (*add)(Schedule&)) {
    return [add](Schedule& schedule, const Words& words) {
        if (!words.empty()) {
            throw Error{"this library takes no arguments"};
        }
        add(schedule);
    };
}

/// A `ledger::Audit` with the result of its `ok`, which a script cannot work out in floats.
struct CheckedAudit {
    std::string asset;
    ledger::Amount issued;
    ledger::Amount retired;
    ledger::Amount balances;
    ledger::Amount held;
    ledger::Amount in_holds;
    bool ok = false;
};
TAKT_DESCRIBE(CheckedAudit, asset, issued, retired, balances, held, in_holds, ok)

std::vector<CheckedAudit> checked_audits(const Reader& world) {
    std::vector<CheckedAudit> audits;
    std::ranges::transform(
        ledger::audit(world), std::back_inserter(audits), [](const ledger::Audit& each) {
            return CheckedAudit{each.asset, each.issued,   each.retired, each.balances,
                                each.held,  each.in_holds, each.ok()};
        });
    return audits;
}

/// The steps are `resolve`, which gets a list of `{ player, order }`, and perhaps `check`.
void add_sealed(Schedule& schedule, const Type& order, const std::vector<Library::Step>& steps) {
    if (steps.empty() || steps.size() > 2) {
        throw Error{
            "expected a function that resolves the orders, and perhaps one that checks each"};
    }
    const Type list = Type::vector(
        Type::record("Given" + order.name(), {{"player", type_of<Entity>()}, {"order", order}}));
    const auto resolve = [list, step = steps[0]](Staged& staged,
                                                 const turns::Orders<Value>& orders) {
        Value all{list};
        all.edit().resize(orders.size());
        for (std::size_t i = 0; i != orders.size(); ++i) {
            all.edit().at(i)["player"].as<Entity>() = orders[i].first;
            all.edit().at(i)["order"].assign(orders[i].second);
        }
        step(staged, all);
    };
    turns::sealed(
        schedule, order, resolve, steps.size() == 2 ? steps[1] : [](Staged&, ValueView) {});
}

Library ledger_library() {
    using namespace ledger;
    Library library{"ledger",
                    [](Schedule& schedule, const Words& goods) { ledger::add(schedule, goods); }};
    library.type<Account>("Account").type<Goods>("Goods").type<Holds>("Holds").type<Supply>(
        "Supply");
    library.type<Transfer>("Transfer")
        .type<Swap>("Swap")
        .type<Issue>("Issue")
        .type<Retire>("Retire");
    library.type<SetCredit>("SetCredit").type<Hold>("Hold").type<Release>("Release");
    library.type<Split>("Split");
    return library.function("holding", holding)
        .function("available", available)
        .function("audit", checked_audits);
}

Library market_library() {
    using namespace market;
    Library library{"market", without_words(market::add)};
    library.type<Market>("Market").type<Ticker>("Ticker").type<Traded>("Traded").type<Lapsed>(
        "Lapsed");
    library.type<LimitOrder>("LimitOrder")
        .type<MarketOrder>("MarketOrder")
        .type<CancelOrder>("CancelOrder");
    library.type<CancelOwn>("CancelOwn")
        .type<CancelBook>("CancelBook")
        .type<AuctionOrder>("AuctionOrder");
    library.type<MakeOffer>("MakeOffer")
        .type<AcceptOffer>("AcceptOffer")
        .type<WithdrawOffer>("WithdrawOffer");
    library.function(
        "book",
        +[](const Reader& world, Entity where, Side side, std::optional<std::uint32_t> most) {
            return book(world, where, side, most.value_or(UINT32_MAX));
        });
    return library.function("best", best).function("offers_for", offers_for);
}

Library traders_library() {
    using namespace traders;
    Library library{"traders", [](Schedule& schedule, const Words& stage) {
                        traders::add(schedule, stage.empty() ? Stage::update : Stage{stage[0]});
                    }};
    library.type<Trader>("Trader")
        .type<ZeroIntelligence>("ZeroIntelligence")
        .type<MarketMaker>("MarketMaker");
    return library.type<Momentum>("Momentum")
        .type<MeanReversion>("MeanReversion")
        .type<ValueInvestor>("ValueInvestor");
}

Library grid_library() {
    using namespace grid;
    Library library{"grid", without_words(grid::add)};
    library.type<Grid>("Grid").type<Cell>("Cell").type<MoveTo>("MoveTo");
    library.type<Velocity>("Velocity").type<Follows>("Follows");
    library.function(
        "within", +[](const Reader& world, Cell centre, std::int32_t radius, Entity self) {
            const Neighbours found = within(world, centre, radius, self);
            return std::vector<Neighbour>(found.begin(), found.end());
        });
    return library.function("random_empty_cell", random_empty_cell);
}

Library plane_library() {
    using namespace plane;
    Library library{"plane", without_words(plane::add)};
    library.type<Plane>("Plane")
        .type<Position>("Position")
        .type<Velocity>("Velocity")
        .type<Follows>("Follows");
    return library.function("within", within);
}

Library network_library() {
    using namespace network;
    Library library{"network", without_words(network::add)};
    library.type<Node>("Node").type<Edges>("Edges");
    library.type<Link>("Link").type<Unlink>("Unlink").type<AddWeight>("AddWeight");
    library.function("successors", successors).function("predecessors", predecessors);
    return library.function("weight", weight).function("edges", edges);
}

Library turns_library() {
    using namespace turns;
    Library library{"turns", without_words(turns::add)};
    library.type<Turns>("Turns")
        .type<Begin>("Begin")
        .type<RequireTurn>("RequireTurn")
        .type<NextPhase>("NextPhase");
    library.type<EndTurn>("EndTurn")
        .type<ExtraTurn>("ExtraTurn")
        .type<SkipTurn>("SkipTurn")
        .type<Reverse>("Reverse");
    library.type<Eliminate>("Eliminate")
        .type<End>("End")
        .type<Outcome>("Outcome")
        .type<TurnBegan>("TurnBegan");
    library.type<Resign>("Resign").type<Resigned>("Resigned");
    library.type<SetDeadline>("SetDeadline")
        .type<CancelDeadline>("CancelDeadline")
        .type<DeadlinePassed>("DeadlinePassed");
    library.type<Collection>("Collection").type<Collect>("Collect").type<GiveOrder>("GiveOrder");
    library.type<CloseOrders>("CloseOrders").type<OrdersIn>("OrdersIn");
    library.type<Revealed>("Revealed").type<RevealedTo>("RevealedTo");
    library.rules.push_back({"sealed", add_sealed});
    return library.function("remaining", remaining);
}

Library cards_library() {
    using namespace cards;
    Library library{"cards", without_words(cards::add)};
    library.type<Zone>("Zone")
        .type<Pack>("Pack")
        .type<MakeZone>("MakeZone")
        .type<Shuffle>("Shuffle")
        .type<Deal>("Deal");
    return library.type<MoveCard>("MoveCard")
        .type<ShowZone>("ShowZone")
        .type<RollDice>("RollDice")
        .type<Rolled>("Rolled");
}

}  // namespace

std::vector<Library> bundled_libraries() {
    return {ledger_library(), market_library(),  traders_library(), grid_library(),
            plane_library(),  network_library(), turns_library(),   cards_library()};
}

}  // namespace takt
