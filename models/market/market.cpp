// Buyers redeem each unit for its value and sellers pay its cost, both through the ledger. So all
// the money in the world is the surplus that the traders have realised.

#include "models.hpp"

#include <takt/traders.hpp>

#include <algorithm>

namespace takt::models {
namespace {

using market::Side;
using Prices = std::vector<std::int64_t>;

constexpr std::uint64_t period_length = 2000;
constexpr std::int64_t traders_a_side = 6;
const char* const unit = "unit";

enum class Traders : std::uint8_t { constrained, unconstrained, mixed };
TAKT_DESCRIBE_ENUM(Traders, (constrained, "zi-c"), (unconstrained, "zi-u"), mixed)

struct Design {
    Traders traders = Traders::constrained;
    Prices values{102, 97, 92, 87, 82, 77};
    Prices costs{34, 46, 58, 70, 82, 94};
    std::int64_t periods = 6;
};
TAKT_DESCRIBE(Design, traders, values, costs, periods)

/// The current period's values and costs. A change of parameters takes effect in the next period.
struct Period {
    Entity market;
    Prices values{};
    Prices costs{};
    std::int64_t possible = 0;  ///< The maximum total surplus of all periods so far.
};
TAKT_DESCRIBE(Period, market, values, costs, possible)

struct Subject {
    Side side = Side::buy;
    bool constrained_if_mixed = false;
    std::uint64_t traded = 0;  ///< Units traded in this period.
};
TAKT_DESCRIBE(Subject, side, constrained_if_mixed, traded)

void check_design(const Design& design) {
    check_range("periods", design.periods, 1, 1'000'000);
    for (const auto& [name, list] :
         {std::pair{"values", &design.values}, {"costs", &design.costs}}) {
        if (list->empty() || list->size() > period_length) {
            throw Error{"parameter \"" + std::string{name} + "\" must list from 1 to 2000 prices"};
        }
        for (const std::int64_t price : *list) {
            check_range(name, price, 1, 1'000'000);
        }
    }
    if (!std::ranges::is_sorted(design.values, std::greater{}) ||
        !std::ranges::is_sorted(design.costs)) {
        throw Error{
            "units trade in order, so \"values\" must not rise and \"costs\" must not fall"};
    }
}

/// Returns the value or cost of the subject's next unit, or nullopt if no unit is left.
std::optional<std::int64_t> limit_of(const Period& period, const Subject& subject) {
    const Prices& list = subject.side == Side::buy ? period.values : period.costs;
    return subject.traded < list.size()
               ? std::optional{list[static_cast<std::size_t>(subject.traded)]}
               : std::nullopt;
}

void open_period(Context& ctx) {
    const auto& design = ctx.resource<Design>();
    const auto& last = ctx.resource<Period>();
    Period period{last.market, design.values, design.costs, last.possible};
    for (std::size_t i = 0; i != std::min(design.values.size(), design.costs.size()); ++i) {
        period.possible +=
            traders_a_side * std::max<std::int64_t>(design.values[i] - design.costs[i], 0);
    }
    UpdateSet set = ctx.propose();
    set.set(resource, period);
    set.apply(market::CancelBook{period.market});
    ctx.each([&](Entity each, const Subject& /*unused*/) { set.set(each, &Subject::traded, 0); });
}

void quote(Context& ctx) {
    std::vector<Entity> subjects;
    ctx.each([&](Entity each, const Subject& /*unused*/) { subjects.push_back(each); });
    const Entity trader = subjects[ctx.rng().uniform(0U, subjects.size() - 1)];
    const auto& subject = ctx.get<Subject>(trader);
    const auto& period = ctx.resource<Period>();
    const std::optional<std::int64_t> limit = limit_of(period, subject);
    if (!limit) {
        return;
    }
    const Traders kind = ctx.resource<Design>().traders;
    const bool constrained =
        kind == Traders::mixed ? subject.constrained_if_mixed : kind == Traders::constrained;
    const auto price =
        traders::ZeroIntelligence{subject.side, *limit, constrained}.quote(ctx.rng());
    // A trade clears the book, so a quote that does not improve on the best could never trade.
    const auto standing = market::best(ctx, period.market, subject.side);
    if (price &&
        (!standing || (subject.side == Side::buy ? *price > *standing : *price < *standing))) {
        ctx.propose(trader).apply(market::LimitOrder{period.market, subject.side, *price});
    }
}

void conclude(const market::Traded& trade, Context& ctx) {
    const auto& period = ctx.resource<Period>();
    const std::int64_t value = limit_of(period, ctx.get<Subject>(trade.buyer)).value();
    const std::int64_t cost = limit_of(period, ctx.get<Subject>(trade.seller)).value();
    UpdateSet set = ctx.propose();
    set.apply(market::CancelBook{trade.market});
    set.apply(ledger::Retire{trade.buyer, 1, unit, "redeemed"});
    set.apply(ledger::Issue{trade.buyer, value, {}, "values"});
    set.apply(ledger::Issue{trade.seller, 1, unit, "produced"});
    set.apply(ledger::Retire{trade.seller, cost, {}, "costs"});
    set.add(trade.buyer, &Subject::traded, 1);
    set.add(trade.seller, &Subject::traded, 1);
}

// Traders need credit: they may make losses, and a seller produces a unit only after its sale.
void recruit(Simulation& sim) {
    sim.set_resource(Period{sim.spawn("market", market::Market{.good = unit, .escrow = false})});
    for (const Side side : {Side::buy, Side::sell}) {
        for (std::int64_t i = 1; i <= traders_a_side; ++i) {
            const Entity trader =
                sim.spawn((side == Side::buy ? "buyer" : "seller") + std::to_string(i),
                          ledger::Account{}, Subject{side, i % 2 == 1});
            sim.apply(ledger::SetCredit{trader, INT64_MAX});
            sim.apply(ledger::SetCredit{trader, side == Side::sell ? 1 : 0, unit});
        }
    }
}

std::optional<double> efficiency_of(const World& world) {
    const auto possible = static_cast<double>(world.resource<Period>().possible);
    const double realised = ledger::audit(world).front().balances.to_double();
    return possible == 0 ? std::nullopt : std::optional{100 * realised / possible};
}

market::Ticker ticker_of(const World& world) {
    const auto* ticker = world.try_get<market::Ticker>(world.resource<Period>().market);
    return ticker == nullptr ? market::Ticker{} : *ticker;
}

}  // namespace

Model double_auction() {
    Model model{"market", "Gode and Sunder's double auction of zero-intelligence traders."};
    model.parameters(Design{}, check_design);
    model.help("traders", "constrained to make no loss, unconstrained, or half of each");
    model.help("values", "what each buyer gets for its units, in order");
    model.help("costs", "what each seller pays for its units, in order");
    model.help("periods", "how many there are, of 2,000 ticks each");

    Schedule& schedule = model.schedule();
    ledger::add(schedule, {unit});
    market::add(schedule);
    schedule.system("open period", Stage::input, open_period)
        .every(period_length, 1)
        .reads<Design>()
        .writes<Period, Subject, market::CancelBook>();
    schedule.system("quote", Stage::update, quote)
        .reads<Design, Period, Subject>()
        .reads(market::reads())
        .writes<market::LimitOrder>();
    schedule.handle("conclude", conclude);

    model.setup(recruit);
    model.ends_when([](const World& world) {
        return world.tick() / period_length >=
               static_cast<std::uint64_t>(world.resource<Design>().periods);
    });
    model.metric("efficiency", efficiency_of,
                 {"%", "The profit made so far, as a share of the most that was possible."});
    model.metric("trades", [](const World& world) { return ticker_of(world).volume; },
                 {"units", "The units traded so far."});
    model.metric("price",
                 [](const World& world) {
                     const market::Ticker ticker = ticker_of(world);
                     return ticker.volume == 0 ? std::nullopt : std::optional{ticker.last};
                 },
                 {"money per unit", "The price of the last trade."});
    return model;
}

}  // namespace takt::models
