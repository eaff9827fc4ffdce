// The bundled `wealth` and `schelling`, beside the same rules in Mesa and in plain loops. Each has
// its own random numbers, so they are checked to agree on a rounded statistic.

#include "models.hpp"
#include "python_process.hpp"
#include "workload.hpp"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <random>

namespace bench {
namespace {

constexpr std::int64_t coins_each = 10;
constexpr std::size_t residents = 8000;
constexpr int schelling_ticks = 20;

std::uint64_t rounded(double value) {
    return static_cast<std::uint64_t>(std::lround(value));
}

/// It grows by one a tick until purses run empty.
std::uint64_t variance_of(const std::vector<std::int64_t>& purses) {
    double sum = 0;
    for (const std::int64_t coins : purses) {
        sum += static_cast<double>((coins - coins_each) * (coins - coins_each));
    }
    return rounded(sum / static_cast<double>(purses.size()));
}

class TaktWealth final : public Contender {
public:
    explicit TaktWealth(std::size_t agents) : sim_{start(agents)} {}

    void step() override { sim_.tick(); }

    [[nodiscard]] std::uint64_t checksum() const override {
        const takt::World& world = sim_.world();
        const takt::Type purse = world.types(takt::Role::component).at(0);
        std::vector<std::int64_t> purses;
        world.each([&](takt::Entity agent) {
            purses.push_back(
                world.try_get(takt::Address::component(purse, agent))["coins"].as<std::int64_t>());
        });
        return variance_of(purses);
    }

private:
    static takt::Simulation start(std::size_t agents) {
        const takt::Model model = takt::models::wealth();
        takt::Value parameters = model.defaults();
        parameters.edit()["agents"].parse(std::to_string(agents));
        return model.start({.threads = 1}, parameters);
    }

    takt::Simulation sim_;
};

struct Wallet {
    std::int64_t coins;
};
TAKT_DESCRIBE(Wallet, coins)

/// The same rules as most people would first write them.
class SetForEachPayment final : public Contender {
public:
    explicit SetForEachPayment(std::size_t agents) : sim_{rules(agents), {.threads = 1}} {
        for (std::size_t i = 0; i != agents; ++i) {
            sim_.spawn(Wallet{coins_each});
        }
    }

    void step() override { sim_.tick(); }

    [[nodiscard]] std::uint64_t checksum() const override {
        std::vector<std::int64_t> purses;
        sim_.world().each([&](const Wallet& wallet) { purses.push_back(wallet.coins); });
        return variance_of(purses);
    }

private:
    static takt::Schedule rules(std::size_t agents) {
        const auto last = static_cast<std::uint32_t>(agents - 2);
        takt::Schedule schedule;
        schedule.each("pay", takt::Stage::update,
                      [last](takt::Entity self, const Wallet& wallet, takt::Context& ctx) {
                          if (wallet.coins > 0) {
                              const std::uint32_t other = ctx.rng().uniform(0U, last);
                              auto set = ctx.propose();
                              set.subtract(self, &Wallet::coins, 1);
                              set.add(takt::Entity{other + (other >= self.index ? 1 : 0), 0},
                                      &Wallet::coins, 1);
                          }
                      });
        schedule.invariant("no debt", [](const Wallet& wallet) { return wallet.coins >= 0; });
        return schedule;
    }

    takt::Simulation sim_;
};

class PlainWealth final : public Contender {
public:
    explicit PlainWealth(std::size_t agents) : purses_(agents, coins_each) {}

    void step() override {
        before_ = purses_;
        std::uniform_int_distribution<std::size_t> pick{0, purses_.size() - 2};
        for (std::size_t payer = 0; payer != purses_.size(); ++payer) {
            if (before_[payer] > 0) {
                const std::size_t other = pick(random_);
                --purses_[payer];
                ++purses_[other + (other >= payer ? 1 : 0)];
            }
        }
    }

    [[nodiscard]] std::uint64_t checksum() const override { return variance_of(purses_); }

private:
    std::vector<std::int64_t> purses_;
    std::vector<std::int64_t> before_;
    std::mt19937_64 random_{1};
};

class MesaWealth final : public Contender {
public:
    explicit MesaWealth(std::size_t agents) : mesa_{mesa_models, "wealth", agents} {}

    void step() override { mesa_.tell("step"); }
    [[nodiscard]] std::uint64_t checksum() const override { return rounded(mesa_.ask("measure")); }

private:
    PythonProcess mesa_;
};

/// As many agents in all as one large world has, ten ticks of a tenth of them.
class SmallerWealth final : public Contender {
public:
    explicit SmallerWealth(std::size_t agents) : timed_{agents / 10}, checked_{agents / 10} {}

    void step() override {
        for (int i = 0; i != 10; ++i) {
            timed_.step();
        }
        ++steps_;
    }

