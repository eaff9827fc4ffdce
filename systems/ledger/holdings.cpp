#include "ledger/holdings.hpp"

namespace takt::ledger {

template <class Edit>
bool Holdings::edit(Entity account, const Edit& edit_row) const {
    const Reader& world = staged_;
    const Account* money = world.try_get<Account>(account);
    if (money == nullptr) {
        staged_.reject("no such account");
        return false;
    }
    if (asset_.empty()) {
        Account row = *money;
        if (!edit_row(row)) {
            return false;
        }
        staged_.set(account, row);
        return true;
    }
    const TableRow<Goods> place{{account, asset_}};
    const Account* before = world.try_get(place);
    Account row = before == nullptr ? Account{} : *before;
    if (!edit_row(row)) {
        return false;
    }
    if (row != Account{}) {
        before == nullptr ? staged_.insert(place, row) : staged_.set(place, row);
    } else if (before != nullptr) {
        staged_.remove(place);
    }
    return true;
}

bool Holdings::change(Entity account, Amount balance, Amount held) const {
    const std::optional<Account> money =
        asset_.empty() && held == 0 ? staged_.try_get<Account>(account) : std::nullopt;
    if (!money) {
        return change_row(account, balance, held);
    }
    const Amount after = money->balance + balance;
    if (balance < 0 && after < -money->credit) {
        return refuse_overdraft(money->credit);
    }
    staged_.set(account, &Account::balance, after);
    return true;
}

[[gnu::noinline]] bool Holdings::change_row(Entity account, Amount balance, Amount held) const {
    return edit(account, [&](Account& row) {
        row.balance += balance;
        row.held += held;
        return balance >= 0 || row.balance >= -row.credit || refuse_overdraft(row.credit);
    });
}

bool Holdings::refuse_overdraft(Amount credit) const {
    const std::string_view problem = credit == 0 ? "no overdraft" : "over the credit limit";
    asset_.empty() ? staged_.reject(problem)
                   : staged_.reject(std::string{problem} + " in " + asset_);
    return false;
}

bool Holdings::set_credit(Entity account, Amount limit) const {
    return edit(account, [&](Account& row) {
        row.credit = limit;
        return true;
    });
}

bool is_empty(const Reader& world, Entity account) {
    const Account money = holding(world, account);
    const auto goods = world.table<Goods>();
    const auto first = goods.lower_bound({account, {}});
    return money.balance == 0 && money.held == 0 &&
           (first == goods.end() || (*first).key.account != account);
}

Account holding(const Reader& world, Entity account, const std::string& asset) {
    const Account* row = world.try_get<Account>(account);
    if (row != nullptr && !asset.empty()) {
        row = world.try_get(Goods::row({account, asset}));
    }
    return row == nullptr ? Account{} : *row;
}

Amount available(const Reader& world, Entity account, const std::string& asset) {
    const Account row = holding(world, account, asset);
    return std::max(row.balance + row.credit, Amount{});
}

void open(UpdateSet& set, Entity entity, Amount money) {
    set.insert(entity, Account{});
    if (money != 0) {
        set.apply(Issue{entity, money, {}, "opening"});
    }
}

Entity open(Simulation& sim, std::string_view name, Amount money) {
    const EditReport report = sim.edit([&](UpdateSet& set) { open(set, set.spawn(name), money); });
    if (!report.accepted) {
        throw Error{"cannot open an account: " + to_string(report)};
    }
    return report.spawned.front();
}

}  // namespace takt::ledger
