#include "market/settlement.hpp"

namespace takt::market {
namespace {

bool may_open_or_close_market(const RowRequest& request, const Market& terms, const Context& ctx) {
    if (request.creates && terms.good == terms.money) {
        throw Error{"a market's good and money must be two assets"};
    }
    return request.creates ||
           (!best(ctx, request.entity, Side::buy) && !best(ctx, request.entity, Side::sell) &&
            !has_offers(ctx, request.entity));
}

}  // namespace

void add(Schedule& schedule) {
    SystemBuilder system = schedule.system("market", Stage::late, [](Context& ctx) {
        expire_offers(ctx);
        end_calls(ctx);
    });
    system.owns<Market>(may_open_or_close_market);
    add_settlement(system);
    add_order_book(system);
    add_auction(system);
    add_offers(system);
    hide_offers(schedule.game());
}

}  // namespace takt::market
