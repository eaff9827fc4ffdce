#include "bank/bank.hpp"

#include <takt/takt.hpp>

namespace takt::models {
namespace {

using Money = Decimal<8>;

struct Terms {
    Money opening = 1000;
};
TAKT_DESCRIBE(Terms, opening)

struct Account {
    Money balance;
};
TAKT_DESCRIBE(Account, balance)

struct Transfer {
    Entity from;
    Entity to;
    Money amount;
};
TAKT_DESCRIBE(Transfer, from, to, amount)

// Subtracting and adding work on the staged balances, so money received can be spent in its tick.
void transfer(UpdateSet& set, const Transfer& order) {
    set.require(order.amount > 0, "amount must be positive");
    set.require(order.from != order.to, "cannot transfer to oneself");
    set.subtract(order.from, &Account::balance, order.amount);
    set.add(order.to, &Account::balance, order.amount);
}

bool may_open(const RowRequest& request, const Account& account, const Context& ctx) {
    return request.creates && account.balance == ctx.resource<Terms>().opening;
}

void check_terms(const Simulation& sim) {
    const Money opening = sim.world().resource<Terms>().opening;
    // Far enough below Money's 30 digits that no number of accounts can overflow the total.
    if (opening < 0 || opening > Money::parse("1e20")) {
        throw Error{"parameter \"opening\" must be from 0 to 1e20, not " + to_string(opening)};
    }
}

Money total_of(const World& world) {
    Money total;
    world.each([&](const Account& account) { total += account.balance; });
    return total;
}

}  // namespace

Model bank() {
    Model model{"bank", "Accounts that pay each other. No overdrafts, and no coin is lost."};
    model.parameters(Terms{}).help("opening", "the balance that an account opens with");

    SystemBuilder accounts = model.schedule().system("accounts").owns<Account>(may_open);
    accounts.translate("transfer", transfer);
    accounts.invariant("no overdraft", [](const Account& account) { return account.balance >= 0; });

    model.setup(check_terms);
    model.on_new_name([](Simulation& sim, std::string_view name) {
        sim.spawn(name, Account{sim.world().resource<Terms>().opening});
    });
    model.metric("accounts", [](const World& world) { return world.count<Account>(); });
    model.metric("total", total_of);
    return model;
}

}  // namespace takt::models
