#include "systems/economy.hpp"

namespace test {
namespace {

Schedule economy_rules(const std::function<void(Schedule&)>& more_rules) {
    Schedule schedule;
    ledger::add(schedule, {"wheat", "iron"});
    market::add(schedule);
    schedule.allow<ledger::Transfer, ledger::Swap, ledger::Split, ledger::Issue, ledger::Retire,
                   ledger::SetCredit, ledger::Hold, ledger::Release>();
    schedule.allow<market::LimitOrder, market::MarketOrder, market::CancelOrder, market::CancelOwn,
                   market::CancelBook, market::AuctionOrder, market::MakeOffer, market::AcceptOffer,
                   market::WithdrawOffer>();
    if (more_rules) {
        more_rules(schedule);
    }
    return schedule;
}

}  // namespace

Economy::Economy(bool escrow, const std::function<void(Schedule&)>& more_rules)
    : sim{economy_rules(more_rules), quiet()},
      wheat{sim.spawn("wheat", market::Market{.good = "wheat", .escrow = escrow})},
      ann{endow("ann")},
      bob{endow("bob")},
      cat{endow("cat")},
      dan{endow("dan")} {}

Entity Economy::endow(std::string_view name) {
    const Entity account = ledger::open(sim, name, 1000);
    sim.apply(ledger::Issue{account, 100, "wheat", "harvest"});
    return account;
}

Reasons Economy::tick() {
    report = sim.tick();
    for (const ledger::Audit& audit : ledger::audit(sim.world())) {
        CAPTURE(audit.asset);
        CHECK(audit.ok());
    }
    for (const takt::Explanation& failure : report.failures) {
        FAIL(to_string(failure));
    }
    Reasons reasons;
    for (const takt::Receipt& receipt : report.receipts) {
        reasons.push_back(receipt.reason);
    }
    return reasons;
}

Reasons Economy::fills() const {
    Reasons lines;
    for (const market::Traded& trade : report.events_of<market::Traded>()) {
        std::ostringstream line;
        line << sim.world().name_of(trade.buyer) << ' ' << sim.world().name_of(trade.seller) << ' '
             << trade.quantity << '@' << trade.price;
        lines.push_back(line.str());
    }
    return lines;
}

}  // namespace test
