#include "support/town.hpp"

namespace test {
namespace {

using namespace std::chrono_literals;

Gift be_generous(Diary& diary, const Link& neighbour, takt::Receipts receipts, Context& ctx) {
    for (const takt::AgentReceipt& receipt : receipts) {
        diary.mood = receipt.accepted ? Mood::calm : Mood::cross;
        diary.plan = receipt.accepted ? receipt.result.as<Point>() : Point{};
    }
    diary.luck = ctx.rng().uniform();
    diary.pages.resize(ctx.tick() % 3, "dear diary");
    return {neighbour.to, ctx.rng().uniform(0, 12)};
}

Point give(takt::Staged& staged, Entity giver, const Gift& gift) {
    staged.subtract(giver, &Purse::coins, gift.coins);
    staged.add(gift.to, &Purse::coins, gift.coins);
    staged.emit(Ping{static_cast<std::int32_t>(gift.coins)});
    return {static_cast<std::int32_t>(staged.get<Purse>(giver).coins), 1};
}

void come_and_go(Context& ctx) {
    auto set = ctx.propose();
    if (const Entity guest = ctx.find("guest")) {
        set.destroy(guest);
    } else {
        set.spawn("guest", Purse{3}, Point{});
    }
}

}  // namespace

Schedule town_rules() {
    Schedule rules = no_overdraft();
    rules.set_step(10ms);
    rules.each("wander", Stage::fixed,
               [](Point& point, Context& ctx) { point.x += ctx.rng().uniform(1, 9); });
    rules.agent("giver", Stage::update, be_generous);
    rules.action("give", give);
    rules.system("guests", Stage::late, come_and_go).every(2);
    rules
        .system("count gifts", Stage::late,
                [](takt::Events<Ping> pings, Context& ctx) {
                    for (const Ping& ping : pings) {
                        ctx.propose().add(Stock::row("gifts"), ping.number);
                    }
                })
        .every(3)
        .writes<Stock>();
    rules
        .each("count changes", Stage::late,
              [](Entity entity, takt::Change<Purse> purse, Context& ctx) {
                  ctx.propose().add(takt::resource, &Ping::number,
                                    purse.removed ? 100 + entity.generation : 1);
              })
        .every(5);
    return rules;
}

Simulation town(const Schedule& rules, takt::Options options) {
    options.seed = {4, 5};
    Simulation sim{rules, std::move(options)};
    sim.set_resource(Ping{0});
    static_cast<void>(sim.edit([](UpdateSet& set) { set.insert(Stock::row("gifts"), 0); }));
    for (std::uint32_t i = 0; i != 3; ++i) {
        sim.spawn(i == 0 ? "ann" : "", Purse{10}, Point{}, Diary{}, Link{{(i + 1) % 3, 0}});
    }
    return sim;
}

void meddle(Simulation& sim) {
    const std::uint64_t tick = sim.world().tick();
    if (tick % 4 == 1) {
        static_cast<void>(sim.edit([&](UpdateSet& set) {
            const Entity pet = set.spawn("pet " + std::to_string(tick), Point{});
            set.insert(pet, Link{pet});
            set.set(pet, &Point::y, 7);
            set.require(Entity{0, 0}, &Purse::coins, takt::Is::at_least, 0, "solvent");
            set.insert(Stock::row(std::to_string(tick)), 1);
            set.subtract(takt::if_alive(Entity{9, 9}), &Purse::coins, 1);
            set.emit(Ping{1});
        }));
        static_cast<void>(sim.edit([](UpdateSet& set) { set.remove<Ping>(set.spawn()); }));
    }
    tick % 7 == 3 ? sim.disable("wander") : sim.enable("wander");
    sim.submit(Entity{1, 0}, Gift{{0, 0}, static_cast<std::int64_t>(tick % 5)});
}

void run_town(Simulation& sim, int ticks) {
    for (; ticks != 0; --ticks) {
        meddle(sim);
        sim.tick(1ms * (sim.world().tick() * 7 % 23));
    }
}

std::string record_town(int ticks, takt::RecordOptions recording, const Schedule& rules) {
    std::ostringstream out;
    Simulation sim = town(rules);
    sim.record(out, recording);
    run_town(sim, ticks);
    sim.stop_recording();
    return out.str();
}

}  // namespace test
