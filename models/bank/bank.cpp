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

/// The money that the ledger's records say is in balances: issued, and neither retired nor held.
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

/// The money that the records lack, since a save of format 1 has balances but no `Supply`. Every
/// operation of the ledger changes balances and records alike, so it is counted only once. This
/// view reads nothing when it is built, and so stays with a world and with all that comes of it.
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
    model.metric("accounts", [](const World& world) { return world.count<Account>(); });
    model.metric("total", sum_of_balances);
    return model;
}

}  // namespace takt::models
