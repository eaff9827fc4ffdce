// What scheduling costs: a tiny tick, threads, a change filter, and building.

#include "bodies.hpp"

#include <entt/entity/registry.hpp>

#include <cmath>

namespace bench {
namespace {

struct Energy {
    std::int32_t left;
};
TAKT_DESCRIBE(Energy, left)

struct Age {
    std::uint32_t ticks;
};
TAKT_DESCRIBE(Age, ticks)

struct Cell {
    std::int32_t x, y;
};
TAKT_DESCRIBE(Cell, x, y)

constexpr auto fall = [](Velocity& velocity) { velocity.y = 0.5F * velocity.y - 1; };
constexpr auto move_on = [](Position& position, const Velocity& velocity) {
    position.x += velocity.x;
    position.y += velocity.y;
};
constexpr auto tire = [](Energy& energy, const Velocity& velocity) {
    energy.left = velocity.x > 0 ? energy.left ^ 1 : energy.left ^ 2;
};
constexpr auto grow_older = [](Age& age) { ++age.ticks; };

std::uint64_t fold_unit(std::uint64_t sum, Position position, Energy energy, Age age) {
    return fold(fold(fold(sum, position), static_cast<std::uint32_t>(energy.left)), age.ticks);
}

/// The velocity is written in one stage and read in the next, as EnTT's views see it. With
/// `Guarded`, an invariant in each stage has its rewrites copied and checked.
template <bool Guarded>
class TaktSmall final : public Contender {
public:
    explicit TaktSmall(std::size_t count) : sim_{rules()} {
        for (std::size_t i = 0; i != count; ++i) {
            sim_.spawn(position_of(i), velocity_of(i), Energy{100}, Age{0});
        }
    }

    void step() override { sim_.tick(); }

    [[nodiscard]] std::uint64_t checksum() const override {
        std::uint64_t sum = 0;
        sim_.world().each([&](Position position, Energy energy, Age age) {
            sum = fold_unit(sum, position, energy, age);
        });
        return sum;
    }

private:
    static takt::Schedule rules() {
        takt::Schedule schedule;
        schedule.each("fall", takt::Stage::update, fall);
        schedule.each("move", takt::Stage::late, move_on);
        schedule.each("tire", takt::Stage::late, tire);
        schedule.each("age", takt::Stage::late, grow_older);
        if constexpr (Guarded) {
            schedule.invariant("slow", [](const Velocity& velocity) { return velocity.y < 1e3F; });
            schedule.invariant("alive", [](const Energy& energy) { return energy.left > 0; });
        }
        return schedule;
    }

    takt::Simulation sim_;
};

class EnttSmall final : public Contender {
public:
    explicit EnttSmall(std::size_t count) {
        for (std::size_t i = 0; i != count; ++i) {
            entities_.push_back(registry_.create());
            registry_.emplace<Position>(entities_.back(), position_of(i));
            registry_.emplace<Velocity>(entities_.back(), velocity_of(i));
            registry_.emplace<Energy>(entities_.back(), 100);
            registry_.emplace<Age>(entities_.back(), 0U);
        }
    }

    void step() override {
        registry_.view<Velocity>().each(fall);
        registry_.view<Position, const Velocity>().each(move_on);
        registry_.view<Energy, const Velocity>().each(tire);
        registry_.view<Age>().each(grow_older);
    }

    [[nodiscard]] std::uint64_t checksum() const override {
        std::uint64_t sum = 0;
        for (const entt::entity entity : entities_) {
            const auto [position, energy, age] = registry_.get<Position, Energy, Age>(entity);
            sum = fold_unit(sum, position, energy, age);
        }
        return sum;
    }

private:
    entt::registry registry_;
    std::vector<entt::entity> entities_;
};

template <unsigned Threads>
class Heavy final : public Contender {
public:
    explicit Heavy(std::size_t count) : sim_{with_bodies(rules(), count, Threads)} {}

    void step() override { sim_.tick(); }
    [[nodiscard]] std::uint64_t checksum() const override { return checksum_of(sim_.world()); }

private:
    static takt::Schedule rules() {
        const auto orbit = [](Position& position, const Velocity& velocity) {
            for (int i = 0; i != 32; ++i) {
                const float distance =
                    std::sqrt(position.x * position.x + position.y * position.y + 1);
                position = {velocity.x - position.y / distance, velocity.y + position.x / distance};
            }
        };
        takt::Schedule schedule;
        schedule.each("orbit", takt::Stage::update, orbit).parallel();
        return schedule;
    }

