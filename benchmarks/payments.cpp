// One payment, in each of the forms that a rule can give it, beside an array of balances with no
// transaction. 10,000 are submitted in a tick, between random holders.

#include "workload.hpp"

#include <takt/check.hpp>
#include <takt/ledger.hpp>
#include <takt/takt.hpp>

namespace bench {
namespace {

namespace ledger = takt::ledger;

constexpr std::size_t payments_a_tick = 10'000;
constexpr std::size_t prepared_ticks = 32;
constexpr std::int64_t first_balance = 100;

struct Pocket {
    std::int64_t coins;
};
TAKT_DESCRIBE(Pocket, coins)

struct Send {
    takt::Entity to;
    std::int64_t coins;
};
TAKT_DESCRIBE(Send, to, coins)

struct Sent {
    takt::Entity to;
    std::int64_t coins;
};
TAKT_DESCRIBE(Sent, to, coins)

/// The same payments for every contender. The higher `most`, the more of them are refused.
class Payments : public Contender {
public:
    Payments(std::size_t holders, std::int64_t most) {
        takt::Rng rng{takt::Seed{1}};
        const auto count = static_cast<std::uint32_t>(holders);
        for (std::size_t i = 0; i != payments_a_tick * prepared_ticks; ++i) {
            const std::uint32_t from = rng.uniform(0U, count - 1);
            all_.push_back(
                {from, (from + rng.uniform(1U, count - 1)) % count, rng.uniform(1, most)});
        }
    }

protected:
    struct Payment {
        std::uint32_t from;
        std::uint32_t to;
        std::int64_t coins;
    };

    /// Every other round pays the other way, so that money does not pool and refusals stay as rare.
    template <class Pay>
    void for_next_tick(Pay pay) {
        const bool back = tick_ / prepared_ticks % 2 == 1;
        const std::size_t first = tick_++ % prepared_ticks * payments_a_tick;
        for (const auto [from, to, coins] : std::span{all_}.subspan(first, payments_a_tick)) {
            pay(back ? to : from, back ? from : to, coins);
        }
    }

private:
    std::vector<Payment> all_;
    std::size_t tick_ = 0;
};

enum class Form : std::uint8_t { sums, constrained, acceptor, transfer, nested, tried };

void add_rules(takt::Schedule& schedule, Form form) {
    if (form >= Form::transfer) {
        ledger::add(schedule);
    }
    if (form <= Form::constrained) {
        schedule.translate("send", [](takt::UpdateSet& set, takt::Entity payer, const Send& send) {
            set.subtract(payer, &Pocket::coins, send.coins);
            set.add(send.to, &Pocket::coins, send.coins);
        });
        schedule.invariant("no overdraft", [](const Pocket& pocket) { return pocket.coins >= 0; });
    }
    if (form == Form::constrained) {
        schedule.constraint("someone pays",
                            [](takt::Check& check) { return bool{check.entity()}; });
    } else if (form == Form::acceptor) {
        schedule.action("send", [](takt::Staged& staged, takt::Entity payer, const Send& send) {
            if (staged.get<Pocket>(payer).coins < send.coins) {
                return staged.reject("no overdraft");
            }
            staged.subtract(payer, &Pocket::coins, send.coins);
            staged.add(send.to, &Pocket::coins, send.coins);
            staged.emit(Sent{send.to, send.coins});
        });
    } else if (form == Form::transfer) {
        schedule.allow<ledger::Transfer>();
    } else if (form == Form::nested) {
        schedule.action("send", [](takt::Staged& staged, takt::Entity payer, const Send& send) {
            staged.apply(ledger::Transfer{payer, send.to, send.coins});
        });
    } else if (form == Form::tried) {
        schedule.action("send", [](takt::Staged& staged, takt::Entity payer, const Send& send) {
            staged.propagate(staged.try_apply(ledger::Transfer{payer, send.to, send.coins}));
        });
    }
}

template <Form F>
class TaktPayments final : public Payments {
public:
    TaktPayments(std::size_t holders, std::int64_t most)
        : Payments{holders, most}, sim_{rules(), {.threads = 1}} {
        for (std::size_t i = 0; i != holders; ++i) {
            holders_.push_back(F >= Form::transfer ? ledger::open(sim_, "", first_balance)
                                                   : sim_.spawn(Pocket{first_balance}));
        }
    }

    void step() override {
        for_next_tick([&](std::uint32_t from, std::uint32_t to, std::int64_t coins) {
            if constexpr (F == Form::transfer) {
                sim_.submit(holders_[from], ledger::Transfer{holders_[from], holders_[to], coins});
            } else {
                sim_.submit(holders_[from], Send{holders_[to], coins});
            }
        });
        sim_.tick();
    }

