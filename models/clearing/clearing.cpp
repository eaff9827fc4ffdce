// Each tick is one round of the fixed-point iteration of Eisenberg and Noe (2001), which starts
// from full payment and only ever lowers a payment. The round in which nothing changes settles all
// debts in one update set.

#include "models.hpp"

#include <takt/ledger.hpp>
#include <takt/network.hpp>

namespace takt::models {
namespace {

using ledger::Amount;

struct Interbank {
    std::int64_t banks = 100;
    std::int64_t creditors = 5;
    Amount debt = 100;
    Amount assets = 30;
    Amount loss = 0;
};
TAKT_DESCRIBE(Interbank, banks, creditors, debt, assets, loss)

/// A bank's debts, and how much of them it is thought to pay.
struct Debtor {
    Amount owes;
    Amount pays;
};
TAKT_DESCRIBE(Debtor, owes, pays)

struct Clearing {
    bool is_settled = false;
};
TAKT_DESCRIBE(Clearing, is_settled)

/// Rounding down means that a bank's payments never add up to more than it pays in all.
Amount payment_of(const Debtor& debtor, double debt) {
    const Amount owed = Amount::from_double(debt);
    if (debtor.pays == debtor.owes) {
        return owed;
    }
    const auto share =
        debtor.pays.rounded<18>().divided_by(debtor.owes.rounded<18>(), Rounding::down);
    return owed.rounded<18>().times(share, Rounding::down).rounded<8>(Rounding::down);
}

void open_books(Entity bank, Context& ctx) {
    Amount owes;
    for (const auto& [creditor, debt] : network::successors(ctx, bank)) {
        if (debt < 0 || creditor == bank) {
            throw Error{"a debt must be to another bank, and must not be negative"};
        }
        owes += Amount::from_double(debt);
    }
    UpdateSet set = ctx.propose();
    set.insert(bank, Debtor{owes, owes});
    if (const auto* account = ctx.try_get<ledger::Account>(bank); account == nullptr) {
        ledger::open(set, bank);
    } else if (const Amount lost = account->balance * ctx.resource<Interbank>().loss; lost > 0) {
        set.apply(ledger::Retire{bank, lost, {}, "loss"});
    }
}

Amount able_to_pay(const Reader& world, Entity bank, const Debtor& debtor) {
    Amount funds = std::max(world.get<ledger::Account>(bank).balance, Amount{});
    for (const auto& [payer, debt] : network::predecessors(world, bank)) {
        funds += payment_of(world.get<Debtor>(payer), debt);
    }
    return std::min(funds, debtor.pays);
}

void settle(Context& ctx) {
    bool is_fixed_point = true;
    ctx.each([&](Entity bank, const Debtor& debtor) {
        is_fixed_point = is_fixed_point && able_to_pay(ctx, bank, debtor) == debtor.pays;
    });
    if (!is_fixed_point) {
        return;
    }
    ledger::Swap payments;
    for (const auto& [from, to, debt] : network::edges(ctx)) {
        if (const Amount amount = payment_of(ctx.get<Debtor>(from), debt); amount > 0) {
            payments.legs.push_back({from, to, amount});
        }
    }
    UpdateSet set = ctx.propose();
    set.apply(payments);
    set.set(resource, Clearing{true});
}

void populate_banks(Simulation& sim) {
    const auto given = sim.world().resource<Interbank>();
    Rng rng = sim.rng("banks");
    const auto around = [&](Amount mean) { return (mean * rng.uniform(0, 200) / 100).round_to(2); };
    std::vector<Entity> banks;
    for (std::int64_t i = 0; i != given.banks; ++i) {
        banks.push_back(ledger::open(sim, "bank" + std::to_string(i + 1), around(given.assets)));
    }
    for (const Entity bank : banks) {
        for (std::int64_t linked = 0; linked != given.creditors;) {
            const Entity other = banks[rng.uniform(0U, banks.size() - 1)];
            if (other != bank && !network::weight(sim.world(), bank, other)) {
                sim.apply(
                    network::Link{bank, other, around(given.debt / given.creditors).to_double()});
                ++linked;
            }
        }
    }
}

template <class Measure>
auto sum_over_debtors(Measure value) {
    return [value](const World& world) {
        decltype(value(Debtor{})) sum = 0;
        world.each([&](const Debtor& debtor) { sum += value(debtor); });
        return sum;
    };
}

}  // namespace

Model clearing() {
    Model model{"clearing", "Banks settle a network of debts, as in Eisenberg and Noe."};
    model.parameters(Interbank{}, [](const Interbank& given) {
        check_range("banks", given.banks, 2, 10'000'000);
        check_range("creditors", given.creditors, 1, given.banks - 1);
        if (given.debt < 0 || given.assets < 0 || given.loss < 0 || given.loss > 1) {
            throw Error{R"("debt" and "assets" must not be negative, and "loss" is from 0 to 1)"};
        }
    });
    model.help("banks", "how many there are", Read::at_start);
    model.help("creditors", "how many banks each one owes", Read::at_start);
    model.help("debt", "what a bank owes, on average", Read::at_start);
    model.help("assets", "a bank's outside assets, on average", Read::at_start);
    model.help("loss", "the share of its outside assets that each bank loses first",
               Read::at_start);

    Schedule& schedule = model.schedule();
    ledger::add(schedule);
    network::add(schedule);
    const auto is_open = [](const Clearing& state) { return !state.is_settled; };
    schedule.each("open the books", Stage::input, open_books)
        .with<network::Node>()
        .without<Debtor>();
    schedule
        .each("lower payments", Stage::update,
              [](Entity bank, Debtor& debtor, const Context& ctx) {
                  debtor.pays = able_to_pay(ctx, bank, debtor);
              })
        .when(is_open);
    schedule.system("settle", Stage::late, settle).when(is_open);

    model.setup([](Simulation& sim) { sim.set_resource(Clearing{}); });
    model.population(populate_banks);
    // A debt that cannot be read leaves a bank without books, and the rounds could not go on.
    model.ends_when([](const World& world) {
        return world.resource<Clearing>().is_settled ||
               (world.tick() != 0 && world.count<Debtor>() < world.count<network::Node>());
    });
    model.metric("defaults", sum_over_debtors([](const Debtor& debtor) {
                     return debtor.pays < debtor.owes ? 1 : 0;
                 }),
                 {"debtors", "The debtors that pay less than they owe."});
    model.metric("unpaid",
                 sum_over_debtors([](const Debtor& debtor) { return debtor.owes - debtor.pays; }),
                 {"money", "What is owed and not paid."});
    model.metric("total", [](const World& world) { return ledger::audit(world)[0].balances; },
                 {"money", "The sum of all balances."});
    return model;
}

}  // namespace takt::models
