// 10,000 transfers a tick between random accounts. Each tick takes another of many prepared
// batches, so that the accounts it touches are not those that the last tick left in the cache.

#include "workload.hpp"

#include <takt/takt.hpp>

#include <entt/entity/registry.hpp>

namespace bench {
namespace {

constexpr std::size_t per_tick = 10'000;
constexpr std::size_t batches = 64;
constexpr std::int64_t opening = 1'000'000;

struct Purse {
    std::int64_t coins;
};
TAKT_DESCRIBE(Purse, coins)

template <class Handle>
class Orders {
public:
    struct Order {
        Handle from;
        Handle to;
        std::int64_t coins;
    };

    void fill(const std::vector<Handle>& accounts) {
        takt::Rng rng{takt::Seed{1}};
        for (std::size_t i = 0; i != per_tick * batches; ++i) {
            const auto from = rng.uniform(0, accounts.size() - 1);
            const auto to = (from + rng.uniform(1, accounts.size() - 1)) % accounts.size();
            // One order in a thousand is for more than anyone has, and must be refused.
            const std::int64_t coins = i % 1000 == 999 ? 100 * opening : rng.uniform(1, 50);
            orders_.push_back({accounts[from], accounts[to], coins});
        }
    }

    [[nodiscard]] std::span<const Order> of_tick(std::uint64_t tick) const {
        return std::span{orders_}.subspan(tick % batches * per_tick, per_tick);
    }

private:
    std::vector<Order> orders_;
};

struct Pay {
    takt::Entity to;
    std::int64_t coins;
};
TAKT_DESCRIBE(Pay, to, coins)

/// With `Submitted`, each comes from outside, and gets a receipt.
template <bool Submitted>
class TaktTransfers final : public Contender {
public:
    explicit TaktTransfers(std::size_t count) : sim_{rules(orders_), {.threads = 1}} {
        std::vector<takt::Entity> accounts;
        for (std::size_t i = 0; i != count; ++i) {
            accounts.push_back(sim_.spawn(Purse{opening}));
        }
        orders_.fill(accounts);
    }

    void step() override {
        if constexpr (Submitted) {
            for (const auto& order : orders_.of_tick(sim_.world().tick() + 1)) {
                sim_.submit(order.from, Pay{order.to, order.coins});
            }
        }
        sim_.tick();
    }

    [[nodiscard]] std::uint64_t checksum() const override {
        std::uint64_t sum = 0;
        sim_.world().each(
            [&](const Purse& purse) { sum = fold(sum, static_cast<std::uint64_t>(purse.coins)); });
        return sum;
    }

private:
    static takt::Schedule rules(const Orders<takt::Entity>& orders) {
        takt::Schedule schedule;
        const auto pay = [](takt::UpdateSet& set, takt::Entity from, const Pay& order) {
            set.require(order.coins > 0, "amount must be positive");
            set.subtract(from, &Purse::coins, order.coins);
            set.add(order.to, &Purse::coins, order.coins);
        };
        if constexpr (Submitted) {
            schedule.translate("pay", pay);
        } else {
            schedule.system("pay", takt::Stage::update, [&orders, pay](takt::Context& ctx) {
                for (const auto& order : orders.of_tick(ctx.tick())) {
                    auto set = ctx.propose(order.from);
                    pay(set, order.from, {order.to, order.coins});
                }
            });
        }
        schedule.invariant("no overdraft", [](const Purse& purse) { return purse.coins >= 0; });
        return schedule;
    }

    Orders<takt::Entity> orders_;
    takt::Simulation sim_;
};

void pay(Purse* from, Purse* to, std::int64_t coins) {
    if (from != nullptr && to != nullptr && from->coins >= coins) {
        from->coins -= coins;
        to->coins += coins;
    }
}

class EnttTransfers final : public Contender {
public:
    explicit EnttTransfers(std::size_t count) {
        for (std::size_t i = 0; i != count; ++i) {
            accounts_.push_back(registry_.create());
            registry_.emplace<Purse>(accounts_.back(), opening);
        }
        orders_.fill(accounts_);
    }

    void step() override {
        for (const auto& order : orders_.of_tick(++tick_)) {
            pay(registry_.try_get<Purse>(order.from), registry_.try_get<Purse>(order.to),
                order.coins);
        }
    }

    [[nodiscard]] std::uint64_t checksum() const override {
        std::uint64_t sum = 0;
        for (const entt::entity account : accounts_) {
            sum = fold(sum, static_cast<std::uint64_t>(registry_.get<Purse>(account).coins));
        }
        return sum;
    }

private:
    entt::registry registry_;
    std::vector<entt::entity> accounts_;
    Orders<entt::entity> orders_;
    std::uint64_t tick_ = 0;
};

class ArrayTransfers final : public Contender {
public:
    explicit ArrayTransfers(std::size_t count) : purses_(count, Purse{opening}) {
        std::vector<std::uint32_t> accounts;
        for (std::uint32_t i = 0; i != count; ++i) {
            accounts.push_back(i);
        }
        orders_.fill(accounts);
    }

    void step() override {
        for (const auto& order : orders_.of_tick(++tick_)) {
            pay(&purses_[order.from], &purses_[order.to], order.coins);
        }
    }

    [[nodiscard]] std::uint64_t checksum() const override {
        std::uint64_t sum = 0;
        for (const Purse& purse : purses_) {
            sum = fold(sum, static_cast<std::uint64_t>(purse.coins));
        }
        return sum;
    }

private:
    std::vector<Purse> purses_;
    Orders<std::uint32_t> orders_;
    std::uint64_t tick_ = 0;
};

template <bool Submitted>
Workload paying(std::string name, std::size_t accounts, double target) {
    return {std::move(name),
            per_tick,
            false,
            {entry<TaktTransfers<Submitted>>("Takt", accounts),
             entry<EnttTransfers>("EnTT try_get", accounts),
             entry<ArrayTransfers>("plain array", accounts)},
            {target}};
}

}  // namespace

std::vector<Workload> transfers() {
    return {paying<false>("transfer, 100k accounts, each", scaled(100'000), 2),
            paying<false>("transfer, 1M accounts, each", scaled(1'000'000), 1),
            paying<true>("submitted transfer, 100k accounts, each", scaled(100'000), 4),
            paying<true>("submitted transfer, 1M accounts, each", scaled(1'000'000), 2)};
}

}  // namespace bench
