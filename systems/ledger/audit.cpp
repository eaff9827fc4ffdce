#include <takt/ledger.hpp>

#include <map>

namespace takt::ledger {

std::vector<Audit> audit(const Reader& world) {
    std::map<std::string, Audit> by_asset;
    const auto count = [](Audit& total, const Account& row) {
        total.balances += row.balance;
        total.held += row.held;
    };
    Audit& money = by_asset[{}];
    world.each([&](const Account& row) { count(money, row); });
    for (const auto& [key, row] : world.table<Goods>()) {
        count(by_asset[key.asset], row);
    }
    for (const auto& [number, hold] : world.table<Holds>()) {
        by_asset[hold.asset].in_holds += hold.amount;
    }
    for (const auto& [channel, flow] : world.table<Supply>()) {
        by_asset[channel.asset].issued += flow.issued;
        by_asset[channel.asset].retired += flow.retired;
    }
    std::vector<Audit> audits;
    for (auto& [asset, total] : by_asset) {
        total.asset = asset;
        audits.push_back(std::move(total));
    }
    return audits;
}

}  // namespace takt::ledger
