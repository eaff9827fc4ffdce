// What the firms of the baseline economy do each day, and at the start and the end of each month.

#include "baseline/baseline.hpp"

#include <map>

namespace takt::models::economy {
namespace {

/// A derived view of each firm's workers.
struct Payrolls {
    explicit Payrolls(const Reader& world) {
        world.each([&](Entity worker, const Job& job) { workers[job.employer].push_back(worker); });
    }

    [[nodiscard]] std::span<const Entity> of(Entity firm) const {
        const auto found = workers.find(firm);
        return found == workers.end() ? std::span<const Entity>{} : found->second;
    }

    std::map<Entity, std::vector<Entity>> workers;
};

struct PayDividends {};
TAKT_DESCRIBE(PayDividends)

void review_wage(Firm& firm, const Calibration& given, Rng& rng) {
    const double step = given.wage_step * rng.uniform();
    firm.months_without_vacancy = firm.has_vacancy ? 0 : firm.months_without_vacancy + 1;
    if (firm.has_vacancy) {
        firm.wage *= 1 + step;
    } else if (firm.months_without_vacancy >= given.months_before_cut) {
        firm.wage *= 1 - step;
    }
}

void plan_month(Entity self, Firm& firm, Context& ctx) {
    const auto& given = ctx.resource<Calibration>();
    review_wage(firm, given, ctx.rng());
    const bool is_short = firm.inventory < given.least_stock * firm.demand;
    const bool is_overstocked = firm.inventory > given.most_stock * firm.demand;
    if (const auto workers = ctx.derived<Payrolls>().of(self);
        firm.gave_notice && !is_short && !workers.empty()) {
        UpdateSet dismissal = ctx.propose();
        dismissal.set(workers[ctx.rng().uniform(0U, workers.size() - 1)], &Job::employer, Entity{});
        dismissal.subtract(self, &Firm::workers, 1);
    }
    firm.has_vacancy = is_short;
    firm.gave_notice = is_overstocked;
    const double marginal_cost = firm.wage / (days_in_a_month * given.productivity);
    const double step = given.price_step * ctx.rng().uniform();
    if (ctx.rng().chance(given.price_chance)) {
        if (is_short && firm.price < given.most_markup * marginal_cost) {
            firm.price *= 1 + step;
        } else if (is_overstocked && firm.price > given.least_markup * marginal_cost) {
            firm.price *= 1 - step;
        }
    }
    firm.demand = 0;
}

// A firm that cannot pay its wages in full pays what it has. Its profit is what exceeds its wages
// and its buffer.
void pay_out(Entity self, const Firm& firm, const ledger::Account& account, Context& ctx) {
    const auto workers = ctx.derived<Payrolls>().of(self);
    ledger::Amount wage = as_money(firm.wage);
    if (wage * workers.size() > account.balance) {
        wage = account.balance.divided_by(workers.size(), Rounding::down);
    }
    UpdateSet payroll = ctx.propose();
    for (const Entity worker : wage > 0 ? workers : std::span<const Entity>{}) {
        payroll.apply(ledger::Transfer{self, worker, wage});
    }
    const ledger::Amount bill = wage * workers.size();
    const ledger::Amount profit =
        account.balance - bill - as_money(ctx.resource<Calibration>().buffer * bill.to_double());
    if (profit > 0) {
        payroll.apply(ledger::Transfer{self, ctx.find("profits"), profit});
    }
}

// Households own the firms in proportion to their money.
void pay_dividends(Staged& staged, const PayDividends& /*unused*/) {
    const Entity pool = staged.find("profits");
    ledger::Split split{pool, staged.get<ledger::Account>(pool).balance, {}};
    staged.each([&](Entity owner, const Job& /*unused*/, const ledger::Account& account) {
        if (account.balance > 0) {
            split.shares.push_back({owner, account.balance});
        }
    });
    if (!split.shares.empty()) {
        staged.apply(split);
    }
}

}  // namespace

void add_firms(Schedule& schedule) {
    schedule.each("plan the month", Stage::input, plan_month).every(days_in_a_month, 1);
    schedule.each("produce", Stage::late, [](Firm& firm, const Context& ctx) {
        firm.inventory +=
            ctx.resource<Calibration>().productivity * static_cast<double>(firm.workers);
    });
    schedule.each("pay wages", payday_stage, pay_out).every(days_in_a_month);
    schedule
        .system("share profits", payday_stage,
                [](Context& ctx) { ctx.propose().apply(PayDividends{}); })
        .every(days_in_a_month)
        .after("pay wages")
        .accept("pay dividends", pay_dividends);
}

}  // namespace takt::models::economy
