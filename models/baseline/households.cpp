// How the households of the baseline economy choose suppliers and jobs, and how they shop.

#include "baseline/baseline.hpp"

#include <takt/math.hpp>

#include <algorithm>
#include <numeric>

namespace takt::models::economy {
namespace {

/// A derived view of all firms and their numbers of workers.
struct Directory {
    explicit Directory(const Reader& world) {
        world.each([&](Entity entity, const Firm& firm) {
            firms.push_back(entity);
            sizes.push_back(static_cast<double>(firm.workers));
        });
    }

    /// Draws a firm that does not supply the household, with a chance that follows its size.
    [[nodiscard]] Entity other_than(const Household& household, Rng& rng) const {
        std::vector<double> weights = sizes;
        for (std::size_t i = 0; i != firms.size(); ++i) {
            weights[i] *= std::ranges::count(household.suppliers, firms[i]) == 0 ? 1 : 0;
        }
        return std::ranges::max(weights) > 0 ? firms[rng.weighted(weights)] : Entity{};
    }

    std::vector<Entity> firms;
    std::vector<double> sizes;
};

/// Asks these firms in turn for a job that pays more than `above`.
struct ApplyForJob {
    std::vector<Entity> firms;
    double above = 0;
};
TAKT_DESCRIBE(ApplyForJob, firms, above)

struct Shop {};
TAKT_DESCRIBE(Shop)

void choose_suppliers(Household& household, const ledger::Account& account, Context& ctx) {
    const auto& given = ctx.resource<Calibration>();
    const auto& directory = ctx.derived<Directory>();
    Rng& rng = ctx.rng();
    if (rng.chance(given.price_search)) {
        const std::size_t old = rng.uniform(0U, supplier_count - 1);
        if (const Entity rival = directory.other_than(household, rng);
            rival && ctx.get<Firm>(rival).price <
                         (1 - given.switch_gain) * ctx.get<Firm>(household.suppliers[old]).price) {
            household.suppliers[old] = rival;
            household.refused[old] = 0;
        }
    }
    if (std::ranges::max(household.refused) > 0 && rng.chance(given.stock_search)) {
        if (const Entity rival = directory.other_than(household, rng)) {
            household.suppliers[rng.weighted(household.refused)] = rival;
        }
    }
    double prices = 0;
    for (const Entity supplier : household.suppliers) {
        prices += ctx.get<Firm>(supplier).price;
    }
    const double affordable = account.balance.to_double() / (prices / supplier_count);
    household.daily_demand =
        std::min(math::pow(affordable, given.consumption_exponent), affordable) / days_in_a_month;
    household.refused = {};
    household.unmet = 0;
}

void look_for_work(const Job& job, Context& ctx) {
    const auto& given = ctx.resource<Calibration>();
    ApplyForJob application{{}, job.reservation_wage};
    std::int64_t tries = given.applications;
    if (job.employer) {
        application.above = ctx.get<Firm>(job.employer).wage;
        tries =
            application.above < job.reservation_wage || ctx.rng().chance(given.job_search) ? 1 : 0;
    }
    for (; tries != 0; --tries) {
        application.firms.push_back(ctx.random_entity(type_of<Firm>(), ctx.rng(), job.employer));
    }
    if (!application.firms.empty()) {
        ctx.propose().apply(application);
    }
}

void hire(Staged& staged, Entity self, const ApplyForJob& application) {
    const auto found = std::ranges::find_if(application.firms, [&](Entity each) {
        const std::optional<Firm> firm = staged.try_get<Firm>(each);
        return firm && firm->has_vacancy && firm->wage > application.above;
    });
    if (found == application.firms.end()) {
        return;
    }
    if (const Entity old = staged.get<Job>(self).employer) {
        staged.subtract(old, &Firm::workers, 1);
        staged.set(old, &Firm::gave_notice, false);
    }
    staged.set(self, &Job::employer, *found);
    staged.add(*found, &Firm::workers, 1);
    staged.set(*found, &Firm::has_vacancy, false);
}

// A household visits its suppliers in a random order, until 95% of its day's demand is met.
void shop(Staged& staged, Entity self, const Shop& /*unused*/) {
    auto household = staged.get<Household>(self);
    std::array<std::size_t, supplier_count> order{};
    std::iota(order.begin(), order.end(), 0U);
    double wanted = household.daily_demand;
    bool was_refused = false;
    for (std::size_t i = 0; i != order.size() && wanted > 0.05 * household.daily_demand; ++i) {
        std::swap(order[i], order[staged.rng().uniform(i, order.size() - 1)]);
        const Entity seller = household.suppliers[order[i]];
        const auto firm = staged.get<Firm>(seller);
        const ledger::Amount money = staged.get<ledger::Account>(self).balance;
        wanted = std::min(wanted, money.to_double() / firm.price);
        const double bought = std::min(wanted, firm.inventory);
        staged.add(seller, &Firm::demand, wanted);
        if (const ledger::Amount cost = std::min(as_money(bought * firm.price), money); cost > 0) {
            staged.apply(ledger::Transfer{self, seller, cost});
            staged.subtract(seller, &Firm::inventory, bought);
        }
        wanted -= bought;
        household.refused[order[i]] += wanted;
        was_refused = was_refused || wanted > 0;
    }
    if (was_refused) {
        household.unmet += wanted;
        staged.set(self, household);
    }
}

void review_reservation_wage(Job& job, const Context& ctx) {
    job.reservation_wage = job.employer
                               ? std::max(job.reservation_wage, ctx.get<Firm>(job.employer).wage)
                               : 0.9 * job.reservation_wage;
}

}  // namespace

void add_households(Schedule& schedule) {
    schedule.each("choose suppliers", search_stage, choose_suppliers).every(days_in_a_month, 1);
    schedule.each("look for work", search_stage, look_for_work)
        .every(days_in_a_month, 1)
        .accept("hire", hire);
    schedule
        .each("go shopping", Stage::update,
              [](const Household& /*unused*/, Context& ctx) { ctx.propose().apply(Shop{}); })
        .accept("shop", shop);
    schedule.each("review the reservation wage", payday_stage, review_reservation_wage)
        .every(days_in_a_month);
}

}  // namespace takt::models::economy
