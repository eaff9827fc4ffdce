// What a front end for another language registers and calls, with no C++ type in sight.

#include "support/toys.hpp"

namespace test {
namespace {

using takt::Address;
using takt::Context;
using takt::Entity;
using takt::QueryBatch;
using takt::Stage;
using takt::Type;
using takt::type_of;
using takt::Value;
using takt::ValueView;
using takt::Verb;

/// Accounts with a balance, and an operation that takes an amount from its actor.
struct RunTimeBank {
    RunTimeBank() {
        schedule.action("withdraw", withdraw,
                        [this](takt::Staged& staged, Entity actor, ValueView order) {
                            staged.subtract(balance_of(actor), order["n"]);
                            staged.emit(number(withdrawn, order["n"].as<std::int64_t>()));
                        });
        schedule.invariant("no debt", {account}, [](Entity, std::span<const ValueView> rows) {
            return rows[0]["n"].as<std::int64_t>() >= 0;
        });
    }

    static Type numbered(const char* name) {
        return Type::record(name, {{"n", type_of<std::int64_t>()}});
    }

    static Value number(const Type& type, std::int64_t n) {
        Value value{type};
        value.edit()["n"].as<std::int64_t>() = n;
        return value;
    }

    [[nodiscard]] Address balance_of(Entity entity) const {
        return Address::component(account, entity).field("n");
    }

    [[nodiscard]] takt::Simulation start(const std::vector<std::int64_t>& balances) const {
        takt::Simulation sim{schedule, {.logger = takt::silent_logger()}};
        for (const std::int64_t balance : balances) {
            sim.spawn(number(account, balance));
        }
        return sim;
    }

    [[nodiscard]] std::vector<std::int64_t> balances(const takt::Reader& world) const {
        const Value column = world.column(account);
        std::vector<std::int64_t> found;
        for (std::size_t i = 0; i != column.size(); ++i) {
            found.push_back(column.at(i)["n"].as<std::int64_t>());
        }
        return found;
    }

