// The turns, deadlines and end of the game `estates`.

#include "estates/moves.hpp"

#include "models.hpp"

#include <takt/cards.hpp>

namespace takt::models {
namespace estate_game {
namespace {

struct StartTurn {};
TAKT_DESCRIBE(StartTurn)

/// Charges a square's toll or rent, or auctions it. Returns false if the player went bankrupt.
bool land(Staged& staged, Entity player, std::int32_t square) {
    const Entity estate = estate_on(staged, square);
    if (!estate && square % 8 != 0) {
        staged.emit(TollDue{});
        return pay(staged, player, {}, toll);
    }
    if (!estate) {
        return true;
    }
    const Entity owner = owner_of(staged, estate);
    if (!owner) {
        start_auction(staged, estate);
    }
    if (!owner || owner == player) {
        return true;
    }
    const RentDue due{player, owner, rent_for(staged, staged.get<Estate>(estate), owner)};
    staged.emit(due);
    return pay(staged, player, owner, due.rent);
}

void roll(Staged& staged, Entity player, const Roll& /*unused*/) {
    if (!turns::require_turn(staged, "roll")) {
        return;
    }
    const auto rolled = staged.apply(cards::RollDice{2}).as<cards::Rolled>();
    const auto reached = static_cast<std::int32_t>(staged.get<Pawn>(player).square + rolled.sum);
    staged.set(player, &Pawn::square, reached % squares);
    if (reached >= squares) {
        staged.apply(ledger::Issue{player, salary, {}, "town"});
        staged.emit(SalaryPaid{});
    }
    staged.emit(Landed{reached % squares});
    if (land(staged, player, reached % squares)) {
        if (rolled.dice[0] == rolled.dice[1]) {
            staged.apply(turns::ExtraTurn{player});
        }
        staged.apply(turns::NextPhase{});
        start_clock(staged);
    }
}

/// Counts the turn that is starting, and returns whether it is still part of the game.
bool count_turn(Staged& staged) {
    const auto charter = staged.resource<Charter>();
    const auto turn = staged.resource<turns::Turns>();
    const std::optional<Round> round = staged.try_resource<Round>();
    if (!round) {
        return turn.number <= static_cast<std::uint64_t>(charter.rounds * charter.players);
    }
    const std::int64_t seat = std::ranges::find(turn.players, turn.regular) - turn.players.begin();
    const Round now{round->number + (seat < round->seat ? 1 : 0), seat};
    staged.set(resource, now);
    return now.number <= charter.rounds;
}

void start_turn(Staged& staged, const StartTurn& /*unused*/) {
    if (count_turn(staged)) {
        return start_clock(staged);
    }
    std::vector<Entity> richest = turns::remaining(staged);
    const auto worth = [&](Entity player) { return net_worth(staged, player); };
    std::erase_if(richest, [&, most = worth(std::ranges::max(richest, {}, worth))](Entity player) {
        return worth(player) != most;
    });
    staged.apply(turns::End{richest, "the richest at the end"});
}

void act_for_the_idle(const turns::DeadlinePassed& /*unused*/, Context& ctx) {
    const auto& turn = ctx.resource<turns::Turns>();
    UpdateSet set = ctx.propose(turn.player);
    if (ctx.try_resource<turns::Collection>() != nullptr) {
        set.apply(turns::CloseOrders{});
    } else {
        turn.phase == "roll" ? set.apply(Roll{}) : set.apply(Done{});
    }
}

double share_of_wealth(const Reader& world, Entity player) {
    if (const auto* outcome = world.try_resource<turns::Outcome>()) {
        return std::ranges::count(outcome->winners, player) != 0 ? 1 : 0;
    }
    std::int64_t total = 1;
    for (const Entity each : turns::remaining(world)) {
        total += net_worth(world, each);
    }
    return static_cast<double>(net_worth(world, player)) / static_cast<double>(total);
}

void add_turns(Schedule& schedule) {
    schedule.action("roll", roll);
    schedule.action("done", [](Staged& staged, const Done&) {
        if (turns::require_turn(staged, "trade")) {
            staged.apply(turns::NextPhase{});
        }
    });
    schedule.action("resign", [](Staged& staged, Entity player, const Resign&) {
        staged.has<Pawn>(player) ? go_bankrupt(staged, player, {})
                                 : staged.reject("that player is not in the game");
    });
    schedule.accept("start turn", start_turn);
    schedule.handle("turn began", [](const turns::TurnBegan&, Context& ctx) {
        ctx.propose().apply(StartTurn{});
    });
    schedule.handle("time is up", act_for_the_idle);
    schedule.game().score(share_of_wealth).candidates<Resign>([](const Reader&, Entity) {
        return std::vector<Resign>{};
    });
}

}  // namespace

void start_clock(Staged& staged) {
    if (const std::int64_t seconds = staged.resource<Charter>().seconds; seconds != 0) {
        staged.apply(turns::SetDeadline{"decision", seconds * 1000});
    }
}

}  // namespace estate_game

Model estates() {
    using namespace estate_game;
    Model model{"estates", "A board game of dice, rent, sealed-bid auctions and trades."};
    model.parameters(Charter{}, [](const Charter& charter) {
        check_range("players", charter.players, 2, 6);
        check_range("cash", charter.cash, 0, 1'000'000);
        check_range("rounds", charter.rounds, 1, 10'000);
        check_range("seconds", charter.seconds, 0, 100'000'000);
    });
    model.help("players", "from 2 to 6", Read::at_start)
        .help("cash", "what each starts with", Read::at_start);
    model.help("rounds", "turns for each player, after which the richest wins");
    model.help("seconds", "the time for each decision; 0 for no limit");

    Schedule& schedule = model.schedule();
    ledger::add(schedule, deed_names());
    market::add(schedule);
    turns::add(schedule);
    cards::add(schedule);
    add_turns(schedule);
    add_deals(schedule);
    schedule.register_types<Estate, Pawn, Round>();
    add_display(schedule.game());
    model.setup(lay_out);
    model.metric("turns", [](const World& world) { return world.resource<turns::Turns>().number; });
    model.metric("remaining", [](const World& world) { return turns::remaining(world).size(); });
    model.metric("sold", [](const World& world) { return world.table<ledger::Goods>().size(); });
    return model;
}

}  // namespace takt::models