    [[nodiscard]] std::uint64_t checksum() const override {
        std::uint64_t sum = 0;
        for (const takt::Entity holder : holders_) {
            const takt::World& world = sim_.world();
            sum =
                fold(sum, static_cast<std::uint64_t>(
                              F >= Form::transfer ? ledger::holding(world, holder).balance.units() /
                                                        ledger::Amount{1}.units()
                                                  : world.get<Pocket>(holder).coins));
        }
        return sum;
    }

private:
    static takt::Schedule rules() {
        takt::Schedule schedule;
        add_rules(schedule, F);
        return schedule;
    }

    takt::Simulation sim_;
    std::vector<takt::Entity> holders_;
};

class ArrayPayments final : public Payments {
public:
    ArrayPayments(std::size_t holders, std::int64_t most)
        : Payments{holders, most}, coins_(holders, first_balance) {}

    void step() override {
        for_next_tick([&](std::uint32_t from, std::uint32_t to, std::int64_t coins) {
            if (coins_[from] >= coins) {
                coins_[from] -= coins;
                coins_[to] += coins;
            }
        });
    }

    [[nodiscard]] std::uint64_t checksum() const override {
        std::uint64_t sum = 0;
        for (const std::int64_t coins : coins_) {
            sum = fold(sum, static_cast<std::uint64_t>(coins));
        }
        return sum;
    }

private:
    std::vector<std::int64_t> coins_;
};

template <Form F>
Workload paid_by(const std::string& name, std::int64_t most, double target) {
    const std::size_t holders = scaled(100'000);
    return {"payment, " + name + ", 100k accounts, each",
            payments_a_tick,
            false,
            {{"Takt", [=] { return std::make_unique<TaktPayments<F>>(holders, most); }},
             {"plain array", [=] { return std::make_unique<ArrayPayments>(holders, most); }}},
            {target}};
}

/// Submits payments that all pass, or all fail at an invariant or at a `require` before it.
class Verdicts final : public Payments {
public:
    Verdicts(bool by_require, bool refused)
        : Payments{holders, 5}, sim_{rules(by_require), {.threads = 1}}, refused_{refused} {
        for (std::size_t i = 0; i != holders; ++i) {
            sim_.spawn(Pocket{plenty});
        }
    }

    void step() override {
        for_next_tick([&](std::uint32_t from, std::uint32_t to, std::int64_t coins) {
            sim_.submit(takt::Entity{from, 0}, Send{{to, 0}, refused_ ? coins + plenty : coins});
        });
        const takt::TickReport& report = sim_.tick();
        as_meant_ += refused_ ? report.rejections.size() : report.accepted_sets;
    }

    [[nodiscard]] std::uint64_t checksum() const override { return as_meant_; }

private:
    static constexpr std::size_t holders = 100'000;
    static constexpr std::int64_t plenty = 1'000'000'000;

    static takt::Schedule rules(bool by_require) {
        takt::Schedule schedule;
        if (!by_require) {
            add_rules(schedule, Form::sums);
            return schedule;
        }
        schedule.translate("send", [](takt::UpdateSet& set, takt::Entity payer, const Send& send) {
            set.require(payer, &Pocket::coins, takt::Is::at_least, send.coins, "no overdraft");
            set.subtract(payer, &Pocket::coins, send.coins);
            set.add(send.to, &Pocket::coins, send.coins);
        });
        return schedule;
    }

    takt::Simulation sim_;
    bool refused_;
    std::uint64_t as_meant_ = 0;
};

Workload refused_by(const std::string& name, bool by_require) {
    return {"a refusal by " + name + ", each",
            payments_a_tick,
            false,
            {{"Takt", [=] { return std::make_unique<Verdicts>(by_require, true); }},
             {"an acceptance", [=] { return std::make_unique<Verdicts>(by_require, false); }}},
            {2}};
}

}  // namespace

std::vector<Workload> payments() {
    return {paid_by<Form::sums>("sums under an invariant", 20, 15),
            paid_by<Form::constrained>("sums, an invariant and a constraint", 20, 25),
            paid_by<Form::acceptor>("an acceptor that sends an event", 20, 20),
            paid_by<Form::transfer>("ledger::Transfer", 20, 25),
            paid_by<Form::nested>("nested, half refused, by apply", 200, 100),
            paid_by<Form::tried>("nested, half refused, by try_apply", 200, 25),
            refused_by("an invariant", false),
            refused_by("require", true)};
}

}  // namespace bench