    takt::Simulation sim_;
};

/// Keeps each body's grid cell up to date while 100 others move each tick. With `TimesWrites`,
/// making those moves and noting them in the backlog is timed too.
template <bool Filtered, bool TimesWrites>
class Locate final : public Contender {
public:
    explicit Locate(std::size_t count) : sim_{rules(), {.threads = 1}} {
        for (std::size_t i = 0; i != count; ++i) {
            sim_.spawn(position_of(i), Cell{});
        }
        sim_.tick();
    }

    void prepare() override {
        if (!TimesWrites) {
            move_some();
        }
    }

    void step() override {
        if (TimesWrites) {
            move_some();
        }
        sim_.tick();
    }

    [[nodiscard]] std::uint64_t checksum() const override {
        std::uint64_t sum = 0;
        sim_.world().each([&](Cell cell) { sum = fold(sum, std::bit_cast<std::uint64_t>(cell)); });
        return sum;
    }

private:
    static takt::Schedule rules() {
        takt::Schedule schedule;
        takt::SystemBuilder locate =
            schedule.each("locate", takt::Stage::update, [](Cell& cell, const Position& at) {
                cell = {static_cast<std::int32_t>(at.x / 10), static_cast<std::int32_t>(at.y / 10)};
            });
        if (Filtered) {
            locate.changed<Position>();
        }
        return schedule;
    }

    void move_some() {
        const auto last = static_cast<std::uint32_t>(sim_.world().entity_count() - 1);
        static_cast<void>(sim_.edit([&](takt::UpdateSet& set) {
            for (int i = 0; i != 100; ++i) {
                set.add(takt::Entity{rng_.uniform(0U, last), 0}, &Position::x, 10);
            }
        }));
    }

    takt::Simulation sim_;
    takt::Rng rng_{1};
};

template <bool TimesWrites>
Workload filtering(std::string name, std::vector<double> targets) {
    return {std::move(name),
            1,
            !TimesWrites,
            {entry<Locate<true, TimesWrites>>("Takt", 1'000'000),
             entry<Locate<false, TimesWrites>>("without the filter", 1'000'000)},
            std::move(targets)};
}

/// Registers 10,000 systems in schedules of `size`, builds a simulation of each, and lists its
/// conflicts. Systems come in ordered pairs that conflict, and all read one type.
class Building final : public Contender {
public:
    static constexpr std::size_t total = 10'000;

    explicit Building(std::size_t size) : size_{size} {
        for (std::size_t i = 0; i != size / 2; ++i) {
            types_.push_back(takt::Type::record("T" + std::to_string(i), {}));
        }
    }

    void step() override {
        for (std::size_t done = 0; done != total; done += size_) {
            takt::Schedule schedule;
            for (std::size_t i = 0; i != size_; ++i) {
                auto system = schedule.system(std::to_string(i), takt::Stage::update, [] {});
                system.reads<Position>().writes({types_[i / 2]});
                if (i % 2 == 0) {
                    system.after(std::to_string(i + 1));
                }
            }
            const takt::Simulation sim{schedule};
            conflicts_ += schedule.conflicts().size();
        }
    }

    [[nodiscard]] std::uint64_t checksum() const override { return conflicts_; }

private:
    std::size_t size_;
    std::vector<takt::Type> types_;
    std::uint64_t conflicts_ = 0;
};

}  // namespace

std::vector<Workload> schedules() {
    return {{"a tick of 4 systems on 8 entities",
             1,
             false,
             {entry<TaktSmall<false>>("Takt", 8), entry<EnttSmall>("four EnTT views", 8)},
             {4.0}},
            {"a tick of 4 systems on 8 entities, under two invariants",
             1,
             false,
             {entry<TaktSmall<true>>("Takt", 8), entry<EnttSmall>("four EnTT views", 8)},
             {3.0}},
            {"heavy query on 2 threads, 20k entities, each",
             20'000,
             false,
             {entry<Heavy<2>>("Takt", 20'000), entry<Heavy<1>>("on 1 thread", 20'000)},
             {1 / 1.7}},
            filtering<false>("change filter, 100 of 1M entities", {1 / 50.0}),
            filtering<true>("change filter and the 100 writes", {}),
            {"building 1,000 systems, each",
             Building::total,
             false,
             {entry<Building>("Takt", 1000), entry<Building>("in schedules of 100", 100),
              entry<Building>("in a schedule of 10,000", 10'000)},
             {}}};
}

}  // namespace bench
