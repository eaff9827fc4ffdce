// Seven systems over entities with mixed sets of six components; the same once most are gone; and a
// rare component.

#include "bodies.hpp"

#include <entt/entity/registry.hpp>

#include <malloc.h>

#include <cstdio>

namespace bench {
namespace {

struct Health {
    std::int32_t points, most;
};
TAKT_DESCRIBE(Health, points, most)

struct Damage {
    std::int32_t attack, armour;
};
TAKT_DESCRIBE(Damage, attack, armour)

struct Lifetime {
    std::int32_t ticks;
};
TAKT_DESCRIBE(Lifetime, ticks)

struct Sprite {
    std::int32_t frame;
};
TAKT_DESCRIBE(Sprite, frame)

constexpr auto travel = [](Position& position, const Velocity& velocity) noexcept {
    position.x += velocity.x;
    position.y += velocity.y;
};
constexpr auto turn = [](Velocity& velocity, const Lifetime& age) noexcept {
    velocity = age.ticks % 8 == 0 ? Velocity{-velocity.y, velocity.x} : velocity;
};
constexpr auto grow_old = [](Lifetime& age) noexcept { ++age.ticks; };
constexpr auto hurt = [](Health& health, const Damage& damage) noexcept {
    health.points -= std::max(damage.attack - damage.armour, 0);
};
constexpr auto revive = [](Health& health) noexcept {
    health.points = health.points <= 0 ? health.most : health.points;
};
constexpr auto animate = [](Sprite& sprite, const Health& health) noexcept {
    sprite.frame = health.points < health.most / 2 ? 1 : 0;
};
constexpr auto mirror = [](Sprite& sprite, const Position& position) noexcept {
    sprite.frame += position.x < 0 ? 2 : 0;
};

enum class Mix : std::uint8_t { whole, thinned, rare };

/// Calls `add(i, row)` for each component, and then `destroy(i)`. Each entity has a position, and
/// each other component by chance.
template <class Add, class Destroy>
void populate(std::size_t count, Mix mix, const Add& add, const Destroy& destroy) {
    takt::Rng rng{takt::Seed{1}};
    for (std::size_t i = 0; i != count; ++i) {
        const auto maybe = [&](double share, const auto& row) {
            rng.chance(mix == Mix::rare ? 0 : share) ? add(i, row) : void();
        };
        add(i, position_of(i));
        rng.chance(mix == Mix::rare ? 0.01 : 0.75) ? add(i, velocity_of(i)) : void();
        maybe(0.75, Health{100, 100});
        maybe(0.5, Damage{static_cast<std::int32_t>(i % 9), 2});
        maybe(0.5, Lifetime{static_cast<std::int32_t>(i % 5)});
        maybe(0.75, Sprite{});
    }
    for (std::size_t i = 0; mix == Mix::thinned && i != count; ++i) {
        rng.chance(0.9) ? destroy(i) : void();
    }
}

/// `each(body)` visits the rows that `body` takes, in any order.
template <class Each>
std::uint64_t sum_of_rows(const Each& each) {
    std::uint64_t sum = 0;
    each([&](const Position& row) { sum += fold(0, row); });
    each([&](const Health& row) { sum += static_cast<std::uint64_t>(row.points); });
    each([&](const Sprite& row) { sum += static_cast<std::uint64_t>(row.frame); });
    return sum;
}

template <Mix M>
class TaktCrowd final : public Contender {
public:
    explicit TaktCrowd(std::size_t count) : sim_{rules(), {.threads = 1}} {
        std::vector<takt::Entity> entities(count);
        std::ranges::generate(entities, [&] { return sim_.spawn(); });
        populate(
            count, M,
            [&](std::size_t i, const auto& row) {
                static_cast<void>(
                    sim_.edit([&](takt::UpdateSet& set) { set.insert(entities[i], row); }));
            },
            [&](std::size_t i) {
                static_cast<void>(
                    sim_.edit([&](takt::UpdateSet& set) { set.destroy(entities[i]); }));
            });
    }

    void step() override { sim_.tick(); }
    [[nodiscard]] std::uint64_t checksum() const override {
        return sum_of_rows([&](const auto& body) { sim_.world().each(body); });
    }

private:
    /// A system that must see another's writes is in a later stage.
    static takt::Schedule rules() {
        takt::Schedule schedule;
        if constexpr (M != Mix::rare) {
            schedule.each("turn", takt::Stage::input, turn);
            schedule.each("hurt", takt::Stage::input, hurt);
            schedule.each("revive", takt::Stage::input, revive);
            schedule.each("grow old", takt::Stage::update, grow_old);
            schedule.each("animate", takt::Stage::update, animate);
            schedule.each("mirror", takt::Stage::late, mirror);
        }
        schedule.each("travel", takt::Stage::update, travel);
        return schedule;
    }

