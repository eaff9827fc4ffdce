#include "models.hpp"

#include <takt/ledger.hpp>

namespace takt::models {
namespace {

using ledger::Account;
using ledger::Amount;

struct Terms {
    Amount opening = 1000;
};
TAKT_DESCRIBE(Terms, opening)

/// The ledger's transfer without its asset, so that a file's column of that name is left alone.
struct Transfer {
    Entity from;
    Entity to;
    Amount amount;
};
TAKT_DESCRIBE(Transfer, from, to, amount)

void check_terms(const Terms& terms) {
    if (terms.opening < 0 || terms.opening > Amount::parse("1e20")) {
        throw Error{"parameter \"opening\" must be from 0 to 1e20, not " +
                    to_string(terms.opening)};
    }
}

Amount sum_of_balances(const World& world) {
    Amount total;
    world.each([&](const Account& account) { total += account.balance; });
    return total;
}

}  // namespace

Model bank() {
    Model model{"bank", "Accounts that pay each other. No overdrafts, and no coin is lost."};
    model.parameters(Terms{}, check_terms)
        .help("opening", "the balance that an account opens with");

    ledger::add(model.schedule());
    model.schedule().translate("transfer", [](UpdateSet& set, Entity actor, const Transfer& order) {
        set.require(!actor || actor == order.from, "that is another's account");
        set.apply(ledger::Transfer{order.from, order.to, order.amount});
    });

    model.on_new_name([](Simulation& sim, std::string_view name) {
        ledger::open(sim, name, sim.world().resource<Terms>().opening);
    });
    model.metric("accounts", [](const World& world) { return world.count<Account>(); });
    model.metric("total", sum_of_balances);
    return model;
}

}  // namespace takt::models
