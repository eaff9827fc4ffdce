// position += velocity, for every entity.

#include "bodies.hpp"

#include <entt/entity/registry.hpp>

namespace bench {
namespace {

constexpr auto advance = [](Position& position, const Velocity& velocity) {
    position.x += velocity.x;
    position.y += velocity.y;
};

/// With `Guarded`, an invariant checks every row, so the old rows must be kept until it has.
template <bool Guarded>
class TaktMove final : public Contender {
public:
    explicit TaktMove(std::size_t count) : sim_{with_bodies(rules(), count)} {}

    void step() override { sim_.tick(); }
    [[nodiscard]] std::uint64_t checksum() const override { return checksum_of(sim_.world()); }

private:
    static takt::Schedule rules() {
        takt::Schedule schedule;
        schedule.each("move", takt::Stage::update, advance);
        if constexpr (Guarded) {
            schedule.invariant("on the map",
                               [](const Position& position) { return position.x < 1e30F; });
        }
        return schedule;
    }

    takt::Simulation sim_;
};

class EnttMove final : public Contender {
public:
    explicit EnttMove(std::size_t count) : group_{registry_.group<Position, Velocity>()} {
        for (std::size_t i = 0; i != count; ++i) {
            entities_.push_back(registry_.create());
            registry_.emplace<Position>(entities_.back(), position_of(i));
            registry_.emplace<Velocity>(entities_.back(), velocity_of(i));
        }
    }

    void step() override { group_.each(advance); }

    [[nodiscard]] std::uint64_t checksum() const override {
        std::uint64_t sum = 0;
        for (const entt::entity entity : entities_) {
            sum = fold(sum, registry_.get<Position>(entity));
        }
        return sum;
    }

private:
    entt::registry registry_;
    decltype(registry_.group<Position, Velocity>()) group_;
    std::vector<entt::entity> entities_;
};

class ArrayMove final : public Contender {
public:
    explicit ArrayMove(std::size_t count) : columns_{count} {}

    void step() override {
        for (std::size_t i = 0; i != columns_.positions.size(); ++i) {
            advance(columns_.positions[i], columns_.velocities[i]);
        }
    }
    [[nodiscard]] std::uint64_t checksum() const override { return columns_.checksum(); }

private:
    Columns columns_;
};

template <bool Guarded>
Workload moving(std::string name, std::size_t count, std::vector<double> targets) {
    return {std::move(name),
            count,
            false,
            {entry<TaktMove<Guarded>>("Takt", count), entry<EnttMove>("EnTT owning group", count),
             entry<ArrayMove>("plain arrays", count)},
            std::move(targets)};
}

}  // namespace

std::vector<Workload> movement() {
    return {moving<false>("move, 100k entities, each", scaled(100'000), {1 / 2.0, 1.2}),
            moving<false>("move, 1M entities, each", scaled(1'000'000), {1 / 1.5, 1.5}),
            moving<true>("move under an invariant, 100k entities, each", scaled(100'000), {}),
            moving<true>("move under an invariant, 1M entities, each", scaled(1'000'000), {})};
}

}  // namespace bench
