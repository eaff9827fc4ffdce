#include "models.hpp"

#include <takt/ledger.hpp>

#include <mutex>

namespace takt::models {
namespace {

using ledger::Account;
using ledger::Amount;

struct Terms {
    Amount opening = 1000;
};
TAKT_DESCRIBE(Terms, opening)

/// `ledger::Transfer` without its asset, so that an input file's "asset" column is ignored.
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

/// The money in balances according to the ledger's records: issued, and neither retired nor held.
struct Recorded {
    explicit Recorded(const Reader& world) {
        for (const auto& [channel, flow] : world.table<ledger::Supply>()) {
            money += channel.asset.empty() ? flow.issued - flow.retired : 0;
        }
        for (const auto& [number, hold] : world.table<ledger::Holds>()) {
            money -= hold.asset.empty() ? hold.amount : 0;
        }
    }

    Amount money;
};

/// The money missing from the records, since a save of format 1 has balances but no `Supply`.
/// Ledger operations change balances and records equally, so the gap is computed only once. This
/// derived view reads nothing when built, so it stays cached for a world and all its successors.
class Unrecorded {
public:
    explicit Unrecorded(const Reader& /*world*/) {}

    [[nodiscard]] Amount money(const World& world) const {
        const std::lock_guard lock{mutex_};
        if (!money_) {
            Amount counted;
            world.each([&](const Account& account) { counted += account.balance; });
            money_ = counted - world.derived<Recorded>().money;
        }
        return *money_;
    }

private:
    mutable std::mutex mutex_;  // Forks share a view, and may be on other threads.
    mutable std::optional<Amount> money_;
};

Amount sum_of_balances(const World& world) {
    const Amount recorded = world.derived<Recorded>().money;
    return recorded + world.derived<Unrecorded>().money(world);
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
    model.metric("accounts", [](const World& world) { return world.count<Account>(); },
                 {"", "The number of open accounts."});
    model.metric("total", sum_of_balances, {"", "The sum of all balances."});
    return model;
}

}  // namespace takt::models
