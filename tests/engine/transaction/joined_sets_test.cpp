#include "support/toys.hpp"

#include <map>

namespace test {
namespace {

/// Sets that hold one with the same number are joined, each to the one before.
struct Together {
    std::int32_t group = 0;
};
TAKT_DESCRIBE(Together, group)

Schedule joining() {
    Schedule rules = no_overdraft();
    rules.accept("together", [](takt::Staged&, const Together& with) { return with.group; });
    rules.resolve_all<Together>("join", [](std::span<takt::Proposal> sets) {
        std::map<std::int32_t, takt::Proposal*> last;
        for (takt::Proposal& set : sets) {
            if (takt::Proposal* before =
                    std::exchange(last[set.operation<Together>()->group], &set)) {
                set.join(*before);
            }
        }
    });
    return rules;
}

Fill in_group(std::int32_t group, const Fill& fill) {
    return [=](UpdateSet& set) {
        set.apply(Together{group});
        fill(set);
    };
}

struct Ring : Bench {
    explicit Ring(Schedule rules = joining(), takt::Options options = quiet())
        : Bench{std::move(rules), std::move(options)} {}

    Entity ann = sim.spawn(Purse{0});
    Entity bob = sim.spawn(Purse{0});
    Entity cat = sim.spawn(Purse{1});
};

TEST_CASE_METHOD(Ring, "joined sets are checked once, after the last, and keep their receipts") {
    const Fill pay_and_spawn = [&](UpdateSet& set) {
        pay(bob, cat, 5)(set);
        set.spawn(Point{1, 2});
    };
    CHECK(run({pay(ann, bob, 5), pay(cat, ann, 5)}) == Codes{Code::invariant, Code::invariant});
    CHECK(run({in_group(7, pay(ann, bob, 5)), pay(cat, bob, 2), in_group(7, pay_and_spawn),
               in_group(7, pay(cat, ann, 6))}) == Codes{ok, Code::invariant, ok, ok});
    CHECK((coins(ann) == 1 && coins(bob) == 0 && coins(cat) == 0));
    CHECK(report.accepted_sets == 3);
    CHECK(report.receipts[0].result.as<std::int32_t>() == 7);
    CHECK(report.receipts[0].spawned.empty());
    CHECK(world().get<Point>(report.receipts[2].spawned.at(0)) == Point{1, 2});
}

TEST_CASE("if one of some joined sets fails, none leaves a trace, and other groups stand") {
    takt::Options options = quiet();
    options.check_determinism = GENERATE(false, true);
    Ring ring{joining(), options};
    const Fill busy = [&](UpdateSet& set) {
        set.spawn(Point{});
        set.emit(Ping{1});
        set.add(ring.ann, &Purse::coins, 3);
    };
    const std::vector<std::pair<Fill, Code>> faults{
        {pay(ring.bob, ring.ann, 9), Code::invariant},
        {[&](UpdateSet& set) { set.require(ring.bob, &Purse::coins, takt::Is::equal, 7, "no"); },
         Code::requirement},
        {[&](UpdateSet& set) { set.remove<Link>(ring.bob); }, Code::absent},
        {[&](UpdateSet& set) { set.set(ring.ann, Purse{8}); }, Code::write_conflict}};
    for (const auto& [fault, code] : faults) {
        CHECK(ring.run({in_group(1, busy), in_group(2, pay(ring.bob, ring.cat, 2)),
                        in_group(1, fault), in_group(2, pay(ring.cat, ring.bob, 2)),
                        in_group(1, busy)}) == Codes{code, ok, code, ok, code});
        CHECK((ring.coins(ring.ann) == 0 && ring.world().entity_count() == 3));
        CHECK((ring.report.events.empty() && ring.report.failures.empty()));
        CHECK(ring.report.rejections.size() == 3);
        CHECK(!ring.report.receipts[0].result);
    }
}

TEST_CASE("a constraint sees each joined set, with the state and the writes of all") {
    auto seen = std::make_shared<std::vector<std::string>>();
    Schedule rules = joining();
    rules.constraint("no points", [seen](takt::Check& check) {
        seen->push_back(std::to_string(check.written<Purse>().size()) + " purses");
        return check.set().operation<Ping>() == nullptr;
    });
    rules.accept("ping", [](takt::Staged&, const Ping&) {});
    Ring ring{rules};
    const Fill there = in_group(1, pay(ring.ann, ring.bob, 1));
    const Fill back = in_group(1, pay(ring.cat, ring.ann, 1));
    CHECK(ring.run({there, back, in_group(1, [](UpdateSet& set) { set.apply(Ping{}); })}) ==
          Codes(3, Code::constraint));
    CHECK(*seen == std::vector<std::string>(3, "3 purses"));
    CHECK(ring.run({there, back}) == Codes{ok, ok});
}

TEST_CASE("an acceptor can defer an operation only in joined sets, and not within an attempt") {
    Schedule rules = joining();
    rules.accept("append", [](takt::Staged& staged, const Ping& ping) {
        if (ping.number != 1 || !staged.try_defer(Ping{9})) {
            staged.set(takt::resource, Purse{staged.resource<Purse>().coins * 10 + ping.number});
        }
    });
    rules.accept("try", [](takt::Staged& staged, const Point&) {
        static_cast<void>(staged.try_apply(Ping{1}));
    });
    Ring ring{rules};
    const auto digits_after = [&](const auto& first, std::int32_t second_group) {
        ring.sim.set_resource(Purse{0});
        ring.run({in_group(1, [&](UpdateSet& set) { set.apply(first); }),
                  in_group(second_group, [](UpdateSet& set) { set.apply(Ping{2}); })});
        return ring.world().resource<Purse>().coins;
    };
    CHECK(digits_after(Ping{1}, 1) == 29);
    CHECK(digits_after(Ping{1}, 2) == 12);
    CHECK(digits_after(Point{}, 1) == 12);
}

TEST_CASE("an acceptor reads a row as its set found it") {
    Schedule rules;
    rules.accept("gain", [](takt::Staged& staged, const Link& link) {
        const takt::Address purse = takt::Address::component(takt::type_of<Purse>(), link.to);
        const takt::Address point = takt::Address::component(takt::type_of<Point>(), link.to);
        return staged.before_set(point)
                   ? -1
                   : staged.before_set(purse.field("coins")).as<std::int64_t>();
    });
    Ring ring{rules};
    ring.run({pay(ring.cat, ring.ann, 1), [&](UpdateSet& set) {
                  set.add(ring.ann, &Purse::coins, 10);
                  set.insert(ring.ann, Point{});
                  set.apply(Link{ring.ann});
              }});
    CHECK(ring.report.receipts.at(1).result.as<std::int64_t>() == 1);
}

}  // namespace
}  // namespace test
