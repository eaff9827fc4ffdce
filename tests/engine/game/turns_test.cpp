#include "engine/game/table.hpp"

#include <takt/comparison.hpp>

#include <set>
#include <sstream>

namespace test {
namespace {

using namespace std::chrono_literals;

struct Round : CardTable {
    Round() { play(turns::Begin{{ann, bob, cat, dan}, bob, {"draw", "play"}}); }

    /// Who has each of the next turns.
    std::string next(int count) {
        std::vector<Entity> players;
        for (int i = 0; i != count; ++i) {
            play(turns::EndTurn{});
            players.push_back(match.to_act().at(0));
        }
        return names(players);
    }

    static std::string deadlines_in(const PlayResult& played) {
        std::string passed;
        for (const Event& event : played.events) {
            if (const auto* deadline = event.value.try_as<turns::DeadlinePassed>()) {
                passed += deadline->name + ';';
            }
        }
        return passed;
    }
};

TEST_CASE_METHOD(Round, "turns go round from any player, and can be reversed") {
    CHECK(names(match.to_act()) == "bob");
    CHECK(next(5) == "cat dan ann bob cat");
    play(turns::Reverse{});
    CHECK(next(4) == "bob ann dan cat");
    CHECK(match.world().resource<turns::Turns>().number == 10);
}

TEST_CASE_METHOD(Round, "a turn has phases, and only its player may act") {
    CHECK(play(turns::RequireTurn{}, ann) == "it is not your turn");
    CHECK(play(turns::RequireTurn{"play"}, bob) == "this is the phase \"draw\"");
    CHECK(play(turns::NextPhase{"nap"}) == "there is no phase \"nap\"");
    play(turns::NextPhase{});
    CHECK(play(turns::RequireTurn{"play"}, bob).empty());
    play(turns::NextPhase{});
    CHECK(play(turns::RequireTurn{"draw"}, cat).empty());
}

TEST_CASE_METHOD(Round, "after extra turns, play goes on where it left off") {
    play(turns::ExtraTurn{bob});
    play(turns::ExtraTurn{ann});
    play(turns::SkipTurn{dan});
    play(turns::SkipTurn{dan});
    CHECK(next(10) == "bob ann cat ann bob cat ann bob cat dan");
}

/// Takes a player out, and then goes on as any move does.
struct Strike {
    Entity target;
    bool by_phase = false;
};
TAKT_DESCRIBE(Strike, target, by_phase)

TEST_CASE("a set that eliminates a player and ends the turn ends one turn, or the game") {
    const bool by_phase = GENERATE(false, true);
    Schedule rules = CardTable::rules();
    rules.action("strike", [](Staged& staged, const Strike& strike) {
        staged.apply(turns::Eliminate{strike.target});
        strike.by_phase ? staged.apply(turns::NextPhase{}) : staged.apply(turns::EndTurn{});
        staged.apply(turns::SetDeadline{"turn", 1000});
        if (const std::vector<Entity> left = turns::remaining(staged); left.size() == 1) {
            staged.apply(turns::ExtraTurn{left[0]});
            staged.apply(turns::End{left});
        }
    });
    CardTable table{rules};
    table.play(turns::Begin{{table.ann, table.bob, table.cat, table.dan}});
    const auto turn_after = [&](Entity target) {
        CHECK(table.play(Strike{target, by_phase}).empty());
        return table.names(table.match.to_act()) + ' ' +
               std::to_string(table.match.world().resource<turns::Turns>().number);
    };
    CHECK(turn_after(table.ann) == "bob 2");
    CHECK(turn_after(table.cat) == "dan 3");
    CHECK(turn_after(table.bob) == " 3");
    CHECK(table.names(table.match.world().resource<turns::Outcome>().winners) == "dan");
    CHECK(!turns::next_deadline(table.match.world()));
    CHECK_ERROR(table.match.sim().apply(turns::EndTurn{}), "the game is over");
}

TEST_CASE_METHOD(Round, "the last player who is not out has won, and the game is frozen") {
    play(turns::ExtraTurn{bob});
    play(turns::Eliminate{bob});
    CHECK(names(match.to_act()) == "cat");
    CHECK(play(turns::ExtraTurn{bob}) == "that player is not in the game");
    CHECK(next(3) == "dan ann cat");
    play(turns::SetDeadline{"late", 10});
    play(turns::Eliminate{ann});
    play(turns::Eliminate{cat});
    CHECK(match.is_over());
    CHECK(names(match.world().resource<turns::Outcome>().winners) == "dan");
    CHECK((match.score(dan) == 1 && match.score(ann) == 0));
    CHECK(match.to_act().empty());
    CHECK(!turns::next_deadline(match.world()));
    match.sim().submit(dan, cards::MakeZone{dan, {1}});
    CHECK(match.sim().tick().receipts.at(0).reason == "the game is over");
}

TEST_CASE_METHOD(CardTable, "a game begins once, with players who each have one seat") {
    CHECK(play(turns::EndTurn{}) == "the game has not begun");
    for (const turns::Begin& wrong :
         {turns::Begin{}, {{ann, ann}}, {{ann, bob}, cat}, {{ann, match.sim().spawn()}}}) {
        CHECK_CONTAINS(play(wrong), "a game needs players");
    }
    CHECK(play(turns::Begin{{ann, bob}}).empty());
    CHECK(play(turns::Begin{{ann, bob}}) == "the game has begun already");
}

TEST_CASE_METHOD(Round, "deadlines fire once each and in order, also from a save, and replay") {
    std::ostringstream replay;
    match.sim().record(replay);
    CHECK_CONTAINS(play(turns::SetDeadline{"past", 0}), "must lie ahead");
    play(turns::SetDeadline{"a", 100});
    play(turns::SetDeadline{"a", 3000});
    play(turns::SetDeadline{"b", 2000, bob});
    play(turns::SetDeadline{"c", 50});
    play(turns::CancelDeadline{"c"});
    CHECK(match.time_left() == 2s);
    CHECK(deadlines_in(match.wait(1999ms)).empty());

    Simulation loaded{rules()};
    loaded.load(Archive::from_bytes(match.sim().save()));
    Match copy{std::move(loaded)};
    for (Match* each : {&match, &copy}) {
        CHECK(each->time_left() == 1ms);
        CHECK(deadlines_in(each->wait(1h)) == "b;a;");
        CHECK(deadlines_in(each->wait(1h)).empty());
        CHECK(!each->time_left());
    }
    match.sim().stop_recording();
    CHECK(verify(Archive::from_bytes(replay.str()), rules()).hash == copy.world().hash());
}

struct Guess {
    std::int64_t number = 0;
};
TAKT_DESCRIBE(Guess, number)

struct Digits {
    std::int64_t all = 0;
};
TAKT_DESCRIBE(Digits, all)

struct Guessing : CardTable {
    static Schedule with_guesses() {
        Schedule schedule = rules();
        const auto resolve = [](Staged& staged, const turns::Orders<Guess>& guesses) {
            Digits digits;
            for (const auto& [player, guess] : guesses) {
                digits.all = digits.all * 10 + guess.number;
            }
            staged.insert(resource, digits);
        };
        turns::sealed<Guess>(schedule, resolve, [](Staged& staged, const Guess& guess) {
            staged.require(guess.number <= 9, "one digit");
        });
        schedule.game().candidates<Guess>([](const Reader&, Entity) {
            return std::vector<Guess>{{2}, {5}, {10}};
        });
        return schedule;
    }

