#include "systems/economy.hpp"

namespace test {
namespace {

using ledger::Hold;
using ledger::Release;
using ledger::Swap;
using ledger::Transfer;

TEST_CASE_METHOD(Economy, "a transfer is checked on top of those before it") {
    sim.submit(Transfer{ann, bob, 800});
    sim.submit(Transfer{ann, cat, 201});
    sim.submit(Transfer{bob, cat, 1800});
    sim.submit(Transfer{ann, bob, Amount::parse("0.5"), "wheat"});
    sim.submit(Transfer{ann, bob, 100, "wheat"});
    CHECK(tick() == Reasons{"", "no overdraft", "", "", "no overdraft in wheat"});
    CHECK((money(ann) == 200 && money(bob) == 0 && money(cat) == 2800));
    CHECK(grain(bob) == Amount::parse("100.5"));
}

TEST_CASE_METHOD(Economy, "the ledger says why it refuses") {
    CHECK(run({}, Transfer{ann, bob, 0}) == "amount must be positive");
    CHECK(run({}, Transfer{ann, bob, -1}) == "amount must be positive");
    CHECK(run({}, Transfer{ann, ann, 1}) == "cannot transfer to oneself");
    CHECK(run({}, Transfer{ann, bob, 1, "gold"}) == "unknown asset \"gold\"");
    CHECK(run({}, Transfer{ann, wheat, 1}) == "no such account");
    CHECK(run({}, Transfer{{}, ann, 1}) == "no such account");
    CHECK(run({}, ledger::Issue{ann, Amount::parse("1e21")}) == "amount must be at most 1e20");
    CHECK(run({}, ledger::Retire{ann, 1001}) == "no overdraft");
    CHECK(run({}, ledger::SetCredit{ann, -1}) == "a credit limit must not be negative");
    CHECK(money(ann) == 1000);
}

TEST_CASE_METHOD(Economy, "a swap commits all its legs or none, and only nets must be covered") {
    CHECK(run({}, Swap{{{ann, bob, 10, "wheat"}, {bob, ann, 1001}}}) == "no overdraft");
    CHECK(grain(ann) == 100);
    CHECK(run({}, Swap{{{ann, bob, 10, "wheat"}, {bob, ann, 50}}}).empty());
    CHECK((grain(bob) == 110 && money(ann) == 1050));
    CHECK(run({}, Swap{{{bob, cat, 5000}, {cat, dan, 5000}, {dan, bob, 4900}}}).empty());
    CHECK((money(bob) == 850 && money(cat) == 1000 && money(dan) == 1100));
}

TEST_CASE_METHOD(Economy, "what is held can be spent only through its hold, and only once") {
    REQUIRE(run({}, Hold{ann, 600}).empty());
    const auto first = result<ledger::HoldId>();
    REQUIRE(run({}, Hold{ann, 300}).empty());
    CHECK(ledger::holding(sim.world(), ann) == ledger::Account{100, 900});
    CHECK(run({}, Transfer{ann, bob, 101}) == "no overdraft");
    CHECK(run({}, Release{first, bob, 601}) == "more than is held");
    CHECK(run({}, Release{first, wheat}) == "no such account");
    CHECK(run({}, Release{first, bob, 250}).empty());
    CHECK(run({}, Release{first}).empty());
    CHECK(run({}, Release{first}) == "no such hold");
    CHECK(ledger::holding(sim.world(), ann) == ledger::Account{450, 300});
    CHECK(money(bob) == 1250);
}

TEST_CASE_METHOD(
    Economy, "credit lets a balance go down to its limit, and a lowered one lets it be repaid") {
    sim.apply(ledger::SetCredit{ann, 500});
    sim.apply(ledger::SetCredit{ann, 5, "iron"});
    CHECK(ledger::available(sim.world(), ann) == 1500);
    CHECK(run({}, Transfer{ann, bob, 1501}) == "over the credit limit");
    CHECK(run({}, Transfer{ann, bob, 1500}).empty());
    CHECK(run({}, Transfer{ann, bob, 5, "iron"}).empty());
    sim.apply(ledger::SetCredit{ann, 100});
    CHECK(ledger::available(sim.world(), ann) == 0);
    CHECK(run({}, Transfer{bob, ann, 10}).empty());
    CHECK(run({}, Transfer{ann, bob, 1}) == "over the credit limit");
    CHECK(money(ann) == -490);
}

TEST_CASE_METHOD(Economy, "an audit counts each asset's sources, sinks, balances and holds") {
    sim.apply(ledger::Retire{ann, 30, "wheat", "eaten"});
    sim.apply(Hold{bob, 20, "wheat"});
    const std::vector<ledger::Audit> audits = ledger::audit(sim.world());
    REQUIRE(audits.size() == 2);
    CHECK((audits[0].asset.empty() && audits[0].issued == 4000 && audits[0].balances == 4000));
    ledger::Audit counted = audits[1];
    CHECK((counted.asset == "wheat" && counted.issued == 400 && counted.retired == 30));
    CHECK(
        (counted.balances == 350 && counted.held == 20 && counted.in_holds == 20 && counted.ok()));
    CHECK(sim.world().try_get(ledger::Supply::row({"wheat", "eaten"}))->retired == 30);
    counted.balances += Amount::from_units(1);
    CHECK_FALSE(counted.ok());
}

TEST_CASE_METHOD(Economy, "nothing but the ledger's operations changes a balance") {
    const auto code_of = [&](const Fill& fill) { return sim.edit(fill).code; };
    CHECK(code_of([&](UpdateSet& set) { set.add(ann, &ledger::Account::balance, 1); }) ==
          Code::not_owner);
    CHECK(code_of([&](UpdateSet& set) { set.spawn(ledger::Account{1}); }) == Code::owner_refused);
    CHECK(code_of([&](UpdateSet& set) {
              set.remove(ledger::Goods::row({ann, "wheat"}));
          }) == Code::owner_refused);
    CHECK(code_of([&](UpdateSet& set) {
              set.insert(ledger::Holds::row(9), {ann, 5});
          }) == Code::owner_refused);
    CHECK(code_of([&](UpdateSet& set) { set.spawn(ledger::Account{}); }) == ok);
    CHECK_ERROR(ledger::open(sim, "eve", -1), "amount must be positive");
}

TEST_CASE_METHOD(Economy, "an account closes only once it has, holds and owes nothing") {
    const auto closes = [&] {
        return sim.fork().edit([&](UpdateSet& set) { set.destroy(ann); }).accepted;
    };
    CHECK_FALSE(closes());
    const auto hold = sim.apply(Hold{ann, 1000}).as<ledger::HoldId>();
    sim.apply(Transfer{ann, bob, 100, "wheat"});
    CHECK_FALSE(closes());
    sim.apply(Release{hold, bob});
    CHECK(closes());
    sim.apply(Transfer{bob, ann, 1, "wheat"});
    CHECK_FALSE(closes());
    CHECK_FALSE(sim.edit([&](UpdateSet& set) { set.remove<ledger::Account>(ann); }).accepted);
    sim.apply(ledger::Retire{ann, 1, "wheat"});
    sim.apply(ledger::SetCredit{ann, 1});
    CHECK(closes());
    sim.apply(Transfer{ann, bob, 1});
    CHECK_FALSE(closes());
}

TEST_CASE_METHOD(Economy, "a split pays out its whole amount, by the largest remainders") {
    using ledger::Split;
    const auto shares = [&](const Split& split) {
        std::string text = run({}, split);
        for (const Amount amount :
             text.empty() ? result<std::vector<Amount>>() : std::vector<Amount>{}) {
            text += to_string(amount) + ' ';
        }
        return text;
    };
    CHECK(shares({ann, 200, {{bob}, {cat}, {dan}}, {}, 2}) == "66.67 66.67 66.66 ");
    CHECK((money(ann) == 800 && money(dan) == Amount::parse("1066.66")));
    // The exact shares are 1.43, 0, 5.71 and 2.86, and the payer keeps its own.
    CHECK(shares({ann, 10, {{bob, 1}, {cat, 0}, {ann, 4}, {dan, 2}}, "wheat", 0}) == "1 0 6 3 ");
    CHECK((grain(ann) == 96 && grain(cat) == 100));
    CHECK(shares({ann, 800, {{bob}, {cat, 2}}}) == "266.66666667 533.33333333 ");
    CHECK(shares({ann, 0, {{bob, 0}}}) == "0 ");
    CHECK(shares({ann, 1, {{bob}}}) == "no overdraft");
    CHECK(shares({bob, 1, {{cat}, {wheat, 0}}}) == "no such account");
    CHECK(shares({bob, 1, {{cat, 0}}}) == "a split needs a weight above zero");
    CHECK(shares({bob, 1, {{cat, 2}, {dan, -1}}}) == "a weight must not be negative");
    CHECK(shares({bob, Amount::parse("0.001"), {{cat}}, {}, 2}) ==
          "amount has more places than its shares");
    CHECK(ledger::audit(sim.world()).at(0).ok());
}

}  // namespace
}  // namespace test
