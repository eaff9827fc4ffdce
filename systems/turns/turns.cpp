// The order of turns, and the end of the game.

#include "turns/parts.hpp"

#include <takt/check.hpp>
#include <takt/text.hpp>

#include <set>

namespace takt::turns {
namespace {

/// Returns the `Turns` resource if the game is under way. Otherwise rejects and returns null.
const Turns* running(Staged& staged) {
    const Turns* turn = staged.Reader::try_resource<Turns>();
    if (turn == nullptr || !turn->player) {
        staged.reject(turn == nullptr ? "the game has not begun" : "the game is over");
        return nullptr;
    }
    return turn;
}

/// Whether this set has ended the turn already, by ending the game or by eliminating the player
/// whose turn it was.
bool has_cut_turn_short(const Staged& staged) {
    const Turns* now = staged.Reader::try_resource<Turns>();
    if (now == nullptr || (now->player && now->out.empty())) {
        return false;
    }
    const Value before = staged.before_set(Address::resource(type_of<Turns>()));
    return has_just_ended(staged) || (before && is_among(now->out, before.as<Turns>().player));
}

/// Like `running`, but also rejects the set unless `player` is still in the game.
const Turns* running_with(Staged& staged, Entity player) {
    const Turns* turn = running(staged);
    if (turn != nullptr && (!is_among(turn->players, player) || is_among(turn->out, player))) {
        staged.reject("that player is not in the game");
        return nullptr;
    }
    return turn;
}

void start_turn(Staged& staged, const Turns& turn, Entity player) {
    const std::uint64_t number = turn.number + 1;
    if (!turn.phases.empty()) {
        staged.set(resource, &Turns::phase, std::string{turn.phases.front()});
    }
    staged.set(resource, &Turns::player, player);
    staged.set(resource, &Turns::number, number);
    staged.emit(TurnBegan{player, number});
}

void begin_game(Staged& staged, const Begin& order) {
    const Entity first = order.first || order.players.empty() ? order.first : order.players.front();
    if (staged.try_resource<Turns>()) {
        return staged.reject("the game has begun already");
    }
    if (!is_among(order.players, first) ||
        std::set(order.players.begin(), order.players.end()).size() != order.players.size() ||
        std::ranges::any_of(order.players,
                            [&](Entity player) { return staged.name_of(player).empty(); })) {
        return staged.reject(
            "a game needs players who each have a name and one seat, and one of them goes first");
    }
    const Turns turn{.players = order.players, .phases = order.phases, .regular = first};
    staged.insert(resource, turn);
    start_turn(staged, turn, first);
}

Entity seated_after(const Turns& turn, Entity player) {
    const std::size_t count = turn.players.size();
    const auto seat =
        static_cast<std::size_t>(std::ranges::find(turn.players, player) - turn.players.begin());
    return turn.players[(seat + (turn.reversed ? count - 1 : 1)) % count];
}

Entity next_regular(Turns& turn) {
    for (Entity player = turn.regular;;) {
        player = seated_after(turn, player);
        if (const auto skip = std::ranges::find(turn.skipped, player); skip != turn.skipped.end()) {
            turn.skipped.erase(skip);
        } else if (!is_among(turn.out, player)) {
            return turn.regular = player;
        }
    }
}

void end_turn(Staged& staged, const EndTurn& /*unused*/) {
    const Turns* now = running(staged);
    if (now == nullptr) {
        return;
    }
    // The common case avoids copying the lists in `Turns`.
    if (now->extra.empty() && now->skipped.empty() && now->out.empty()) {
        const Entity next = seated_after(*now, now->regular);
        staged.set(resource, &Turns::regular, next);
        return start_turn(staged, *running(staged), next);
    }
    Turns turn = *now;
    const Entity next = turn.extra.empty() ? next_regular(turn) : turn.extra.front();
    turn.extra.erase(turn.extra.begin(), turn.extra.begin() + (turn.extra.empty() ? 0 : 1));
    staged.set(resource, turn);
    start_turn(staged, turn, next);
}

void next_phase(Staged& staged, const NextPhase& order) {
    const Turns* turn = running(staged);
    if (turn == nullptr) {
        return;
    }
    auto phase = std::ranges::find(turn->phases, order.phase.empty() ? turn->phase : order.phase);
    if (phase == turn->phases.end() && !order.phase.empty()) {
        return staged.reject("there is no phase \"" + order.phase + '"');
    }
    phase += order.phase.empty() && phase != turn->phases.end() ? 1 : 0;
    phase == turn->phases.end() ? end_turn(staged, {})
                                : staged.set(resource, &Turns::phase, std::string{*phase});
}

void append_player(Staged& staged, std::vector<Entity> Turns::*list, Entity player) {
    if (const Turns* turn = running_with(staged, player)) {
        std::vector<Entity> players = turn->*list;
        players.push_back(player);
        staged.set(resource, list, players);
    }
}

void give_extra_turn(Staged& staged, const ExtraTurn& order) {
    append_player(staged, &Turns::extra, order.player);
}

void skip_turn(Staged& staged, const SkipTurn& order) {
    append_player(staged, &Turns::skipped, order.player);
}

void reverse_turns(Staged& staged, const Reverse& /*unused*/) {
    if (const Turns* turn = running(staged)) {
        staged.set(resource, &Turns::reversed, !turn->reversed);
    }
}

void end_game(Staged& staged, const End& order) {
    if (has_just_ended(staged) && staged.resource<Outcome>().winners == order.winners) {
        return;
    }
    if (running(staged) == nullptr) {
        return;
    }
    staged.set(resource, &Turns::player, Entity{});
    if (staged.try_resource<Collection>()) {
        staged.remove<Collection>(resource);
    }
    clear_deadlines(staged);
    staged.insert(resource, Outcome{order.winners, order.reason});
    staged.emit(Outcome{order.winners, order.reason});
}

/// `reason` is that of the outcome, if only one player is left.
void take_out(Staged& staged, Entity player, const char* reason) {
    const Turns* now = running_with(staged, player);
    if (now == nullptr) {
        return;
    }
    Turns turn = *now;
    turn.out.push_back(player);
    std::erase(turn.extra, player);
    std::erase(turn.skipped, player);
    staged.set(resource, turn);
    if (turn.out.size() + 1 >= turn.players.size()) {
        return end_game(staged, {remaining(staged), reason});
    }
    stop_waiting_for(staged, player);
    if (turn.player == player) {
        end_turn(staged, {});
    }
}

void eliminate(Staged& staged, const Eliminate& order) {
    take_out(staged, order.player, "the others are out");
}

void resign(Staged& staged, Entity player, const Resign& /*unused*/) {
    staged.emit(Resigned{player});
    take_out(staged, player, "resignation");
}

void stay_frozen(Check& check) {
    if (check.try_resource<Outcome>() != nullptr &&
        check.written(type_of<Outcome>(), Role::resource).empty()) {
        check.reject("the game is over");
    }
}

std::vector<Entity> awaited(const Reader& world) {
    if (const Collection* collection = world.try_resource<Collection>()) {
        return collection->waiting;
    }
    const Turns* turn = world.try_resource<Turns>();
    return turn != nullptr && turn->player ? std::vector{turn->player} : std::vector<Entity>{};
}

double score_of(const Reader& world, Entity player) {
    const Outcome* outcome = world.try_resource<Outcome>();
    if (outcome != nullptr && !outcome->winners.empty()) {
        return is_among(outcome->winners, player) ? 1 : 0;
    }
    const std::vector<Entity> left = remaining(world);
    return is_among(left, player) ? 1 / static_cast<double>(left.size()) : 0;
}

std::string tell_outcome(const Reader& world, Entity /*actor*/, const Outcome& outcome) {
    std::vector<std::string> names;
    names.reserve(outcome.winners.size());
    for (const Entity winner : outcome.winners) {
        names.emplace_back(world.name_of(winner));
    }
    return (names.empty() ? "It is a draw" : join(names, " and ") + " won") +
           (outcome.reason.empty() ? "" : ": " + outcome.reason) + '.';
}

void add_display(Game game) {
    game.bookkeeping<Turns, Outcome, Collection, TurnBegan, DeadlinePassed, OrdersIn>();
    game.narrate<Outcome>(tell_outcome);
    game.narrate<Resign>([](const Reader& world, Entity player, const Resign&) {
        return std::string{world.name_of(player)} + " resigned.";
    });
    game.bookkeeping<Resigned>();
}

}  // namespace

bool has_just_ended(const Staged& staged) {
    return staged.Reader::try_resource<Outcome>() != nullptr &&
           !staged.before_set(Address::resource(type_of<Outcome>()));
}

std::vector<Entity> remaining(const Reader& world) {
    const Turns* turn = world.try_resource<Turns>();
    std::vector<Entity> players = turn == nullptr ? std::vector<Entity>{} : turn->players;
    std::erase_if(players, [&](Entity player) { return is_among(turn->out, player); });
    return players;
}

bool require_turn(Staged& staged, std::string_view phase) {
    const Turns* turn = running(staged);
    if (turn == nullptr) {
        return false;
    }
    if (staged.Reader::try_resource<Collection>() != nullptr) {
        staged.reject("orders are being collected");
    } else if (turn->player != staged.entity()) {
        staged.reject("it is not your turn");
    } else if (!phase.empty() && phase != turn->phase) {
        staged.reject("this is the phase \"" + turn->phase + '"');
    } else {
        return true;
    }
    return false;
}

void add(Schedule& schedule) {
    SystemBuilder system = schedule.system("turns", Stage::late, pass_deadlines);
    system.owns<Turns>().owns<Outcome>();
    system.accept("begin game", begin_game);
    system.accept("require turn", [](Staged& staged, const RequireTurn& order) {
        static_cast<void>(require_turn(staged, order.phase));
    });
    system.accept("next phase", unless(has_cut_turn_short, next_phase));
    system.accept("end turn", unless(has_cut_turn_short, end_turn));
    system.accept("extra turn", unless(has_just_ended, give_extra_turn));
    system.accept("skip turn", unless(has_just_ended, skip_turn));
    system.accept("reverse turns", unless(has_just_ended, reverse_turns));
    system.accept("eliminate", eliminate);
    system.action("resign from the turns", resign).unlisted();
    system.accept("end game", end_game);
    system.constraint("the game is over", stay_frozen).reads<Outcome>();
    add_deadlines(system);
    hide_deadlines(schedule.game());
    add_display(schedule.game());
    add_orders(system);
    schedule.register_types<TurnBegan, DeadlinePassed, OrdersIn, Resigned>();

    Game game = schedule.game().to_act(awaited).score(score_of).next_deadline(next_deadline);
    game.is_over([](const Reader& world) { return world.try_resource<Outcome>() != nullptr; });
    game.players([](const Reader& world) {
        return world.try_resource<Turns>() == nullptr ? std::vector<Entity>{}
                                                      : world.resource<Turns>().players;
    });
}

}  // namespace takt::turns