    Guessing() : CardTable{with_guesses()} {
        play(turns::Begin{{ann, bob, cat}});
        play(turns::collect<Guess>(1s));
    }
};

TEST_CASE("sealed orders give one world, in whatever order they come") {
    std::array<std::int64_t, 3> arrivals{1, 2, 3};
    std::optional<std::uint64_t> first;
    do {
        Guessing table;
        for (const std::int64_t seat : arrivals) {
            CHECK(table.match.world().try_resource<Digits>() == nullptr);
            CHECK(
                table
                    .play(Guess{seat}, table.match.players().at(static_cast<std::size_t>(seat - 1)))
                    .empty());
        }
        CHECK(table.match.world().resource<Digits>().all == 123);
        first = first.value_or(table.match.world().hash());
        CHECK(table.match.world().hash() == *first);
    } while (std::ranges::next_permutation(arrivals).found);
}

TEST_CASE_METHOD(Guessing, "a sealed order is given once, and only its player sees it") {
    CHECK(play(turns::RequireTurn{}, ann) == "orders are being collected");
    CHECK(play(Guess{10}, bob) == "one digit");
    CHECK(play(Guess{1}, dan) == "no order is asked of you");
    Match other = match.fork();
    other.act(bob, Guess{4});
    play(Guess{8}, bob);
    CHECK(play(Guess{8}, bob) == "you have given your order");
    CHECK(names(match.to_act()) == "ann cat");
    CHECK(other.view_json(ann) == match.view_json(ann));
    CHECK(other.view_json({}) == match.view_json({}));
    CHECK(other.view_json(bob) != match.view_json(bob));

    SECTION("and a collection can be closed without the rest") {
        play(turns::CloseOrders{});
    }
    SECTION("as it is at its deadline") {
        last = match.wait(1s);
    }
    SECTION("and nobody waits for a player who is out") {
        play(turns::Eliminate{ann});
        play(Guess{0}, cat);
        CHECK(match.world().resource<Digits>().all == 80);
    }
    CHECK(std::ranges::any_of(last.events, [&](const Event& event) {
        return contains(match.event_json({}, event).value_or(""), R"("order":{"number":8})");
    }));
    CHECK(match.world().try_resource<turns::Collection>() == nullptr);
    CHECK(!match.time_left());
}

TEST_CASE_METHOD(Guessing, "a guess at a sealed order is any that was legal") {
    play(Guess{8}, bob);
    std::set<std::int64_t> guessed;
    for (std::uint64_t seed = 0; seed != 20; ++seed) {
        guessed.insert(match.guess(ann, seed).world().get<Guess>(bob).number);
    }
    CHECK(guessed == std::set<std::int64_t>{2, 5});
}

TEST_CASE_METHOD(CardTable, "a player can resign at any time, and no list offers it") {
    CHECK(play(turns::Resign{}) == "the game has not begun");
    play(turns::Begin{{ann, bob, cat}});
    CHECK(std::ranges::count(rules().actions(), type_of<turns::Resign>()) == 0);
    CHECK(std::ranges::count(match.legal_actions(bob), type_of<turns::Resign>(), &Value::type) ==
          0);
    CHECK(play(turns::Resign{}, bob).empty());
    CHECK(last.events.front().value.as<turns::Resigned>().player == bob);
    CHECK(names(match.to_act()) == "ann");
    CHECK(play(turns::Resign{}, bob) == "that player is not in the game");
    CHECK(play(turns::Resign{}, ann).empty());
    CHECK(names(match.world().resource<turns::Outcome>().winners) == "cat");
    CHECK_ERROR(rules().handle("late", [](const turns::Resigned&) {}).unlisted(), "has no action");
}

}  // namespace
}  // namespace test
