// The ledger's acceptors.

#include "ledger/holdings.hpp"
#include "ledger/shares.hpp"

#include <algorithm>
#include <map>

namespace takt::ledger {
namespace {

struct LastHold {
    HoldId number = 0;
};
TAKT_DESCRIBE(LastHold, number)

/// A function that returns false has rejected the set.
class Ledger {
public:
    explicit Ledger(std::vector<std::string> goods) : goods_{std::move(goods)} {}

    void transfer(Staged& staged, const Transfer& order) const {
        const Holdings holdings{staged, order.asset};
        if (is_sound(staged, order) && holdings.change(order.from, -order.amount)) {
            static_cast<void>(holdings.change(order.to, order.amount));
        }
    }

    void swap(Staged& staged, const Swap& order) const {
        std::map<std::pair<Entity, std::string>, Amount> nets;
        for (const Transfer& leg : order.legs) {
            if (!is_sound(staged, leg)) {
                return;
            }
            nets[{leg.from, leg.asset}] -= leg.amount;
            nets[{leg.to, leg.asset}] += leg.amount;
        }
        for (const auto& [whose, net] : nets) {
            if (!Holdings{staged, whose.second}.change(whose.first, net)) {
                return;
            }
        }
    }

    [[nodiscard]] std::vector<Amount> split(Staged& staged, const Split& order) const {
        if (const std::string_view problem = problem_with(order); !problem.empty()) {
            staged.reject(problem);
            return {};
        }
        std::vector<Amount> amounts = amounts_of(order);
        const Holdings holdings{staged, order.asset};
        Amount paid;
        bool succeeds = is_known(staged, order.asset);
        for (std::size_t i = 0; succeeds && i != amounts.size(); ++i) {
            if (order.shares[i].to != order.from) {
                paid += amounts[i];
                succeeds = holdings.change(order.shares[i].to, amounts[i]);
            }
        }
        return succeeds && holdings.change(order.from, -paid) ? amounts : std::vector<Amount>{};
    }

    void issue(Staged& staged, const Issue& order) const {
        if (is_sound(staged, order.amount, order.asset) && is_in_range(staged, order.amount) &&
            Holdings{staged, order.asset}.change(order.to, order.amount)) {
            count(staged, {order.asset, order.source}, &Flow::issued, order.amount);
        }
    }

    void retire(Staged& staged, const Retire& order) const {
        if (is_sound(staged, order.amount, order.asset) &&
            Holdings{staged, order.asset}.change(order.from, -order.amount)) {
            count(staged, {order.asset, order.sink}, &Flow::retired, order.amount);
        }
    }

    void set_credit(Staged& staged, const SetCredit& order) const {
        if (order.limit < 0) {
            staged.reject("a credit limit must not be negative");
        } else if (is_known(staged, order.asset) && is_in_range(staged, order.limit)) {
            static_cast<void>(Holdings{staged, order.asset}.set_credit(order.account, order.limit));
        }
    }

    [[nodiscard]] HoldId hold(Staged& staged, const Hold& order) const {
        if (!is_sound(staged, order.amount, order.asset) ||
            !Holdings{staged, order.asset}.change(order.account, -order.amount, order.amount)) {
            return 0;
        }
        const std::optional<LastHold> last = staged.try_resource<LastHold>();
        const LastHold next{last ? last->number + 1 : 1};
        last ? staged.set(resource, next) : staged.insert(resource, next);
        staged.insert(Holds::row(next.number), order);
        return next.number;
    }