    takt::Simulation sim_;
};

/// A component can be owned by one group only, so with `Groups` the three largest joins get one.
template <Mix M, bool Groups>
class EnttCrowd final : public Contender {
public:
    explicit EnttCrowd(std::size_t count) {
        std::vector<entt::entity> entities(count);
        registry_.create(entities.begin(), entities.end());
        populate(
            count, M,
            [&]<class T>(std::size_t i, const T& row) { registry_.emplace<T>(entities[i], row); },
            [&](std::size_t i) { registry_.destroy(entities[i]); });
    }

    void step() override {
        if constexpr (M != Mix::rare) {
            Groups ? registry_.group<Lifetime>(entt::get<Velocity>)
                         .each([](const Lifetime& age, Velocity& velocity) { turn(velocity, age); })
                   : registry_.view<Velocity, Lifetime>().each(turn);
            join<Health, Damage>(hurt);
            registry_.view<Health>().each(revive);
            registry_.view<Lifetime>().each(grow_old);
            Groups ? registry_.group<Sprite>(entt::get<Health>).each(animate)
                   : registry_.view<Sprite, Health>().each(animate);
        }
        join<Position, Velocity>(travel);
        if constexpr (M != Mix::rare) {
            registry_.view<Sprite, Position>().each(mirror);
        }
    }

    [[nodiscard]] std::uint64_t checksum() const override {
        return sum_of_rows([&](const auto& body) {
            registry_.view<std::decay_t<entt::nth_argument_t<0, std::decay_t<decltype(body)>>>>()
                .each(body);
        });
    }

private:
    template <class... T>
    void join(const auto& body) {
        Groups ? registry_.group<T...>().each(body) : registry_.view<T...>().each(body);
    }

    entt::registry registry_;
};

/// The least that a rare component can cost while the common one stays in the order of entities.
class IndexedCrowd final : public Contender {
public:
    explicit IndexedCrowd(std::size_t count) : positions_(count) {
        populate(
            count, Mix::rare,
            [&]<class T>(std::size_t i, const T& row) {
                if constexpr (std::is_same_v<T, Position>) {
                    positions_[i] = row;
                } else if constexpr (std::is_same_v<T, Velocity>) {
                    movers_.emplace_back(i, row);
                }
            },
            [](std::size_t) {});
    }

    void step() override {
        for (const auto& [index, velocity] : movers_) {
            travel(positions_[index], velocity);
        }
    }

    [[nodiscard]] std::uint64_t checksum() const override {
        std::uint64_t sum = 0;
        for (const Position& row : positions_) {
            sum += fold(0, row);
        }
        return sum;
    }

private:
    std::vector<Position> positions_;
    std::vector<std::pair<std::size_t, Velocity>> movers_;
};

template <Mix M>
Workload crowded(std::string name, std::size_t count, double target) {
    return {std::move(name),
            count,
            false,
            {entry<TaktCrowd<M>>("Takt", count), entry<EnttCrowd<M, false>>("EnTT views", count),
             entry<EnttCrowd<M, true>>("EnTT groups", count)},
            {target, target}};
}

template <class T>
double megabytes_of() {
    const auto in_use = [] {
        return static_cast<double>(::mallinfo2().uordblks + ::mallinfo2().hblkhd) / 1e6;
    };
    const double before = in_use();
    T contender{scaled(1'000'000)};
    contender.step();
    return in_use() - before;
}

}  // namespace

std::vector<Workload> crowds() {
    const std::size_t count = scaled(1'000'000);
    Workload rare = crowded<Mix::rare>("move, 1% of 1M entities, each", count, 2);
    rare.entries.push_back(entry<IndexedCrowd>("plain arrays, by index", count));
    return {crowded<Mix::whole>("seven systems, 1M entities, each", count, 1),
            crowded<Mix::thinned>("seven systems, a tenth of 1M left, each", count, 2), rare};
}

void print_crowd_memory() {
    const auto print = []<Mix M>(const char* name, std::integral_constant<Mix, M> /*mix*/) {
        std::printf("memory, %s: %.1f MB; EnTT %.1f MB\n", name, megabytes_of<TaktCrowd<M>>(),
                    megabytes_of<EnttCrowd<M, false>>());
    };
    print("1M entities", std::integral_constant<Mix, Mix::whole>{});
    print("a tenth of them left", std::integral_constant<Mix, Mix::thinned>{});
    print("1M positions and 1% velocities", std::integral_constant<Mix, Mix::rare>{});
}

}  // namespace bench
