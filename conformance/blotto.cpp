// Colonel Blotto: sealed simultaneous orders with a deadline, a script against a bot, a playtest.
#include <takt/playtest.hpp>
#include <takt/takt.hpp>
#include <takt/turns.hpp>

#include <algorithm>
#include <array>
#include <chrono>
#include <iostream>

namespace turns = takt::turns;
using namespace std::chrono_literals;

constexpr std::int32_t troops = 6;
constexpr std::int32_t rounds = 3;

struct Deploy {
    std::int32_t left = 0, centre = 0, right = 0;
};
struct Fields {
    std::int32_t won = 0;
};
struct War {
    std::int32_t fought = 0;
};
TAKT_DESCRIBE(Deploy, left, centre, right)
TAKT_DESCRIBE(Fields, won)
TAKT_DESCRIBE(War, fought)

static std::vector<Deploy> deployments(const takt::Reader& /*view*/, takt::Entity /*player*/) {
    std::vector<Deploy> all;
    for (std::int32_t left = 0; left <= troops; ++left) {
        for (std::int32_t centre = 0; left + centre <= troops; ++centre) {
            all.push_back({left, centre, troops - left - centre});
        }
    }
    return all;
}

static void check(takt::Staged& staged, const Deploy& order) {
    const bool whole = std::int64_t{order.left} + order.centre + order.right == troops;
    staged.require(whole && std::min({order.left, order.centre, order.right}) >= 0,
                   "send six troops");
}

// More troops take a field. A colonel who gave no order has none anywhere.
static void fight(takt::Staged& staged, const turns::Orders<Deploy>& orders) {
    const std::vector<takt::Entity> players = staged.resource<turns::Turns>().players;
    std::array<Deploy, 2> sent{};
    for (const auto& [player, order] : orders) {
        sent[player == players[0] ? 0 : 1] = order;
    }
    for (const auto field : {&Deploy::left, &Deploy::centre, &Deploy::right}) {
        if (sent[0].*field != sent[1].*field) {
            staged.add(players[sent[0].*field > sent[1].*field ? 0 : 1], &Fields::won, 1);
        }
    }
    staged.add(takt::resource, &War::fought, 1);
    if (staged.resource<War>().fought < rounds) {
        staged.apply(turns::collect<Deploy>(30s));
        return;
    }
    const auto lead = staged.get<Fields>(players[0]).won - staged.get<Fields>(players[1]).won;
    if (lead == 0) {
        staged.apply(turns::End{{}, "a draw"});
    } else {
        staged.apply(turns::End{{players[lead > 0 ? 0 : 1]}, "more fields"});
    }
}

static takt::Model blotto() {
    takt::Model game{"blotto", "Six troops, three fields, three rounds."};
    takt::Schedule& schedule = game.schedule();
    turns::add(schedule);
    turns::sealed<Deploy>(schedule, fight, check);
    schedule.game().candidates<Deploy>(deployments);
    game.setup([](takt::Simulation& sim) {
        sim.set_resource(War{});
        sim.apply(turns::Begin{{sim.spawn("ann", Fields{}), sim.spawn("bot", Fields{})}});
        sim.apply(turns::collect<Deploy>(30s));
    });
    return game;
}

int main() {
    const takt::Model game = blotto();
    takt::Match match{game.start()};
    const takt::Entity ann = match.players()[0];
    const takt::Entity bot = match.players()[1];
    takt::Rng rng{1};
    const auto bot_moves = [&] {
        match.act(bot, takt::choose(takt::search_bot({.playouts = 30}), match, bot, rng));
    };
    const auto fought = [&] { return match.world().resource<War>().fought; };
    const auto won = [&](takt::Entity player) { return match.world().get<Fields>(player).won; };

    // Round 1: the bot is late, so ann takes all three fields.
    std::cout << "ways to deploy: " << match.legal_actions(ann).size() << '\n';  // 8 choose 2
    std::cout << "seven troops: " << match.act(ann, Deploy{3, 3, 1}).reason << '\n';
    match.act(ann, Deploy{2, 2, 2});
    std::cout << "orders that the bot sees: " << match.view(bot).world().count<Deploy>() << '\n';
    match.wait(29'999ms);
    std::cout << "with " << match.time_left().value() / 1ms << " ms left: " << fought()
              << " rounds fought\n";
    match.wait(1ms);
    std::cout << "at the deadline: ann " << won(ann) << ", bot " << won(bot) << '\n';

    // Rounds 2 and 3: against 2-2-2, no order gains more than one field, so ann's lead holds.
    while (!match.is_over()) {
        match.act(ann, Deploy{2, 2, 2});
        bot_moves();
    }
    std::cout << "after " << fought() << " rounds: ann scores " << match.score(ann) << ", bot "
              << match.score(bot) << '\n';
    std::cout << "one more order: " << match.act(ann, Deploy{2, 2, 2}).reason << '\n';

    const takt::PlaytestReport test = takt::playtest(game, {.matches = 2});
    std::cout << "playtest: " << test.finished << " finished, " << test.problems.size()
              << " problems\n";
}
