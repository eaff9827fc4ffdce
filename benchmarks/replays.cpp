// What recording, verifying and rolling back cost.

#include "bodies.hpp"
#include "models.hpp"
#include "scratch.hpp"

#include <takt/cli.hpp>

#include <filesystem>
#include <fstream>
#include <sstream>

namespace bench {
namespace {

constexpr std::uint32_t accounts = 100'000;
constexpr std::size_t transfers_in_all = 1'000'000;

enum class Way : std::uint8_t { run, record, verify };

std::array<std::uint32_t, 3> draw_transfer(takt::Rng& rng) {
    return {rng.uniform(0U, accounts - 1), rng.uniform(0U, accounts - 1), rng.uniform(1U, 50U)};
}

/// `takt run bank` on a CSV file, with so many transfers to a tick.
template <Way How>
class Command final : public Contender {
public:
    explicit Command(std::size_t per_tick) {
        std::ofstream csv{inputs_.path};
        takt::Rng rng{1};
        csv << "tick,from,to,amount\n";
        for (std::size_t i = 0; i != transfers_in_all; ++i) {
            const auto [from, to, amount] = draw_transfer(rng);
            csv << 1 + i / per_tick << ",a" << from << ",a" << to << ',' << amount << '\n';
        }
        csv.close();
        if (How == Way::verify) {
            run(Way::record);
        }
    }

    void step() override { hash_ = run(How); }
    [[nodiscard]] std::uint64_t checksum() const override { return hash_; }

private:
    std::uint64_t run(Way way) const {
        std::vector<std::string> words{"takt", "run", "bank", "--inputs", inputs_.path};
        if (way == Way::record) {
            std::filesystem::remove(replay_.path);
            words.insert(words.end(), {"--record", replay_.path});
        } else if (way == Way::verify) {
            words = {"takt", "verify", replay_.path};
        }
        words.insert(words.end(), {"--json", "--threads", "1"});
        std::ostringstream out;
        takt::run_command_line(words, {takt::models::bank()}, out, out);
        return std::stoull(out.str().substr(out.str().find(R"("hash":")") + 8), nullptr, 16);
    }

    Scratch inputs_;
    Scratch replay_;
    std::uint64_t hash_ = 0;
};

/// The same model through the library, with its accounts open and its actions in memory.
template <Way How>
class Library final : public Contender {
public:
    explicit Library(std::size_t per_tick)
        : per_tick_{per_tick}, start_{model_.start({.threads = 1})} {
        for (std::uint32_t i = 0; i != accounts; ++i) {
            model_.entity_named(start_, 'a' + std::to_string(i));
        }
        takt::Rng rng{1};
        const takt::Type transfer = model_.schedule().actions().at(0);
        for (std::size_t i = 0; i != transfers_in_all; ++i) {
            const auto [from, to, amount] = draw_transfer(rng);
            const takt::ValueRef action = actions_.emplace_back(transfer).edit();
            action["from"].as<takt::Entity>() = {from, 0};
            action["to"].as<takt::Entity>() = {to, 0};
            action["amount"].as<takt::Decimal<8>>() = amount;
        }
        if (How == Way::verify) {
            run(true);
        }
    }

    void step() override {
        hash_ = How == Way::verify
                    ? verify(takt::Archive::open(replay_.path), model_.rules(), {.threads = 1}).hash
                    : run(How == Way::record);
    }
    [[nodiscard]] std::uint64_t checksum() const override { return hash_; }

private:
    std::uint64_t run(bool records) const {
        takt::Simulation sim = start_.fork();
        if (records) {
            std::filesystem::remove(
                replay_.path);  // Overwriting makes some file systems wait for the disk.
            sim.record(replay_.path);
        }
        for (std::size_t i = 0; i != actions_.size(); ++i) {
            sim.submit({}, actions_[i]);
            if ((i + 1) % per_tick_ == 0) {
                sim.tick();
            }
        }
        sim.stop_recording();
        return sim.hash();
    }

    takt::Model model_ = takt::models::bank();
    std::size_t per_tick_;
    takt::Simulation start_;
    std::vector<takt::Value> actions_;
    Scratch replay_;
    std::uint64_t hash_ = 0;
};

template <template <Way> class Bank>
void add_bank(std::vector<Workload>& workloads, const std::string& name, std::size_t per_tick) {
    const Entry plain = entry<Bank<Way::run>>("a plain run", per_tick);
    workloads.push_back({"recording " + name,
                         transfers_in_all,
                         false,
                         {entry<Bank<Way::record>>("Takt", per_tick), plain},
                         {1.3}});
    workloads.push_back({"verifying " + name,
                         transfers_in_all,
                         false,
                         {entry<Bank<Way::verify>>("Takt", per_tick), plain},
                         {1.0}});
}

struct Nudge {
    float x;
};
TAKT_DESCRIBE(Nudge, x)

/// Each step is one new tick in which a unit is nudged. With `RollsBack`, word of each nudge comes
/// seven ticks late, so the timed part is running eight ticks again. Without, it is eight plain
/// ticks.
template <bool RollsBack>
class Rollback final : public Contender {
public:
    explicit Rollback(std::size_t count) : sim_{with_bodies(rules(), count)} {
        if (RollsBack) {
            history_.emplace(sim_, 16);
            for (int tick = 0; tick != 7; ++tick) {
                sim_.tick();
            }
        }
    }

    void prepare() override {
        ++steps_;
        if (RollsBack) {
            sim_.tick();
            history_->submit_at(steps_, takt::Entity{0, 0}, Nudge{1});
        }
    }

    void step() override {
        if (RollsBack) {
            history_->resimulate();
            return;
        }
        sim_.submit(takt::Entity{0, 0}, Nudge{1});
        for (int tick = 0; tick != 8; ++tick) {
            sim_.tick();
        }
    }

    /// The two are at different ticks, but have had the same nudges.
    [[nodiscard]] std::uint64_t checksum() const override {
        return std::bit_cast<std::uint64_t>(sim_.world().get<Velocity>({0, 0}));
    }

private:
    static takt::Schedule rules() {
        takt::Schedule schedule;
        schedule.each("move", takt::Stage::fixed, [](Position& position, const Velocity& velocity) {
            position = {position.x + velocity.x, position.y + velocity.y};
        });
        schedule.translate("nudge",
                           [](takt::UpdateSet& set, takt::Entity unit, const Nudge& nudge) {
                               set.add(unit, &Velocity::x, nudge.x);
                           });
        return schedule;
    }

    takt::Simulation sim_;
    std::optional<takt::History> history_;
    std::uint64_t steps_ = 0;
};

}  // namespace

std::vector<Workload> replays() {
    std::vector<Workload> workloads;
    add_bank<Command>(workloads, "takt run bank, 10,000 a tick, each", 10'000);
    add_bank<Library>(workloads, "bank as a library, 10,000 a tick, each", 10'000);
    add_bank<Command>(workloads, "takt run bank, 100 a tick, each", 100);
    workloads.push_back({"rolling back 8 ticks of 20,000 units",
                         1,
                         true,
                         {entry<Rollback<true>>("Takt", 20'000),
                          entry<Rollback<false>>("eight plain ticks", 20'000)},
                         {1.5}});
    return workloads;
}

}  // namespace bench
