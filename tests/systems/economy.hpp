#pragma once

#include "support/toys.hpp"

#include <takt/market.hpp>

namespace test {

namespace ledger = takt::ledger;
namespace market = takt::market;
using ledger::Amount;
using market::Side;
using Reasons = std::vector<std::string>;

/// A ledger and a market for wheat, with every operation open to all. Ann, Bob, Cat and Dan each
/// start with 1,000 in money and 100 of wheat.
class Economy {
public:
    explicit Economy(bool escrow = true, const std::function<void(Schedule&)>& more_rules = {});
    Economy(const Economy&) = delete;
    Economy& operator=(const Economy&) = delete;
    ~Economy() = default;

    /// Ticks, checks the audit, and gives each receipt's reason.
    Reasons tick();

    /// Runs one action in a tick of its own, and gives the reason. It is empty on acceptance.
    template <class Action>
    std::string run(Entity actor, const Action& action) {
        sim.submit(actor, action);
        return tick().at(0);
    }

    template <class T>
    [[nodiscard]] T result() const {
        return report.receipts.at(0).result.as<T>();
    }

    [[nodiscard]] Amount money(Entity account) const {
        return ledger::holding(sim.world(), account).balance;
    }
    [[nodiscard]] Amount grain(Entity account) const {
        return ledger::holding(sim.world(), account, "wheat").balance;
    }

    /// The last tick's fills, each as "buyer seller quantity@price".
    [[nodiscard]] Reasons fills() const;

    Simulation sim;
    takt::TickReport report;
    Entity wheat;
    Entity ann;
    Entity bob;
    Entity cat;
    Entity dan;

private:
    Entity endow(std::string_view name);
};

}  // namespace test
