#include "baseline/baseline.hpp"

#include "models.hpp"

namespace takt::models {
namespace economy {
namespace {

void check_calibration(const Calibration& given) {
    check_range("households", given.households, 1, 100'000'000);
    check_range("firms", given.firms, supplier_count, 100'000);
    check_range("applications", given.applications, 0, 1000);
    const ValueView all = ValueView::of(given);
    for (const std::string name :
         {"consumption_exponent", "wage_step", "price_step", "price_chance", "price_search",
          "stock_search", "switch_gain", "job_search"}) {
        if (const double share = all[name].as<double>(); !(share >= 0 && share <= 1)) {
            throw Error{"parameter \"" + name + "\" must be from 0 to 1"};
        }
    }
    if (!(given.money > 0 && given.productivity > 0 && given.buffer >= 0)) {
        throw Error{R"("money" and "productivity" must be above 0, and "buffer" at least 0)"};
    }
}

// The paper gives no start. This one has full employment, and prices at which households demand
// about what they produce.
void populate_economy(Simulation& sim) {
    const auto given = sim.world().resource<Calibration>();
    const double output = days_in_a_month * given.productivity;
    const double price = given.money.to_double() / 100;
    Rng rng = sim.rng("start");
    std::vector<Entity> firms;
    for (std::int64_t i = 0; i != given.firms; ++i) {
        const std::int64_t workers = (given.households + given.firms - 1 - i) / given.firms;
        const double sales = output * static_cast<double>(workers);
        firms.push_back(sim.spawn(Firm{price, price * output / 1.1, sales / 2, sales, workers},
                                  ledger::Account{}));
    }
    std::vector<Entity> shuffled = firms;
    for (std::size_t i = 0; i != static_cast<std::size_t>(given.households); ++i) {
        Household household;
        for (std::size_t k = 0; k != supplier_count; ++k) {
            std::swap(shuffled[k], shuffled[rng.uniform(k, shuffled.size() - 1)]);
            household.suppliers[k] = shuffled[k];
        }
        const Entity entity = sim.spawn(household, Job{firms[i % firms.size()]}, ledger::Account{});
        sim.apply(ledger::Issue{entity, given.money, {}, "opening"});
    }
}

/// Returns a metric that is the mean of `value` over the rows of one component.
template <class Row, class Measure>
auto mean_of(Measure value) {
    return [value](const World& world) {
        double sum = 0;
        world.each([&](const Row& row) { sum += value(row); });
        return sum / static_cast<double>(world.count<Row>());
    };
}

std::int64_t count_vacancies(const World& world) {
    std::int64_t count = 0;
    world.each([&](const Firm& firm) { count += firm.has_vacancy ? 1 : 0; });
    return count;
}

double unmet_share(const World& world) {
    double unmet = 0;
    double planned = 0;
    world.each([&](const Household& household) {
        unmet += household.unmet;
        planned += household.daily_demand * days_in_a_month;
    });
    return planned == 0 ? 0 : 100 * unmet / planned;
}

void explain_parameters(Model& model) {
    model.help("households", "how many there are", Read::at_start);
    model.help("firms", "how many there are", Read::at_start);
    model.help("money", "what each household starts with", Read::at_start);
    model.help("productivity", "what a worker makes in a day (lambda)");
    model.help("consumption_exponent", "a month's demand is real wealth to this power (alpha)");
    model.help("wage_step", "the largest relative change of a wage (delta)");
    model.help("months_before_cut", "months without a vacancy before a wage falls (gamma)");
    model.help("least_stock", "a firm hires below this many months of demand");
    model.help("most_stock", "a firm gives notice above this many months of demand");
    model.help("least_markup", "a price falls only above this multiple of marginal cost");
    model.help("most_markup", "a price rises only below this multiple of marginal cost");
    model.help("price_step", "the largest relative change of a price");
    model.help("price_chance", "the chance that a firm changes a price that it wants to (theta)");
    model.help("price_search", "the chance of looking for a cheaper supplier");
    model.help("stock_search", "the chance of replacing a supplier that ran out");
    model.help("switch_gain", "how much cheaper a new supplier must be (xi)");
    model.help("applications", "firms that an unemployed household asks in a month (beta)");
    model.help("job_search", "the chance that a contented worker asks another firm (pi)");
    model.help("buffer", "the share of its wage bill that a firm keeps (chi)");
}

}  // namespace
}  // namespace economy

Model baseline() {
    using namespace economy;
    Model model{"baseline", "Lengnick's economy of households and firms. 21 ticks make a month."};
    model.parameters(Calibration{}, check_calibration);
    explain_parameters(model);

    Schedule& schedule = model.schedule();
    schedule.add_stage_after(Stage::input, search_stage);
    schedule.add_stage_after(Stage::late, payday_stage);
    schedule.shuffled(search_stage);
    schedule.shuffled(Stage::update);
    ledger::add(schedule);
    add_firms(schedule);
    add_households(schedule);

    model.setup([](Simulation& sim) { ledger::open(sim, "profits"); });
    model.population(populate_economy);
    model.metric("unemployment",
                 mean_of<Job>([](const Job& job) { return job.employer ? 0 : 100; }),
                 {"%", "The share of households with no job."});
    model.metric("vacancies", count_vacancies,
                 {"firms", "The firms that are looking for a worker."});
    model.metric("price", mean_of<Firm>([](const Firm& firm) { return firm.price; }),
                 {"money", "The mean of the firms' prices."});
    model.metric("wage", mean_of<Firm>([](const Firm& firm) { return firm.wage; }),
                 {"money", "The mean of the firms' wages."});
    model.metric("unmet_demand", unmet_share,
                 {"%", "The share of a month's planned purchases that failed."});
    model.metric("total", [](const World& world) { return ledger::audit(world)[0].balances; },
                 {"money", "The sum of all balances."});
    return model;
}

}  // namespace takt::models
