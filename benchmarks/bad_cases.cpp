// Sets at their worst, each beside a tenth as many: the time for each must not grow with their
// number.

#include "workload.hpp"

#include <takt/takt.hpp>

namespace bench {
namespace {

struct Count {
    std::int64_t value = 0;
};
TAKT_DESCRIBE(Count, value)

struct Ripple {
    std::int32_t left = 0;
};
TAKT_DESCRIBE(Ripple, left)

enum class Case : std::uint8_t { rejected, one_row, conflicts, one_set, cascade };

constexpr std::int32_t cascade_depth = 50;

void propose_all(Case which, std::uint32_t count, takt::Context& ctx) {
    if (which == Case::one_set) {
        takt::UpdateSet set = ctx.propose();
        for (std::uint32_t i = 0; i != count; ++i) {
            set.set(takt::Entity{i, 0}, &Count::value, static_cast<std::int64_t>(ctx.tick()));
        }
    }
    for (std::uint32_t i = 0; i != count; ++i) {
        if (which == Case::rejected) {
            ctx.propose().subtract(takt::Entity{i, 0}, &Count::value, 1);
        } else if (which == Case::one_row) {
            ctx.propose().add(takt::Entity{0, 0}, &Count::value, 1);
        } else if (which == Case::conflicts) {
            ctx.propose().set(takt::Entity{0, 0}, &Count::value,
                              static_cast<std::int64_t>(ctx.tick()));
        } else if (which == Case::cascade && i % cascade_depth == 0) {
            ctx.propose(takt::Entity{i, 0}).emit(Ripple{cascade_depth - 1});
        }
    }
}

/// A step is as many ticks as it takes to reach `total` sets or updates.
class BadCase final : public Contender {
public:
    BadCase(Case which, std::size_t count, std::size_t total)
        : sim_{rules(which, static_cast<std::uint32_t>(count)), {.threads = 1}},
          ticks_{total / count},
          size_{which == Case::one_set ? count : 1} {
        for (std::size_t i = 0; i != count; ++i) {
            sim_.spawn(Count{});
        }
    }

    void step() override {
        for (std::size_t tick = 0; tick != ticks_; ++tick) {
            const takt::TickReport& report = sim_.tick();
            done_ += report.accepted_sets * size_ + report.rejections.size();
        }
    }

    [[nodiscard]] std::uint64_t checksum() const override { return done_; }

private:
    static takt::Schedule rules(Case which, std::uint32_t count) {
        takt::Schedule schedule;
        schedule.system("propose", takt::Stage::update,
                        [=](takt::Context& ctx) { propose_all(which, count, ctx); });
        schedule.invariant("not negative", [](const Count& row) { return row.value >= 0; });
        schedule.handle("ripple", [](const Ripple& ripple, takt::Entity actor, takt::Context& ctx) {
            if (ripple.left != 0) {
                takt::UpdateSet set = ctx.propose();
                set.add(actor, &Count::value, 1);
                set.emit(Ripple{ripple.left - 1});
            }
        });
        return schedule;
    }

    takt::Simulation sim_;
    std::size_t ticks_;
    std::size_t size_;
    std::uint64_t done_ = 0;
};

Workload growing(const std::string& name, Case which) {
    const std::size_t count = scaled(100'000);
    const auto with = [=](std::size_t each) {
        return [=] { return std::make_unique<BadCase>(which, each, count); };
    };
    return {name + ", 100k, each",
            count,
            false,
            {{"Takt", with(count)}, {"Takt with a tenth", with(count / 10)}},
            {2}};
}

}  // namespace

std::vector<Workload> bad_cases() {
    return {growing("bad case: every set rejected", Case::rejected),
            growing("bad case: every set adds to one row", Case::one_row),
            growing("bad case: every set sets one row", Case::conflicts),
            growing("bad case: one huge set", Case::one_set),
            growing("bad case: cascades 50 deep", Case::cascade)};
}

}  // namespace bench
