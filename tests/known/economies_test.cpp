// The bundled economies, against their papers' findings and a plain solution.

#include "support/catch.hpp"

#include "baseline/baseline.hpp"
#include "models.hpp"

#include <takt/network.hpp>

#include <cmath>
#include <numeric>

namespace test {
namespace {

using Series = std::vector<double>;

/// Returns each value's distance from the mean, in standard deviations.
Series standardised(Series values) {
    const auto count = static_cast<double>(values.size());
    const double mean = std::reduce(values.begin(), values.end()) / count;
    std::ranges::for_each(values, [&](double& value) { value -= mean; });
    const double deviation =
        std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0) / count);
    std::ranges::for_each(values, [&](double& value) { value /= deviation; });
    return values;
}

double correlation(const Series& a, const Series& b) {
    const Series x = standardised(a);
    return std::inner_product(x.begin(), x.end(), standardised(b).begin(), 0.0) /
           static_cast<double>(x.size());
}

TEST_CASE("the baseline economy conserves money, and has the stylised facts of Lengnick") {
    namespace economy = takt::models::economy;
    const takt::Model model = takt::models::baseline();
    takt::Simulation sim = model.start({.on_failure = takt::OnFailure::stop});
    Series unemployment;
    Series vacancies;
    Series inflation;
    Series sizes;
    double changed_prices = 0;
    for (int month = 0; month != 900; ++month) {
        const takt::World before = sim.world();
        for (int day = 0; day != economy::days_in_a_month; ++day) {
            REQUIRE(sim.tick().rejections.empty());
        }
        const takt::ledger::Audit money = takt::ledger::audit(sim.world())[0];
        REQUIRE((money.ok() && money.balances == 3'100'000));
        if (month < 300) {
            continue;  // The economy is still leaving its arbitrary start.
        }
        const std::vector<takt::Value> now = model.measure(sim.world());
        unemployment.push_back(now[0].as<double>());
        vacancies.push_back(static_cast<double>(now[1].units()));
        inflation.push_back(now[2].as<double>() / model.measure(before, 2).as<double>());
        sim.world().each([&](takt::Entity entity, const economy::Firm& firm) {
            sizes.push_back(static_cast<double>(firm.workers));
            changed_prices += firm.price != before.get<economy::Firm>(entity).price ? 1 : 0;
        });
        REQUIRE(std::reduce(sizes.end() - 100, sizes.end()) ==
                std::round(1000 - 10 * unemployment.back()));
    }
    // There are cycles, in which unemployment moves between none and a few percent.
    CHECK((std::ranges::min(unemployment) == 0 && std::ranges::max(unemployment) > 2 &&
           std::ranges::max(unemployment) < 8));
    CHECK(correlation(unemployment, inflation) < -0.2);  // The Phillips curve.
    CHECK(correlation(unemployment, vacancies) < -0.5);  // The Beveridge curve.
    const Series scores = standardised(sizes);
    CHECK(std::transform_reduce(scores.begin(), scores.end(), 0.0, std::plus{},
                                [](double z) { return z * z * z; }) > 0);
    const double frequency = changed_prices / static_cast<double>(sizes.size());
    CHECK((frequency > 0.03 && frequency < 0.25));  // Prices are sticky.
}

/// Iterates p = min(owed, assets + what the others pay), from full payment.
Series clearing_vector(const std::vector<takt::network::Edge>& debts, const Series& assets) {
    Series owed(assets.size());
    for (const auto& [from, to, amount] : debts) {
        owed[from.index] += amount;
    }
    Series paid = owed;
    for (int round = 0; round != 5000; ++round) {
        Series funds = assets;
        for (const auto& [from, to, amount] : debts) {
            funds[to.index] += amount == 0 ? 0 : amount * paid[from.index] / owed[from.index];
        }
        std::ranges::transform(funds, owed, paid.begin(),
                               [](double a, double b) { return std::min(a, b); });
    }
    return paid;
}

TEST_CASE("clearing pays the fixed point of Eisenberg and Noe, and conserves money") {
    const takt::Model model = takt::models::clearing();
    const int tenths_lost = GENERATE(0, 5, 9);
    takt::Value parameters = model.defaults();
    parameters.edit()["loss"].parse("0." + std::to_string(tenths_lost));
    takt::Simulation sim =
        model.start({.seed = GENERATE(1U, 2U), .on_failure = takt::OnFailure::stop}, parameters);
    Series assets;
    sim.world().each([&](const takt::ledger::Account& account) {
        assets.push_back(account.balance.to_double() * (10 - tenths_lost) / 10);
    });
    const Series expected = clearing_vector(takt::network::edges(sim.world()), assets);
    while (!model.has_ended(sim.world())) {
        REQUIRE((sim.tick().rejections.empty() && sim.world().tick() < 1000));
    }
    const takt::Value debtors = sim.world().column(sim.find_type("Debtor"));
    for (std::uint32_t bank = 0; bank != expected.size(); ++bank) {
        const auto& [owes, pays] = std::pair{debtors.at(bank)["owes"].as<takt::ledger::Amount>(),
                                             debtors.at(bank)["pays"].as<takt::ledger::Amount>()};
        CHECK(std::abs(pays.to_double() - expected[bank]) < 1e-5);
        // A bank that defaults has paid out all that it had, but for the rounding of five payments.
        CHECK(
            (pays == owes || sim.world().get<takt::ledger::Account>({bank}).balance.units() < 10));
    }
    CHECK(model.measure(sim.world(), 0).units() > 0);
    CHECK(takt::ledger::audit(sim.world())[0].ok());
}

}  // namespace
}  // namespace test
