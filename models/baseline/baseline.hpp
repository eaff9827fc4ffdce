#pragma once

// The baseline economy of Lengnick (2013). A tick is a working day. Money is on the ledger, while
// goods, prices and plans are doubles.

#include <takt/ledger.hpp>
#include <takt/staged.hpp>

namespace takt::models::economy {

inline constexpr std::int64_t days_in_a_month = 21;
inline constexpr std::size_t supplier_count = 7;

struct Calibration {
    std::int64_t households = 1000;
    std::int64_t firms = 100;
    ledger::Amount money = 3100;
    double productivity = 3;
    double consumption_exponent = 0.9;
    double wage_step = 0.019;
    std::int64_t months_before_cut = 24;
    double least_stock = 0.25;
    double most_stock = 1;
    double least_markup = 1.025;
    double most_markup = 1.15;
    double price_step = 0.02;
    double price_chance = 0.75;
    double price_search = 0.25;
    double stock_search = 0.25;
    double switch_gain = 0.01;
    std::int64_t applications = 5;
    double job_search = 0.1;
    double buffer = 0.1;
};
TAKT_DESCRIBE(Calibration, households, firms, money, productivity, consumption_exponent, wage_step,
              months_before_cut, least_stock, most_stock, least_markup, most_markup, price_step,
              price_chance, price_search, stock_search, switch_gain, applications, job_search,
              buffer)

struct Firm {
    double price = 0;
    double wage = 0;
    double inventory = 0;
    double demand = 0;  ///< What customers have asked for this month.
    std::int64_t workers = 0;
    std::int64_t months_without_vacancy = 0;
    bool has_vacancy = false;
    bool gave_notice = false;  ///< One worker leaves at the start of the next month.
};
TAKT_DESCRIBE(Firm, price, wage, inventory, demand, workers, months_without_vacancy, has_vacancy,
              gave_notice)

struct Job {
    Entity employer;
    double reservation_wage = 0;
};
TAKT_DESCRIBE(Job, employer, reservation_wage)

struct Household {
    std::array<Entity, supplier_count> suppliers{};
    std::array<double, supplier_count> refused{};  ///< What each could not supply this month.
    double daily_demand = 0;
    double unmet = 0;  ///< What no supplier had in stock this month.
};
TAKT_DESCRIBE(Household, suppliers, refused, daily_demand, unmet)

/// Rounds a non-negative sum down to the ledger's places.
inline ledger::Amount as_money(double sum) {
    return ledger::Amount::from_units(static_cast<Int128>(std::min(sum, 1e20) * 1e8));
}

/// The stage in which households look for suppliers and jobs, and the one in which firms pay.
inline const Stage search_stage{"search"};
inline const Stage payday_stage{"payday"};

void add_firms(Schedule& schedule);
void add_households(Schedule& schedule);

}  // namespace takt::models::economy
