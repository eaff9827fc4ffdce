// Handles of entities whose ids shift when ticks are run again.

#include "engine/lockstep/network.hpp"

#include <boost/container/flat_map.hpp>

namespace test {
namespace {

/// `tag` says which unit it is. `serial` counts all spawns, so it differs between runs of a tick.
struct Unit {
    std::int64_t tag = 0;
    std::int64_t serial = 0;
};
struct Serial {
    std::int64_t last = 0;
};
struct Recruit {
    std::int64_t tag = 0;
};
struct Summon {
    std::int64_t tag = 0;
};
struct Order {
    std::vector<Entity> units;
    boost::container::flat_map<Entity, std::int64_t> tags;  ///< As the player saw them.
};
struct Disband {
    Entity unit;
};
struct Tally {
    std::int64_t right = 0, wrong = 0, stale = 0;
};
TAKT_DESCRIBE(Unit, tag, serial)
TAKT_DESCRIBE(Serial, last)
TAKT_DESCRIBE(Recruit, tag)
TAKT_DESCRIBE(Summon, tag)
TAKT_DESCRIBE(Order, units, tags)
TAKT_DESCRIBE(Disband, unit)
TAKT_DESCRIBE(Tally, right, wrong, stale)

/// Units come from an action, two at a time; from a handler; and from a system, in which each even
/// unit has one child. A tag's last digit says which.
Simulation army() {
    Schedule rules;
    rules.register_types<Serial, Tally>();
    rules.action("recruit", [](takt::Staged& staged, const Recruit& recruit) {
        for (const std::int64_t digit : {0, 1}) {
            staged.add(takt::resource, &Serial::last, 1);
            staged.spawn(Unit{recruit.tag * 10 + digit, staged.resource<Serial>().last});
        }
    });
    rules.translate("summon", [](UpdateSet& set, const Summon& summon) { set.emit(summon); });
    rules.handle("arrive", [](const Summon& summon, Context& ctx) {
        ctx.propose().spawn(Unit{summon.tag * 10 + 3});
    });
    rules
        .each("breed", Stage::update,
              [](Entity self, const Unit& unit, Context& ctx) {
                  if (unit.tag % 10 == 0) {
                      UpdateSet set = ctx.propose();
                      set.spawn(Unit{unit.tag + 5, unit.serial});
                      set.insert(self, Link{});
                  }
              })
        .without<Link>();
    rules.translate("disband",
                    [](UpdateSet& set, const Disband& order) { set.destroy(order.unit); });
    rules.action("order", [](takt::Staged& staged, const Order& order) {
        for (const Entity entity : order.units) {
            const std::optional<Unit> unit = staged.try_get<Unit>(entity);
            staged.add(takt::resource,
                       !unit                                ? &Tally::stale
                       : unit->tag == order.tags.at(entity) ? &Tally::right
                                                            : &Tally::wrong,
                       1);
        }
    });
    Simulation sim{rules, quiet()};
    sim.set_resource(Serial{});
    sim.set_resource(Tally{});
    return sim;
}

Entity unit_with(const takt::World& world, std::int64_t tag) {
    Entity found;
    world.each([&](Entity entity, const Unit& unit) { found = unit.tag == tag ? entity : found; });
    return found;
}

Order order_for(const takt::World& world, const std::vector<Entity>& units) {
    Order order{units, {}};
    for (const Entity unit : units) {
        order.tags[unit] = world.get<Unit>(unit).tag;
    }
    return order;
}

std::string tally_of(const takt::World& world) {
    return takt::to_json(takt::ValueView::of(world.resource<Tally>()));
}

/// Players who spawn units, order the newest that they see, and keep some selected.
struct Generals {
    void operator()(std::uint32_t /*player*/, Lockstep& peer, takt::Rng& rng) {
        std::vector<Entity> units;
        peer.world().each([&](Entity entity, const Unit&) { units.push_back(entity); });
        if (units.size() > 4) {
            units.erase(units.begin(), units.end() - 4);
            peer.submit({}, order_for(peer.world(), units));
            orders += 4;
            kept[&peer].emplace_back(peer.track(units.back()),
                                     peer.world().get<Unit>(units.back()).tag);
        }
        rng.chance(0.5) ? peer.submit({}, Recruit{++tags}) : peer.submit({}, Summon{++tags});
        for (const auto& [selected, tag] : kept[&peer]) {
            const Unit* unit = peer.world().try_get<Unit>(selected.entity());
            lost += unit == nullptr ? 1 : 0;
            mistaken += unit != nullptr && unit->tag != tag ? 1 : 0;
        }
    }