    Type account = numbered("Account");
    Type withdraw = numbered("Withdraw");
    Type withdrawn = numbered("Withdrawn");
    takt::Schedule schedule;
};

using Balances = std::vector<std::int64_t>;

TEST_CASE("a batch query rewrites each matching row once, across pages and gaps") {
    RunTimeBank bank;
    bank.schedule.each_batch(
        "interest", Stage::update, {.rewrites = {bank.account}}, [](Context&, QueryBatch& batch) {
            for (std::size_t i = 0; i != batch.size(); ++i) {
                batch.edit(0, i)["n"].as<std::int64_t>() += batch.entity(i).index;
            }
        });
    takt::Simulation sim = bank.start(Balances(1200, 1));
    Balances expected;
    for (std::uint32_t index = 0; index != 1200; ++index) {
        if (index % 7 == 0) {
            REQUIRE(sim.edit([&](takt::UpdateSet& set) {
                           set.destroy(Entity{index, 0});
                       })
                        .accepted);
        } else {
            expected.push_back(1 + index);
        }
    }
    sim.tick();
    CHECK(bank.balances(sim.world()) == expected);
}

TEST_CASE("a batch refuses a change to a column that it only reads, and a row that it lacks") {
    RunTimeBank bank;
    bank.schedule.each_batch("misuse", Stage::update, {.reads = {bank.account}},
                             [](Context&, QueryBatch& batch) {
                                 CHECK_ERROR(batch.edit(0, 0), "the query only reads Account");
                                 CHECK_ERROR(batch.row(1, 0), "2 entities and 1 columns");
                                 CHECK_ERROR(batch.row(0, 2), "2 entities and 1 columns");
                                 batch.enter(1);
                                 throw takt::Error{"boom"};
                             });
    takt::Simulation sim = bank.start({1, 2});
    const takt::TickReport& report = sim.tick();
    REQUIRE(report.failures.size() == 1);
    CHECK(report.failures[0].actor == Entity{1, 0});
}

TEST_CASE("a batch agent cannot act before it has entered an entity") {
    RunTimeBank bank;
    bank.schedule
        .each_batch(
            "spender", Stage::update, {.reads = {bank.account}},
            [&](Context& ctx, QueryBatch&) { ctx.act(RunTimeBank::number(bank.withdraw, 1)); })
        .acts();
    takt::Simulation sim = bank.start({5, 5});
    CHECK_CONTAINS(sim.tick().failures.at(0).detail, "call QueryBatch::enter");
    CHECK(bank.balances(sim.world()) == Balances{5, 5});
}

TEST_CASE("each batch draws from a stream of its own") {
    RunTimeBank bank;
    bank.schedule.each_batch(
        "draw", Stage::update, {.rewrites = {bank.account}}, [](Context& ctx, QueryBatch& batch) {
            batch.edit(0, 0)["n"].as<std::int64_t>() = ctx.rng().uniform(1, 1'000'000'000);
        });
    takt::Simulation sim = bank.start(Balances(600, 0));
    sim.tick();
    const Balances drawn = bank.balances(sim.world());
    CHECK(drawn[0] != drawn[512]);
}

TEST_CASE("a source location outlives the text of its file's name") {
    const takt::SourceLocation where =
        takt::SourceLocation::of(std::string{"a name too long to lie inline.txt"}, 8);
    CHECK(std::string_view{where.file} == "a name too long to lie inline.txt");
    CHECK(where.file == takt::SourceLocation::of("a name too long to lie inline.txt", 9).file);
}

TEST_CASE("the rows of a copied column lie side by side") {
    const RunTimeBank bank;
    const Value column = bank.start({7, 8, 9}).world().column(bank.account);
    const auto* first = static_cast<const std::int64_t*>(column.at(0).data());
    CHECK(Balances(first, first + 3) == Balances{7, 8, 9});
}

TEST_CASE("sets proposed from an array pass or fail one by one") {
    RunTimeBank bank;
    bank.schedule.system("fees", Stage::update, [&](Context& ctx) {
        const std::array<std::int64_t, 3> amounts{4, 6, 1};
        ctx.propose_each(ctx.entities(bank.account), bank.withdraw, amounts.data());
    });
    takt::Simulation sim = bank.start({5, 5, 5});
    CHECK(sim.tick().rejections.size() == 1);
    CHECK(bank.balances(sim.world()) == Balances{1, 5, 4});
}

TEST_CASE("an agent over run-time types learns what became of its last action") {
    RunTimeBank bank;
    std::vector<std::string> heard;
    bank.schedule
        .each("spender", Stage::update, {.reads = {bank.account}},
              [&](Context& ctx, auto, auto) {
                  for (const takt::AgentReceipt& receipt : ctx.receipts()) {
                      heard.push_back(receipt.accepted ? "accepted" : receipt.reason);
                  }
                  CHECK_ERROR(ctx.act(Value{bank.withdrawn}), "cannot act with Withdrawn");
                  ctx.act(RunTimeBank::number(bank.withdraw, 3));
              })
        .acts(std::vector{bank.withdraw})
        .reads_receipts();
    takt::Simulation sim = bank.start({5});
    for (int i = 0; i != 3; ++i) {
        sim.tick();
    }
    CHECK(heard == std::vector<std::string>{"accepted", "no debt"});
}

TEST_CASE("a system sees each event of a run-time type once") {
    RunTimeBank bank;
    Balances seen;
    bank.schedule
        .system("audit", Stage::update,
                [&](Context& ctx) {
                    for (const ValueView& event : ctx.events(bank.withdrawn)) {
                        seen.push_back(event["n"].as<std::int64_t>());
                    }
                    CHECK_ERROR(ctx.events(bank.withdraw), "declare it with reads_events");
                    CHECK_ERROR(ctx.receipts(), "declare it with reads_receipts");
                })
        .reads_events({bank.withdrawn});
    takt::Simulation sim = bank.start({5});
    for (const std::int64_t amount : {2, 9, 1}) {
        sim.submit(Entity{0, 0}, ValueView{RunTimeBank::number(bank.withdraw, amount)});
        sim.tick();
    }
    CHECK(seen == Balances{2, 1});
}

TEST_CASE("a rule over run-time types is given values by providers of both kinds") {
    RunTimeBank bank;
    const Type bonus = RunTimeBank::numbered("Bonus");
    bank.schedule
        .each("pay", Stage::update, {.rewrites = {bank.account}},
              [&](Context& ctx, std::span<const takt::ValueRef> rows, auto) {
                  rows[0]["n"].as<std::int64_t>() = ctx.given(bonus)["n"].as<std::int64_t>() +
                                                    ctx.given(type_of<Purse>()).as<Purse>().coins;
                  CHECK_ERROR(ctx.given(bank.account), "is not given Account");
              })
        .given(bonus)
        .given(type_of<Purse>());
    bank.schedule.provide("purse", [](Entity self) { return Purse{self.index}; });
    CHECK_ERROR(bank.start({}), "needs Bonus, which no provider returns");
    bank.schedule.provide("bonus", bonus, [&](Context& ctx) {
        return RunTimeBank::number(
            bonus, 10 * ctx.try_get(bank.balance_of(ctx.entity())).as<std::int64_t>());
    });
    takt::Simulation sim = bank.start({1, 2});
    sim.tick();
    CHECK(bank.balances(sim.world()) == Balances{10, 21});
}

TEST_CASE("make_update gives false where an acceptor's update would throw") {
    RunTimeBank bank;
    const Type close = RunTimeBank::numbered("Close");
    const bool overflows = GENERATE(false, true);
    std::vector<bool> results;
    bank.schedule.action("close", close, [&](takt::Staged& staged, Entity actor, ValueView) {
        results.push_back(staged.make_update(Verb::add, bank.balance_of(actor), ValueView::of(1)));
        results.push_back(
            overflows
                ? staged.make_update(Verb::set, bank.balance_of(actor), ValueView::of(1e30))
                : staged.make_update(Verb::remove, Address::component(bank.account, Entity{7, 0})));
        results.push_back(staged.make_update(Verb::add, bank.balance_of(actor), ValueView::of(1)));
    });
    takt::Simulation sim = bank.start({5});
    sim.submit(Entity{0, 0}, ValueView{Value{close}});
    CHECK(sim.tick().receipts[0].code == (overflows ? takt::Code::does_not_fit : takt::Code::gone));
    CHECK(results == std::vector{true, false, false});
    CHECK(bank.balances(sim.world()) == Balances{5});
}

TEST_CASE("a schedule says what its rules do with a type") {
    RunTimeBank bank;
    bank.schedule.handle("thank", bank.withdrawn, [](ValueView, Context&) {});
    const auto flags = [&](const Type& type) {
        const takt::TypeUsage usage = bank.schedule.usage_of(type);
        return std::array{usage.is_operation, usage.is_event, usage.is_guarded};
    };
    CHECK(flags(bank.withdraw) == std::array{true, false, false});
    CHECK(flags(bank.withdrawn) == std::array{false, true, false});
    CHECK(flags(bank.account) == std::array{false, false, true});
}

TEST_CASE("a type is found by name even if only the model's set-up uses it") {
    takt::Model model{"m", ""};
    model.population([](takt::Simulation& sim) { sim.spawn(Purse{1}); });
    const takt::Simulation empty{model.rules()};
    CHECK(empty.find_type("Purse") == type_of<Purse>());
    CHECK(!empty.find_type("Purs"));
    CHECK(std::ranges::count(model.schedule().types(), type_of<Purse>()) == 0);
    CHECK(std::ranges::count(model.types(), type_of<Purse>()) == 1);
}

TEST_CASE("a reload that its check refuses changes nothing") {
    const RunTimeBank bank;
    takt::Simulation sim = bank.start({5});
    const takt::ReloadRequest request{
        .define = [](takt::Schedule& rules) { rules.remove("no debt"); }};
    const takt::ReloadReport refused = sim.reload_now(request, [](const takt::Simulation& next) {
        throw takt::Error{next.rules().has_rule("no debt") ? "still there" : "it is gone"};
    });
    CHECK(refused.error == "it is gone");
    CHECK(sim.rules().has_rule("no debt"));
    CHECK(sim.reload_now(request).removed == std::vector<std::string>{"no debt"});
}

TEST_CASE("a listener hears of accepted edits and of ticks") {
    const RunTimeBank bank;
    takt::Simulation sim = bank.start({});
    std::vector<std::pair<std::uint64_t, std::size_t>> heard;
    sim.on_change([&] { heard.emplace_back(sim.world().tick(), sim.world().entity_count()); });
    sim.spawn(RunTimeBank::number(bank.account, 1));
    CHECK_ERROR(sim.spawn(RunTimeBank::number(bank.account, -1)), "no debt");
    sim.tick();
    sim.fork().tick();
    CHECK(heard == decltype(heard){{0, 1}, {1, 1}});
}

}  // namespace
}  // namespace test
