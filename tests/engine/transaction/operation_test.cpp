#include "support/toys.hpp"

namespace test {
namespace {

using takt::Staged;

struct Take {
    Entity from;
    std::int64_t most;
};
TAKT_DESCRIBE(Take, from, most)

struct Sweep {
    Entity into;
};
TAKT_DESCRIBE(Sweep, into)

std::int64_t take(Staged& staged, const Take& order) {
    const std::int64_t has = staged.get<Purse>(order.from).coins;
    if (has == 0) {
        staged.reject("nothing left");
        return 0;
    }
    staged.set(order.from, Purse{has - std::min(has, order.most)});
    return std::min(has, order.most);
}

template <class Operation>
Fill applying(Operation operation) {
    return [=](UpdateSet& set) { set.apply(operation); };
}

TEST_CASE("an acceptor sees earlier sets, and its result goes into the receipt") {
    Schedule schedule;
    schedule.action("take", take);
    Simulation sim{schedule};
    const Entity pot = sim.spawn(Purse{100});
    for (int i = 0; i != 3; ++i) {
        CHECK(sim.submit(Take{pot, 60}) == static_cast<std::size_t>(i));
    }
    const takt::TickReport& report = sim.tick();
    CHECK(report.receipts[0].result.as<std::int64_t>() == 60);
    CHECK(report.receipts[1].result.as<std::int64_t>() == 40);
    CHECK(report.receipts[2].code == Code::refused);
    CHECK(report.receipts[2].reason == "nothing left");
    CHECK(report.receipts[2].rule == "take");
    CHECK_FALSE(report.receipts[2].result);
}

TEST_CASE("an acceptor can spawn, emit and apply further operations while it iterates") {
    Schedule schedule;
    schedule.accept("take", take);
    schedule.accept("sweep", [](Staged& staged, const Sweep& order) {
        const Entity bag = staged.spawn(Purse{0}, Link{order.into});
        staged.each([&](Entity entity, const Purse&) {
            if (entity != bag) {
                staged.add(bag, &Purse::coins, staged.apply(Take{entity, 5}).as<std::int64_t>());
            }
        });
        staged.emit(Link{bag});
        return Link{bag};
    });
    Bench bench{schedule};
    const Entity ann = bench.sim.spawn(Purse{20});
    bench.sim.spawn(Purse{3});

    // The second sweep finds an empty purse, after it has already taken from the first.
    CHECK(bench.run({applying(Sweep{ann}), applying(Sweep{ann})}) == Codes{ok, Code::refused});
    const Entity bag = bench.report.receipts[0].result.as<Link>().to;
    CHECK(bench.report.receipts[0].spawned == std::vector{bag});
    CHECK(bench.report.events_of<Link>().size() == 1);
    CHECK(bench.coins(bag) == 8);
    CHECK(bench.coins(ann) == 15);
    CHECK(bench.world().entity_count() == 3);
}

TEST_CASE("a failed update ends an acceptor, even one that catches exceptions") {
    Schedule schedule;
    schedule.accept("drain", [](Staged& staged, const Ping&) {
        try {
            while (!staged.table<Stock>().empty()) {
                staged.remove(Stock::row("no such row"));
            }
        } catch (...) {
            staged.remove(Stock::row("iron"));
        }
    });
    Bench bench{schedule};
    bench.edit([](UpdateSet& set) { set.insert(Stock::row("iron"), 1); });
    CHECK(bench.run({applying(Ping{})}) == Codes{Code::absent});
    CHECK(bench.world().table<Stock>().size() == 1);
    CHECK(bench.report.failures.empty());
}

TEST_CASE("operations nest 64 deep, and one that nothing accepts is rejected") {
    Schedule schedule;
    schedule.accept("count down", [](Staged& staged, const Ping& ping) {
        if (ping.number > 1) {
            staged.apply(Ping{ping.number - 1});
        }
    });
    Bench bench{schedule};
    CHECK(bench.run({applying(Ping{64}), applying(Ping{65}), applying(Sweep{}),
                     applying(Ping{2})}) == Codes{ok, Code::too_deep, Code::no_acceptor, ok});
}

TEST_CASE(
    "a constraint sees the snapshot and the staged state, and raises events only on failure") {
    Schedule schedule;
    schedule.accept("take", take);
    schedule.each("interest", Stage::input, [](Purse& purse) { purse.coins += 1; });
    schedule.constraint("at most 50 a stage", [](takt::Check& check) {
        check.raise(Ping{1});
        for (const Entity payer : check.written<Purse>()) {
            const auto* after = check.try_get<Purse>(payer);
            if (check.snapshot().get<Purse>(payer).coins - (after == nullptr ? 0 : after->coins) >
                50) {
                check.reject("too much from " + to_string(payer));
            }
        }
    });
    Bench bench{schedule};
    const Entity ann = bench.sim.spawn(Purse{100});
    const Entity bob = bench.sim.spawn(Purse{0});
    CHECK(bench.run({[](UpdateSet& set) { set.emit(Ping{2}); }, pay(ann, bob, 30),
                     applying(Take{ann, 22}), applying(Take{ann, 21}),
                     [&](UpdateSet& set) { set.destroy(ann); }}) ==
          Codes{ok, ok, Code::constraint, ok, Code::constraint});
    CHECK(bench.report.receipts[2].reason == "too much from #0");
    CHECK(bench.report.events_of<Ping>() == std::vector<Ping>{{1}, {1}, {2}});
    CHECK(bench.coins(ann) == 50);
}

TEST_CASE("what an acceptor has read stays readable while it writes") {
    struct Goods {
        explicit Goods(const takt::Reader& world) : count{world.table<Stock>().size()} {}
        std::size_t count;
    };
    Schedule schedule;
    schedule.accept("clear out", [](Staged& staged, const Link& owner, Context& ctx) {
        const auto name = staged.name_of(owner.to);
        std::string story;
        while (!staged.table<Stock>().empty()) {
            const Goods& before = ctx.derived<Goods>();
            const auto [good, amount] = staged.table<Stock>().front();
            staged.remove(Stock::row(good));
            staged.spawn(good);
            const Goods& after = ctx.derived<Goods>();
            story += good + ' ' + std::to_string(amount) + ' ' + std::to_string(before.count) +
                     std::to_string(after.count) + ' ';
        }
        return story + name;
    });
    Bench bench{schedule};
    const Entity ann = bench.sim.spawn("ann");
    bench.edit([](UpdateSet& set) {
        set.insert(Stock::row("tin"), 5);
        set.insert(Stock::row("iron"), 4);
    });
    bench.run({applying(Link{ann})});
    CHECK(to_string(bench.report.receipts[0].result) == "iron 4 21 tin 5 10 ann");
}

TEST_CASE("a constraint learns which table rows and resources an acceptor wrote") {
    Schedule schedule;
    schedule.accept("restock", [](Staged& staged, const Ping&) {
        staged.insert(Stock::row("tin"), 1);
        staged.insert(Stock::row("iron"), 1);
        staged.add(Stock::row("tin"), 1);
        staged.insert(takt::resource, Purse{});
    });
    schedule.constraint("audit", [](takt::Check& check) {
        CHECK(check.written<Stock>() == std::vector<std::string>{"iron", "tin"});
        CHECK(check.written<Purse>().empty());
        return check.written(takt::type_of<Purse>(), takt::Role::resource).size() != 1;
    });
    CHECK(Bench{schedule}.run({applying(Ping{})}) == Codes{Code::constraint});
}

TEST_CASE("an acceptor that throws after rejecting has still failed") {
    Schedule schedule;
    schedule.accept("sulk", [](Staged& staged, const Ping&) {
        staged.reject("no");
        throw std::runtime_error{"and stay out"};
    });
    CHECK(Bench{schedule}.run({applying(Ping{})}) == Codes{Code::threw});
}

}  // namespace
}  // namespace test
