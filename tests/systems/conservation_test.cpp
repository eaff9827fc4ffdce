// Random sets of every operation, with rules that throw or refuse partway, and with rewinds and
// reloads. The supply is tallied here from the receipts, apart from the ledger's own count.

#include "systems/economy.hpp"

#include <rapidcheck.h>

#include <map>
#include <set>

namespace test {
namespace {

/// A set of random operations, drawn from its seed.
struct Jumble {
    std::uint64_t seed;
};
TAKT_DESCRIBE(Jumble, seed)

struct Trip {};
TAKT_DESCRIBE(Trip)

using Totals = std::map<std::string, Amount>;

/// Fills `set`, if there is one. Gives how much the set would change each asset's supply.
Totals jumble(std::uint64_t seed, UpdateSet* set) {
    takt::Rng rng{seed};
    Totals change;
    const Entity wheat{0, 0};
    const auto apply = [&](const auto& operation) {
        set == nullptr ? void() : set->apply(operation);
    };
    for (int count = std::max(rng.uniform(-1, 3), 1); count != 0; --count) {
        const Entity one{rng.uniform(1U, 4U), 0};
        const Entity other{rng.uniform(1U, 5U), 0};
        const std::string asset = std::array{"", "", "wheat", "iron"}[rng.uniform(0U, 3U)];
        const Amount amount = Amount{rng.uniform(-1, 300)} / 4;
        const Side side = rng.chance(0.5) ? Side::buy : Side::sell;
        const Amount price = Amount{rng.uniform(0, 40)} / 3;
        const market::Quantity quantity = rng.uniform(1, 40);
        const std::uint64_t number = rng.uniform(1U, 12U);
        const std::array<std::function<void()>, 17> choices{
            [&] {
                apply(ledger::Transfer{one, other, amount, asset});
            },
            [&] {
                apply(ledger::Swap{{{one, other, amount, asset}, {other, one, price}}});
            },
            [&] {
                apply(ledger::Issue{one, amount, asset}), change[asset] += amount;
            },
            [&] {
                apply(ledger::Retire{one, amount, asset}), change[asset] -= amount;
            },
            [&] {
                apply(ledger::SetCredit{one, amount, asset});
            },
            [&] {
                apply(ledger::Hold{one, amount, asset});
            },
            [&] {
                apply(ledger::Release{number, other});
            },
            [&] {
                apply(ledger::Release{number, one, price});
            },
            [&] {
                apply(market::LimitOrder{wheat, side, price, quantity});
            },
            [&] {
                apply(market::MarketOrder{wheat, side, quantity});
            },
            [&] { apply(market::CancelOwn{wheat}); },
            [&] {
                apply(market::AuctionOrder{wheat, side, price, quantity});
            },
            [&] {
                apply(market::AuctionOrder{wheat, opposite(side), 6, quantity});
            },
            [&] {
                apply(market::MakeOffer{wheat, side, price, quantity, {}, number});
            },
            [&] { apply(market::AcceptOffer{number}); },
            [&] { apply(Trip{}); },
            [&] { set == nullptr ? void() : set->destroy(one); }};
        choices[rng.uniform(0U, choices.size() - 1)]();
    }
    return change;
}

void add_hazards(Schedule& schedule) {
    schedule.translate("jumble",
                       [](UpdateSet& set, const Jumble& action) { jumble(action.seed, &set); });
    schedule.accept("trip",
                    [](takt::Staged&, const Trip&) { throw std::runtime_error{"tripped"}; });
    schedule.constraint("whim", [](takt::Check& check) { return check.rng().chance(0.9); });
    schedule.handle("tithe", [](const market::Traded& trade, Context& ctx) {
        ctx.propose().apply(ledger::Transfer{trade.seller, trade.buyer, 1});
        if (ctx.rng().chance(0.2)) {
            throw std::runtime_error{"lost"};
        }
    });
}

void assert_conserved(const takt::World& world, Totals supply) {
    for (const ledger::Audit& audit : ledger::audit(world)) {
        RC_ASSERT(audit.ok());
    }
    world.each([&](Entity account) {
        for (auto& [asset, left] : supply) {
            const ledger::Account row = ledger::holding(world, account, asset);
            RC_ASSERT(row.held >= 0);
            left -= row.balance + row.held;
        }
    });
    RC_ASSERT((supply == Totals{{"", 0}, {"iron", 0}, {"wheat", 0}}));
}

TEST_CASE("every asset is conserved under random operations, failures and rewinds") {
    std::set<Code> codes;
    std::size_t trades = 0;
    REQUIRE(rc::check([&](bool escrow) {
        Economy town{escrow, add_hazards};
        Simulation& sim = town.sim;
        takt::Rng rng{*rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>())};
        sim.tick();
        takt::History history{sim, 100};
        std::map<std::uint64_t, Totals> supply{{1, {{"", 4000}, {"iron", 0}, {"wheat", 400}}}};
        for (int turn = 0; turn != 12; ++turn) {
            std::vector<std::uint64_t> seeds(rng.uniform(0U, 12U));
            for (std::uint64_t& seed : seeds) {
                sim.submit({rng.uniform(1U, 4U), 0}, Jumble{seed = rng.next()});
            }
            Totals now = supply.at(sim.world().tick());
            const takt::TickReport& report = sim.tick();
            for (std::size_t i = 0; i != seeds.size(); ++i) {
                codes.insert(report.receipts[i].code);
                for (const auto& [asset, change] : jumble(seeds[i], nullptr)) {
                    now[asset] += report.receipts[i].accepted ? change : 0;
                }
            }
            trades += report.events_of<market::Traded>().size();
            supply[sim.world().tick()] = now;
            if (rng.chance(0.2)) {
                history.rewind(rng.uniform(history.oldest(), sim.world().tick()));
            } else if (rng.chance(0.1)) {
                sim.load(takt::Archive::from_bytes(sim.save()));
            }
            assert_conserved(sim.world(), supply.at(sim.world().tick()));
        }
    }));
    CHECK(trades > 100);
    for (const Code code :
         {ok, Code::refused, Code::threw, Code::constraint, Code::dropped, Code::owner_refused}) {
        CAPTURE(code);
        CHECK(codes.contains(code));
    }
}

}  // namespace
}  // namespace test