    void release(Staged& staged, const Release& order) const {
        const Hold* held = staged.try_get(Holds::row(order.hold));
        if (held == nullptr) {
            return staged.reject("no such hold");
        }
        const Amount amount = order.amount.value_or(held->amount);
        if (amount > held->amount) {
            return staged.reject("more than is held");
        }
        const Holdings holdings{staged, held->asset};
        const bool returns = !order.to || order.to == held->account;
        if (!is_sound(staged, amount, held->asset) ||
            !holdings.change(held->account, returns ? amount : 0, -amount) ||
            !(returns || holdings.change(order.to, amount))) {
            return;
        }
        if (amount == held->amount) {
            staged.remove(Holds::row(order.hold));
        } else {
            staged.subtract(Holds::row(order.hold), &Hold::amount, amount);
        }
    }

private:
    bool is_known(Staged& staged, const std::string& asset) const {
        if (asset.empty() || std::ranges::find(goods_, asset) != goods_.end()) {
            return true;
        }
        staged.reject("unknown asset \"" + asset + '"');
        return false;
    }

    bool is_sound(Staged& staged, Amount amount, const std::string& asset) const {
        if (amount <= 0) {
            staged.reject("amount must be positive");
            return false;
        }
        return is_known(staged, asset);
    }

    bool is_sound(Staged& staged, const Transfer& order) const {
        if (order.amount > 0 && order.from == order.to) {
            staged.reject("cannot transfer to oneself");
            return false;
        }
        return is_sound(staged, order.amount, order.asset);
    }

    // Only issues and credit enlarge balances, so with this cap an overflow takes 10^10 of them.
    static bool is_in_range(Staged& staged, Amount amount) {
        if (amount > Amount{10'000'000'000} * 10'000'000'000) {
            staged.reject("amount must be at most 1e20");
            return false;
        }
        return true;
    }

    static void count(Staged& staged, const Channel& channel, Amount Flow::*total, Amount amount) {
        if (staged.try_get(Supply::row(channel)) == nullptr) {
            staged.insert(Supply::row(channel), {});
        }
        staged.add(Supply::row(channel), total, amount);
    }

    std::vector<std::string> goods_;
};

bool may_open_or_close(const RowRequest& request, const Account& account, const Context& ctx) {
    return request.creates ? account == Account{} : is_empty(ctx, request.entity);
}

// A balance below zero is money that the account has spent on credit before the run began.
void load_account(UpdateSet& set, Entity entity, const Account& wanted) {
    set.require(wanted.held == 0, "an account cannot open with money held");
    open(set, entity, std::max(wanted.balance, Amount{}));
    if (wanted.credit != 0) {
        set.apply(SetCredit{entity, wanted.credit});
    }
    if (wanted.balance < 0) {
        set.apply(Retire{entity, -wanted.balance, {}, "opening"});
    }
}

}  // namespace

void add(Schedule& schedule, std::vector<std::string> goods) {
    const auto ledger = std::make_shared<const Ledger>(std::move(goods));
    SystemBuilder system = schedule.system("ledger");
    schedule.game().bookkeeping<Holds, Supply, LastHold>();
    system.owns<Account>(may_open_or_close);
    system.owns<Goods>().owns<Holds>().owns<Supply>().owns<LastHold>();
    const auto accept = [&]<class Result, class Operation>(
                            RuleName name,
                            Result (Ledger::*body)(Staged&, const Operation&) const) {
        return system.accept(std::move(name),
                             [ledger, body](Staged& staged, const Operation& order) {
                                 return (*ledger.*body)(staged, order);
                             });
    };
    accept("ledger transfer", &Ledger::transfer).writes<Account, Goods>();
    accept("ledger swap", &Ledger::swap).writes<Account, Goods>();
    accept("ledger issue", &Ledger::issue).writes<Account, Goods, Supply>();
    accept("ledger retire", &Ledger::retire).writes<Account, Goods, Supply>();
    accept("ledger credit", &Ledger::set_credit).writes<Account, Goods>();
    accept("ledger hold", &Ledger::hold).writes<Account, Goods, Holds, LastHold>();
    accept("ledger release", &Ledger::release).writes<Account, Goods, Holds>();
    accept("ledger split", &Ledger::split).writes<Account, Goods>();
    schedule.on_init<Account>(load_account);
}

}  // namespace takt::ledger
