// Entities and components that come and go, and rows that own memory.

#include "bodies.hpp"

#include <entt/entity/registry.hpp>

namespace bench {
namespace {

/// A step is two ticks: one that makes, and one that takes away. The checksum is of what lies
/// between.
class TwoTicks : public Contender {
public:
    void step() override {
        sim_.tick();
        rows_ += sim_.world().count<Velocity>();
        sim_.tick();
        rows_ = fold(rows_, sim_.world().count<Velocity>());
    }

    [[nodiscard]] std::uint64_t checksum() const override { return rows_; }

protected:
    explicit TwoTicks(const takt::Schedule& schedule) : sim_{schedule, {.threads = 1}} {}

    takt::Simulation sim_;

private:
    std::uint64_t rows_ = 0;
};

class TaktSpawning final : public TwoTicks {
public:
    explicit TaktSpawning(std::size_t count) : TwoTicks{rules(count)} {}

private:
    static takt::Schedule rules(std::size_t count) {
        takt::Schedule schedule;
        schedule.system("spawn", takt::Stage::update, [count](takt::Context& ctx) {
            for (std::size_t i = 0; ctx.tick() % 2 == 1 && i != count; ++i) {
                ctx.propose().spawn(position_of(i), velocity_of(i));
            }
        });
        schedule.each("destroy", takt::Stage::update,
                      [](takt::Entity entity, const Position&, takt::Context& ctx) {
                          ctx.propose().destroy(entity);
                      });
        return schedule;
    }
};

class TaktInserting final : public TwoTicks {
public:
    explicit TaktInserting(std::size_t count) : TwoTicks{rules()} {
        for (std::size_t i = 0; i != count; ++i) {
            sim_.spawn(position_of(i));
        }
    }

private:
    static takt::Schedule rules() {
        takt::Schedule schedule;
        schedule.each("toggle", takt::Stage::update,
                      [](takt::Entity entity, const Position&, takt::Context& ctx) {
                          ctx.tick() % 2 == 1 ? ctx.propose().insert(entity, Velocity{1, 1})
                                              : ctx.propose().remove<Velocity>(entity);
                      });
        return schedule;
    }
};

template <bool Spawns>
class EnttChurn final : public Contender {
public:
    explicit EnttChurn(std::size_t count) : count_{count} {
        for (std::size_t i = 0; !Spawns && i != count; ++i) {
            registry_.emplace<Position>(registry_.create(), position_of(i));
        }
    }

    void step() override {
        for (std::size_t i = 0; Spawns && i != count_; ++i) {
            const entt::entity entity = registry_.create();
            registry_.emplace<Position>(entity, position_of(i));
            registry_.emplace<Velocity>(entity, velocity_of(i));
        }
        if constexpr (!Spawns) {
            for (const entt::entity entity : registry_.view<Position>()) {
                registry_.emplace<Velocity>(entity, 1.F, 1.F);
            }
        }
        rows_ += registry_.view<Velocity>().size();
        for (const entt::entity entity : registry_.view<Position>()) {
            Spawns ? void(registry_.destroy(entity)) : registry_.erase<Velocity>(entity);
        }
        rows_ = fold(rows_, registry_.view<Velocity>().size());
    }

    [[nodiscard]] std::uint64_t checksum() const override { return rows_; }

private:
    entt::registry registry_;
    std::size_t count_;
    std::uint64_t rows_ = 0;
};

struct Memory {
    std::vector<std::int32_t> seen = std::vector<std::int32_t>(16);
};
TAKT_DESCRIBE(Memory, seen)

constexpr auto remember = [](Memory& memory) noexcept {
    ++memory.seen[static_cast<std::size_t>(memory.seen[0]++) % 16];
};

/// With `Copied`, it takes a context, and so the old rows must be kept.
template <bool Copied>
class TaktMemories final : public Contender {
public:
    explicit TaktMemories(std::size_t count) : sim_{rules(), {.threads = 1}} {
        for (std::size_t i = 0; i != count; ++i) {
            sim_.spawn(Memory{});
        }
    }

    void step() override { sim_.tick(); }
    [[nodiscard]] std::uint64_t checksum() const override {
        std::uint64_t sum = 0;
        sim_.world().each([&](const Memory& memory) {
            sum += static_cast<std::uint64_t>(memory.seen[0] + memory.seen[2]);
        });
        return sum;
    }

private:
    static takt::Schedule rules() {
        takt::Schedule schedule;
        if constexpr (Copied) {
            schedule.each("remember", takt::Stage::update,
                          [](Memory& memory, takt::Context&) { remember(memory); });
        } else {
            schedule.each("remember", takt::Stage::update, remember);
        }
        return schedule;
    }

    takt::Simulation sim_;
};

class PlainMemories final : public Contender {
public:
    explicit PlainMemories(std::size_t count) : memories_(count) {}

    void step() override { std::ranges::for_each(memories_, remember); }
    [[nodiscard]] std::uint64_t checksum() const override {
        std::uint64_t sum = 0;
        for (const Memory& memory : memories_) {
            sum += static_cast<std::uint64_t>(memory.seen[0] + memory.seen[2]);
        }
        return sum;
    }

private:
    std::vector<Memory> memories_;
};

}  // namespace

std::vector<Workload> churn() {
    const std::size_t count = scaled(100'000);
    const std::size_t agents = scaled(1'000'000);
    return {{"spawn and destroy, 100k entities, each",
             count,
             false,
             {entry<TaktSpawning>("Takt", count), entry<EnttChurn<true>>("EnTT", count)},
             {1.5}},
            {"add and remove a component, 100k entities, each",
             count,
             false,
             {entry<TaktInserting>("Takt", count), entry<EnttChurn<false>>("EnTT", count)},
             {1.5}},
            {"a field on the heap, 1M agents, each",
             agents,
             false,
             {entry<TaktMemories<true>>("Takt", agents),
              entry<TaktMemories<false>>("Takt, in place", agents),
              entry<PlainMemories>("plain array", agents)},
             {}}};
}

}  // namespace bench