    std::int64_t tags = 0, orders = 0, lost = 0, mistaken = 0;
    std::map<const Lockstep*, std::vector<std::pair<takt::Tracked, std::int64_t>>> kept;
};

TEST_CASE("in lockstep, every order and selection stays with the unit that its player saw") {
    Network network{GENERATE(1U, 2U, 3U)};
    Generals generals;
    network.play = std::ref(generals);
    std::ostringstream recorded;
    for (std::uint32_t player = 0; player != 3; ++player) {
        Simulation sim = army();
        if (player == 0) {
            sim.record(recorded);
        }
        network.peers.emplace(player, Lockstep{std::move(sim), {player, 3, player, 8}});
    }
    network.agree_on(30);

    // A newcomer must know the births that inputs under way still name.
    Lockstep& host = network.peers.at(0);
    host.admit(3, 10);
    network.play_until(200, [&](const Lockstep&) { return host.invitation(3).has_value(); });
    network.peers.emplace(3, Lockstep{army(), {3, 3, 0, 8}, host.invitation(3).value_or("")});
    network.agree_on(80);
    network.quiet = {0, 1, 2, 3};
    network.agree_on(100);

    CHECK(generals.orders > 300);
    CHECK(tally_of(host.world()) ==
          R"({"right":)" + std::to_string(generals.orders) + R"(,"wrong":0,"stale":0})");
    CHECK((generals.lost == 0 && generals.mistaken == 0));
    host.stop_recording();
    CHECK(verify(takt::Archive::from_bytes(recorded.str()), army().rules()).ok());
}

TEST_CASE("a unit that only a wrong guess spawned is stale, though another has its id") {
    Lockstep ann{army(), {0, 2, 0, 8, true}};
    Lockstep bob{army(), {1, 2, 0, 8}};
    bob.submit({}, Recruit{1});
    bob.advance();
    ann.receive(bob.message());
    ann.advance();
    ann.advance();  // She guesses that he recruits the same again.
    const Entity guessed{3, 0};
    REQUIRE(ann.world().get<Unit>(guessed).tag == 10);
    const takt::Tracked selected = ann.track(guessed);
    ann.submit({}, order_for(ann.world(), {guessed}));
    ann.advance();

    bob.submit({}, Recruit{2});
    bob.advance();
    bob.advance();
    ann.receive(bob.message());
    bob.receive(ann.message());
    ann.settle();
    bob.settle();
    CHECK(ann.world().get<Unit>(guessed).tag == 20);
    CHECK(tally_of(ann.confirmed_world()) == R"({"right":0,"wrong":0,"stale":1})");
    CHECK(bob.confirmed_world().hash() == ann.confirmed_world().hash());
    CHECK((selected.entity() && !ann.world().alive(selected.entity())));
}

TEST_CASE("after a late spawn, actions, edits, the queue and selections keep their units") {
    Simulation sim = army();
    takt::History history{sim, 20};
    sim.tick();
    sim.submit(Recruit{1});
    sim.tick();
    const Entity by_host = sim.spawn(Unit{77});
    const Entity child = unit_with(sim.world(), 15);
    sim.submit(order_for(sim.world(), {unit_with(sim.world(), 11), child, by_host}));
    sim.tick();
    REQUIRE(sim.edit([&](UpdateSet& set) { set.insert(child, Purse{5}); }).accepted);
    sim.submit(child, order_for(sim.world(), {by_host}));
    const takt::Tracked selected = history.track(child);

    history.submit_at(1, {}, Recruit{2});
    history.submit_at(2, {}, order_for(sim.world(), {unit_with(sim.world(), 10)}));
    CHECK(history.resimulate() == 0);
    history.submit_at(1, {}, Summon{3});
    CHECK(history.resimulate() == 0);

    const Entity moved = unit_with(sim.world(), 15);
    CHECK((moved != child && selected.entity() == moved));
    CHECK(sim.world().get<Purse>(moved).coins == 5);
    CHECK(sim.tick().receipts.at(0).actor == moved);
    CHECK(tally_of(sim.world()) == R"({"right":5,"wrong":0,"stale":0})");
    CHECK(tally_of(history.world_at(3)) == R"({"right":4,"wrong":0,"stale":0})");

    history.rewind(1);
    sim.submit(Recruit{4});
    sim.tick();
    CHECK(sim.world().alive(moved));
    CHECK(!sim.world().alive(selected.entity()));
}

TEST_CASE("a unit that a late action keeps from being born is stale, until it is born again") {
    Schedule rules;
    rules.action("recruit", [](takt::Staged& staged, const Recruit& recruit) {
        if (staged.resource<Serial>().last % 2 == 0) {
            staged.spawn(Unit{recruit.tag});
        }
    });
    rules.translate("ban", [](UpdateSet& set, const Summon& ban) {
        set.add(takt::resource, &Serial::last, 1);
        set.spawn(Unit{ban.tag});
    });
    rules.translate("pay",
                    [](UpdateSet& set, const Disband& pay) { set.insert(pay.unit, Purse{}); });
    Simulation sim{rules};
    sim.set_resource(Serial{});
    takt::History history{sim, 20};
    sim.tick();
    sim.submit(Recruit{1});
    const Entity unit = sim.tick().receipts.at(0).spawned.at(0);
    sim.submit(Disband{unit});
    sim.tick();
    const takt::Tracked selected = history.track(unit);

    history.submit_at(1, {}, Summon{8});
    history.resimulate();
    CHECK((sim.world().count<Purse>() == 0 && !sim.world().alive(selected.entity())));
    history.submit_at(1, {}, Summon{9});
    history.resimulate();
    CHECK(selected.entity() == unit_with(sim.world(), 1));
    CHECK(sim.world().has<Purse>(selected.entity()));
}

TEST_CASE("a message of the first version is refused with both versions") {
    // What a peer of that version sends first, for rules with no actions.
    using namespace std::string_view_literals;
    constexpr std::string_view old =
        "\x01\x01\x00\x00\x00\x00\x00\x00\x01\x01\x01\x00\x00\x00\x00\x01\x03\x40\x7D\xD7\xB2\x67"
        "\x9B\xD1\x18\xAB\xDF\xC7\x3E\x55\xC0\xAE"sv;
    Lockstep peer{Simulation{Schedule{}}, {1, 2}};
    CHECK_ERROR(peer.receive(old), "has format version 1, and this peer has version 3");
}

}  // namespace
}  // namespace test