    [[nodiscard]] std::uint64_t checksum() const override {
        for (; steps_ != 0; --steps_) {
            checked_.step();
        }
        return checked_.checksum();
    }

private:
    TaktWealth timed_;
    mutable TaktWealth checked_;
    mutable int steps_ = 0;
};

// A step is a whole run, since the first ticks do most of the moving. About 7 in 10 are content at
// its start, and nearly all at its end.
std::uint64_t tenths(double percent) {
    return rounded(percent / 10);
}

class TaktSchelling final : public Contender {
public:
    explicit TaktSchelling(std::size_t /*unused*/) {}

    void prepare() override { sim_ = model_.start({.threads = 1}); }

    void step() override {
        for (int i = 0; i != schelling_ticks; ++i) {
            sim_.tick();
        }
    }

    [[nodiscard]] std::uint64_t checksum() const override {
        return tenths(model_.measure(sim_.world()).at(0).at(0).as<double>());
    }

private:
    takt::Model model_ = takt::models::schelling();
    takt::Simulation sim_ = model_.start({.threads = 1});
};

class PlainSchelling final : public Contender {
public:
    explicit PlainSchelling(std::size_t /*unused*/) { settle(); }

    void prepare() override { settle(); }

    void step() override {
        for (int i = 0; i != schelling_ticks; ++i) {
            tick();
        }
    }

    [[nodiscard]] std::uint64_t checksum() const override {
        int content = 0;
        for (int cell = 0; cell != side * side; ++cell) {
            content += group(cell) != nobody && is_content(cell) ? 1 : 0;
        }
        return tenths(100.0 * content / residents);
    }

private:
    static constexpr int side = 100;
    static constexpr int nobody = -1;

    [[nodiscard]] int group(int cell) const { return groups_[static_cast<std::size_t>(cell)]; }

    void settle() {
        groups_.assign(side * side, nobody);
        for (std::size_t i = 0; i != residents; ++i) {
            groups_[i] = static_cast<int>(i % 2);
        }
        std::shuffle(groups_.begin(), groups_.end(), random_);
    }

    [[nodiscard]] bool is_content(int cell) const {
        const int x = cell % side;
        const int y = cell / side;
        int like = -1;
        for (int row = std::max(y - 2, 0); row <= std::min(y + 2, side - 1); ++row) {
            for (int column = std::max(x - 2, 0); column <= std::min(x + 2, side - 1); ++column) {
                like += group(row * side + column) == group(cell) ? 1 : 0;
            }
        }
        return like >= 8;
    }

    void tick() {
        std::vector<std::size_t> empty;
        std::vector<std::size_t> movers;
        for (int cell = 0; cell != side * side; ++cell) {
            if (group(cell) == nobody || !is_content(cell)) {
                (group(cell) == nobody ? empty : movers).push_back(static_cast<std::size_t>(cell));
            }
        }
        std::shuffle(movers.begin(), movers.end(), random_);
        std::uniform_int_distribution<std::size_t> pick{0, empty.size() - 1};
        for (const std::size_t from : movers) {
            if (int& to = groups_[empty[pick(random_)]]; to == nobody) {
                std::swap(groups_[from], to);
            }
        }
    }

    std::vector<int> groups_;
    std::mt19937_64 random_{1};
};

class MesaSchelling final : public Contender {
public:
    explicit MesaSchelling(std::size_t agents) : mesa_{mesa_models, "schelling", agents} {}

    void prepare() override { mesa_.tell("reset"); }

    void step() override {
        for (int i = 0; i != schelling_ticks; ++i) {
            mesa_.tell("step");
        }
    }

    [[nodiscard]] std::uint64_t checksum() const override { return tenths(mesa_.ask("measure")); }

private:
    PythonProcess mesa_;
};

}  // namespace

std::vector<Workload> agents() {
    constexpr std::size_t few = 10'000;
    constexpr std::size_t many = 1'000'000;
    return {
        {"wealth, 10k agents",
         few,
         false,
         {entry<TaktWealth>("Takt", few), entry<MesaWealth>("Mesa", few),
          entry<PlainWealth>("plain loop", few)},
         {1 / 50.0, 10}},
        {"wealth with a set for each payment, 10k agents",
         few,
         false,
         {entry<SetForEachPayment>("Takt", few), entry<MesaWealth>("Mesa", few),
          entry<PlainWealth>("plain loop", few)},
         {}},
        {"wealth, 1M agents",
         many,
         false,
         {entry<TaktWealth>("Takt", many), entry<SmallerWealth>("Takt with 100k", many)},
         {3}},
        {"schelling, 20 ticks",
         residents * schelling_ticks,
         true,
         {entry<TaktSchelling>("Takt", residents), entry<MesaSchelling>("Mesa", residents),
          entry<PlainSchelling>("plain loop", residents)},
         {1 / 50.0, 10}},
    };
}

double bytes_for_each_agent() {
    constexpr std::size_t many = 1'000'000;
    const pid_t child = ::fork();
    if (child == 0) {
        TaktWealth wealth{many};
        for (int i = 0; i != 20; ++i) {
            wealth.step();
        }
        ::_exit(0);
    }
    int status = 1;
    rusage usage{};
    ::wait4(child, &status, 0, &usage);
    return status == 0 ? 1024.0 * static_cast<double>(usage.ru_maxrss) / many : std::nan("");
}

}  // namespace bench
