#include "support/town.hpp"

namespace test {
namespace {

using takt::Type;
using takt::type_of;
using takt::Value;

/// A save from a program whose one resource had these fields and values.
takt::Archive old_save(const std::string& name,
                       const std::vector<std::pair<std::string, Value>>& fields) {
    std::vector<takt::Field> layout;
    layout.reserve(fields.size());
    for (const auto& [field, value] : fields) {
        layout.push_back({field, value.type()});
    }
    Value row{Type::record(name, layout)};
    for (const auto& [field, value] : fields) {
        row.edit()[field].assign(value);
    }
    Simulation sim{Schedule{}};
    sim.set_resource(row);
    return takt::Archive::from_bytes(sim.save(), "old");
}

struct Ship {
    std::int32_t crew = 7;
    std::optional<std::int64_t> cargo;
    std::vector<double> speeds;
    takt::Decimal<4> price;
    Mood mood = Mood::calm;
    Point at{};
};
TAKT_DESCRIBE(Ship, crew, cargo, speeds, price, mood, at)

std::string ship_from(const takt::Archive& save,
                      const std::function<void(takt::Migration)>& migrate = {}) {
    Schedule schedule;
    const takt::Migration migration = schedule.migrate<Ship>();
    if (migrate) {
        migrate(migration);
    }
    Simulation sim{schedule};
    const std::string error = error_of([&] { sim.load(save); });
    const Ship* ship = sim.world().try_resource<Ship>();
    return ship == nullptr ? error : takt::to_json(takt::ValueView::of(*ship));
}

Value enumerator(const std::vector<std::string>& names, const std::string& name) {
    Value value{Type::enumeration("Mood", names)};
    value.edit().parse(name);
    return value;
}

TEST_CASE("fields match by name, a new one takes its default, and wider numbers convert") {
    Value at{Type::record("Point", {{"y", type_of<std::uint16_t>()}})};
    at.edit()["y"].parse("65535");
    CHECK(ship_from(old_save("Ship", {{"at", at},
                                      {"mood", enumerator({"cross", "calm"}, "cross")},
                                      {"price", Value::of(takt::Decimal<2>::parse("1.25"))},
                                      {"speeds", Value::of(std::vector{0.5F})},
                                      {"cargo", Value::of(std::int8_t{-3})}})) ==
          R"({"crew":7,"cargo":-3,"speeds":[0.5],"price":1.25,)"
          R"("mood":"cross","at":{"x":0,"y":65535}})");
}

TEST_CASE("a removed, renamed or narrowed field is refused by name, whatever it holds") {
    const auto with = [](const std::string& field, const Value& value) {
        return ship_from(old_save("Ship", {{field, value}}));
    };
    CHECK(with("sailors", Value::of(1)) ==
          "old: Ship.sailors was stored, and no longer exists; say what becomes of it with "
          "Schedule::migrate");
    CHECK_CONTAINS(with("crew", Value::of(std::int64_t{1})),
                   "Ship.crew was stored as i64, and is now i32");
    CHECK_CONTAINS(with("crew", Value::of(std::uint32_t{1})), "Ship.crew was stored as u32");
    CHECK_CONTAINS(with("price", Value::of(takt::Decimal<6>{})),
                   "Ship.price was stored as decimal<6>");
    CHECK_CONTAINS(with("speeds", Value::of(std::vector<std::string>{})),
                   "Ship.speeds[value] was stored as string");
    CHECK_CONTAINS(with("mood", enumerator({"calm", "merry"}, "calm")),
                   "Ship.mood.merry was stored");
    CHECK_CONTAINS(with("at", Value{Type::record("Point", {{"z", type_of<int>()}})}),
                   "Ship.at.z was stored");
    CHECK_CONTAINS(with("price", Value::of(takt::Decimal<0>::parse("1e37"))),
                   "old: a stored Ship cannot be converted");
}

TEST_CASE("a migration covers the fields that it names, and no others") {
    const auto migrate = [](takt::Migration ship) {
        ship.formerly("Boat").renamed("sailors", "crew").dropped("flag");
        ship.converted("at", [](takt::ValueView old, takt::ValueRef now) {
            now.as<Ship>().at.x = old.as<int>() + now.as<Ship>().crew;
        });
    };
    CHECK(ship_from(old_save("Boat", {{"at", Value::of(10)},
                                      {"sailors", Value::of(2)},
                                      {"flag", Value::of(true)}}),
                    migrate) ==
          R"({"crew":2,"cargo":null,"speeds":[],"price":0,"mood":"calm","at":{"x":12,"y":0}})");
    CHECK_CONTAINS(ship_from(old_save("Ship", {{"at", Value::of(Point{1, 2})}}), migrate),
                   R"("at":{"x":1,"y":2})");
    CHECK_CONTAINS(ship_from(old_save("Boat", {{"mast", Value::of(1)}}), migrate),
                   "Ship.mast was stored");
    CHECK_CONTAINS(
        ship_from(old_save("Boat", {{"crew", Value::of(1)}, {"sailors", Value::of(1)}}), migrate),
        "two stored fields");
    CHECK_ERROR(Schedule{}.migrate<Ship>().renamed("a", "crwe"), "the nearest is \"crew\"");
}

TEST_CASE("a migration that is asked for stands over one that would happen by itself") {
    const auto migrate = [](takt::Migration ship) {
        ship.renamed("crew", "cargo")
            .converted("price", [](takt::ValueView pence, takt::ValueRef now) {
                now.as<Ship>().price = takt::Decimal<4>::parse(to_string(pence)) / 100;
            });
    };
    CHECK_CONTAINS(ship_from(old_save("Ship", {{"crew", Value::of(5)},
                                               {"price", Value::of(takt::Decimal<0>{250})}}),
                             migrate),
                   R"({"crew":7,"cargo":5,"speeds":[],"price":2.5,)");
    CHECK_CONTAINS(
        ship_from(old_save("Ship", {{"crew", Value::of(5)}, {"cargo", Value::of(6)}}), migrate),
        R"({"crew":5,"cargo":6,)");
}

TEST_CASE("what waits for a system follows it to a new name, and is dropped only if forgotten") {
    const auto rules = [](const char* name, const char* formerly = "") {
        Schedule schedule;
        schedule
            .each(name, Stage::update,
                  [](Purse& purse, takt::Events<Ping> pings) {
                      purse.coins += static_cast<int>(pings.size());
                  })
            .added<Purse>()
            .formerly(formerly);
        return schedule;
    };
    Bench old{rules("count")};
    const Entity ann = old.sim.spawn(Purse{0});
    old.edit([](UpdateSet& set) { set.emit(Ping{}); });
    CHECK_ERROR(Simulation{rules("tally")}.load(takt::Archive::from_bytes(old.sim.save())),
                "for system \"count\", which no system takes now");
    old.sim.disable("count");
    const auto save = takt::Archive::from_bytes(old.sim.save());

    Simulation renamed{rules("tally", "count")};
    renamed.load(save);
    CHECK(turns_of(renamed.tick()) == "tally:disabled");
    renamed.enable("tally");
    renamed.tick();
    CHECK(renamed.world().get<Purse>(ann).coins == 1);

    Schedule forgetful = rules("tally");
    forgetful.forget("count");
    Simulation fresh{forgetful};
    fresh.load(save);
    CHECK(turns_of(fresh.tick()) == "tally:no_change");
}

TEST_CASE("a type that is gone is dropped only if it is forgotten") {
    Schedule schedule;
    schedule.forget("Raft");
    Simulation sim{schedule};
    CHECK_ERROR(sim.load(old_save("Boat", {})), "forget(\"Boat\")");
    sim.load(old_save("Raft", {{"logs", Value::of(4)}}));
    CHECK(sim.world().types(takt::Role::resource).empty());
}

TEST_CASE("tables, queued actions and backlogs migrate too") {
    const Type wallet = Type::record("Wallet", {{"coins", type_of<std::int16_t>()}});
    const Type stock = Type::table("Stock", type_of<int>(), type_of<std::int32_t>());
    const Type gift = Type::record("Gift", {{"coins", type_of<std::int8_t>()}});
    Schedule before;
    before.each("watch", Stage::update, {.reads = {wallet}}, [](auto&&...) {}).changed({wallet});
    before.translate("give", gift, [](UpdateSet&, takt::ValueView) {});
    Bench old{before};
    old.edit([&](UpdateSet& set) {
        set.spawn(Value{wallet});
        set.insert(takt::Address::table(stock, takt::ValueView::of(12)), takt::ValueView::of(34));
    });
    Value action{gift};
    action.edit()["coins"].parse("9");
    old.sim.submit(Entity{0, 0}, action);

    Schedule now;
    now.each("watch", Stage::update, [](Purse& purse) { purse.coins *= 2; }).changed<Purse>();
    now.translate("give", [](UpdateSet& set, Entity actor, const Gift& given) {
        set.add(actor, &Purse::coins, given.coins);
    });
    now.migrate<Purse>().formerly("Wallet");
    now.migrate<Stock>().converted(
        "key", [](takt::ValueView key, takt::ValueRef text) { text.parse(to_string(key)); });
    Simulation sim{now};
    sim.load(takt::Archive::from_bytes(old.sim.save()));
    CHECK(*sim.world().table<Stock>().try_get("12") == 34);
    Simulation without_queue = sim.fork();
    without_queue.restore(sim.world());
    CHECK(turns_of(without_queue.tick()) == "watch");
    sim.tick();
    CHECK(sim.world().get<Purse>({0, 0}).coins == 18);
}

}  // namespace
}  // namespace test
