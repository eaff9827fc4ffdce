// Cards, views and undo.

#include "engine/game/table.hpp"

#include <set>

namespace test {
namespace {

using Cards = std::vector<cards::Card>;

struct Dealt : CardTable {
    Dealt() {
        play(turns::Begin{{ann, bob}});
        play(cards::MakeZone{deck, {1, 2, 3, 4, 5, 6}});
        play(cards::MakeZone{.zone = pile, .face_up = true});
        for (const Entity player : {ann, bob}) {
            play(cards::MakeZone{.zone = player, .seen_by = {player}});
            play(cards::Deal{deck, player, 2});
        }
    }

    static Cards in(const Match& seen, Entity zone) {
        return seen.world().get<cards::Zone>(zone).cards;
    }

    Entity deck = cat;
    Entity pile = dan;
};

TEST_CASE_METHOD(Dealt, "cards move between zones, and cannot be lost or forged") {
    CHECK(in(match, ann) == Cards{6, 5});
    CHECK(play(cards::Deal{deck, ann, 3}) == "there are not enough cards");
    CHECK(play(cards::MoveCard{ann, pile, 4}) == "that card is not there");
    CHECK(play(cards::Deal{deck, match.sim().spawn()}) == "there is no such zone");
    CHECK(play(cards::MoveCard{ann, pile, 6}).empty());
    CHECK(play(cards::Deal{deck, deck, 2}).empty());
    CHECK(std::vector{in(match, deck), in(match, ann), in(match, pile)} ==
          std::vector<Cards>{{2, 1}, {5}, {6}});
    CHECK(!match.sim()
               .edit([&](UpdateSet& set) { set.set(ann, &cards::Zone::cards, Cards{9}); })
               .accepted);
    CHECK(!match.sim().edit([&](UpdateSet& set) { set.destroy(ann); }).accepted);
}

TEST_CASE_METHOD(Dealt, "shuffles and dice give every result") {
    std::set<Cards> orders;
    std::set<std::int64_t> sums;
    play(cards::Deal{ann, deck});
    for (int i = 0; i != 300; ++i) {
        play(cards::Shuffle{deck});
        orders.insert(in(match, deck));
        play(cards::RollDice{2, 3});
        sums.insert(last.result.as<cards::Rolled>().sum);
    }
    CHECK(orders.size() == 6);
    CHECK(sums == std::set<std::int64_t>{2, 3, 4, 5, 6});
    CHECK_CONTAINS(play(cards::RollDice{1, 0}), "a roll takes");
}

TEST_CASE_METHOD(Dealt, "a view has what its viewer may see, and no seed") {
    play(cards::MoveCard{bob, pile, 3});
    const Match seen = match.view(ann);
    CHECK(std::vector{in(seen, ann), in(seen, bob), in(seen, deck), in(seen, pile)} ==
          std::vector<Cards>{{6, 5}, {}, {}, {3}});
    CHECK(seen.world().get<cards::Zone>(deck).size == 2);
    CHECK(seen.world().seed() == Seed{0});
    CHECK(in(match.view({}), ann).empty());
    play(cards::ShowZone{bob, false, {ann}});
    CHECK(in(match.view(ann), bob) == Cards{4});
    CHECK(in(match.view(bob), bob).empty());
}

TEST_CASE_METHOD(Dealt, "a guess deals the unseen cards, and looks the same to its viewer") {
    std::set<Cards> hands;
    for (std::uint64_t seed = 0; seed != 200; ++seed) {
        const Match guessed = match.guess(ann, seed);
        REQUIRE(guessed.view_json(ann) == match.view_json(ann));
        REQUIRE(guessed.view(ann).world().hash() == match.view(ann).world().hash());
        hands.insert(in(guessed, bob));
    }
    CHECK(hands.size() == 12);
    CHECK(*hands.rbegin() == Cards{4, 3});
}

TEST_CASE_METHOD(Dealt, "a rejection and a dry run change nothing") {
    const std::uint64_t before = match.world().hash();
    CHECK(match.dry_run(ann, turns::EndTurn{}).accepted);
    CHECK(match.dry_run(bob, turns::RequireTurn{}).reason == "it is not your turn");
    CHECK(!match.act(bob, turns::RequireTurn{}, std::chrono::seconds{1}).ticked);
    CHECK(match.world().hash() == before);
}

TEST_CASE_METHOD(
    Dealt, "a player can undo their own actions, but not across another's, a draw or a reveal") {
    play(turns::EndTurn{}, bob);
    const std::uint64_t before = match.world().hash();
    play(turns::Reverse{});
    play(turns::EndTurn{});
    SECTION("their own") {
        CHECK(match.undo(ann).accepted);
        CHECK(match.undo(ann).accepted);
        CHECK(match.world().hash() == before);
        CHECK(match.undo(ann).reason == "there is no action to undo");
        CHECK(match.undo(bob).reason == "there is no action to undo");
    }
    SECTION("another's") {
        play(turns::EndTurn{}, bob);
        CHECK(match.undo(ann).reason == "another player has acted since");
        CHECK(match.undo(bob).accepted);
        CHECK(!match.undo(ann).accepted);
    }
    SECTION("time") {
        match.wait(std::chrono::seconds{1});
        CHECK(match.undo(ann).reason == "time has passed since");
    }
    SECTION("a draw") {
        GENERATE(true, false) ? play(cards::RollDice{}) : play(cards::Shuffle{deck});
        CHECK(match.undo(ann).reason == "the action drew a random number");
    }
    SECTION("a reveal") {
        GENERATE(true, false) ? play(cards::Deal{deck, ann}) : play(cards::MoveCard{ann, pile, 5});
        CHECK(match.undo(ann).reason == "the action revealed a secret");
    }
}

struct Diary {
    std::string entry;
};
TAKT_DESCRIBE(Diary, entry)

struct Vault {
    std::string code;
};
TAKT_DESCRIBE(Vault, code)

struct Letters : Table<Letters, Entity, std::string> {};
TAKT_DESCRIBE(Letters)

struct Whisper {
    std::string words;
};
TAKT_DESCRIBE(Whisper, words)

TEST_CASE("a spectator does not pass for the null owner of a secret") {
    const bool open_to_all = GENERATE(false, true);
    Schedule schedule;
    const auto is_own = [=](const Viewing& viewing, const auto& /*row*/) {
        return open_to_all ||
               viewing.viewer == (viewing.key ? viewing.key.as<Entity>() : viewing.entity);
    };
    schedule.game().secret<Whisper>(is_own).secret<Letters>(is_own).secret(&Vault::code, is_own);
    Match match{Simulation{schedule}};
    const Entity ann = match.sim().spawn("ann");
    match.sim().set_resource(Vault{"rosebud"});
    REQUIRE(
        match.sim().edit([](UpdateSet& set) { set.insert(Letters::row({}), "unsent"); }).accepted);
    for (const Entity viewer : {ann, Entity{}}) {
        const World seen = match.view(viewer).world();
        CHECK(seen.resource<Vault>().code == (open_to_all ? "rosebud" : ""));
        CHECK(seen.table<Letters>().size() == (open_to_all ? 1 : 0));
        CHECK(match.event_json(viewer, {Value::of(Whisper{"psst"}), {}}).has_value() ==
              open_to_all);
    }
}

TEST_CASE("secret components, resources, rows and events leave no trace for an outsider") {
    Schedule schedule;
    schedule.action("whisper", [](Staged& staged, Entity actor, const Whisper& whisper) {
        if (!whisper.words.empty()) {
            staged.insert(actor, Diary{whisper.words});
            staged.insert(resource, Vault{whisper.words});
            staged.insert(Letters::row(actor), whisper.words);
            staged.emit(whisper);
        }
    });
    schedule.game().secret<Diary>(only_own).secret<Whisper>(only_own).secret<Letters>(
        [](const Viewing& viewing, const std::string&) {
            return viewing.key.as<Entity>() == viewing.viewer;
        });
    schedule.game().secret<Vault>(
        [](const Viewing&, const Vault&) -> bool { throw Error{"a fault"}; });

    CardTable told{schedule};
    CardTable untold{schedule};
    REQUIRE(told.play(Whisper{"rosebud"}).empty());
    REQUIRE(untold.play(Whisper{}).empty());
    for (const Entity outsider : {told.bob, Entity{}}) {
        CHECK(told.match.view_json(outsider) == untold.match.view_json(outsider));
        CHECK(told.match.view(outsider).world().hash() ==
              untold.match.view(outsider).world().hash());
        CHECK(!told.match.event_json(outsider, told.last.events.at(0)));
    }
    const World own = told.match.view(told.ann).world();
    CHECK(own.get<Diary>(told.ann).entry == "rosebud");
    CHECK(own.table<Letters>().size() == 1);
    CHECK(own.try_resource<Vault>() == nullptr);
    CHECK(told.match.event_json(told.ann, told.last.events.at(0)) == R"({"words":"rosebud"})");
}

}  // namespace
}  // namespace test
