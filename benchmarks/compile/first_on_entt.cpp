// conformance/first.cpp as it would be on EnTT, for the time that it takes to compile.

#include <entt/entity/registry.hpp>

#include <cstdint>
#include <iostream>

struct Position {
    std::int32_t x, y;
};
struct Velocity {
    std::int32_t x, y;
};
struct Purse {
    std::int64_t coins;
};

template <class... T>
entt::registry copy_of(const entt::registry& world) {
    entt::registry copy;
    for (const entt::entity entity : world.view<entt::entity>()) {
        const entt::entity same = copy.create(entity);
        ((world.all_of<T>(entity) ? void(copy.emplace<T>(same, world.get<T>(entity))) : void()),
         ...);
    }
    return copy;
}

bool pay(entt::registry& world, entt::entity from, entt::entity to, std::int64_t coins) {
    if (coins <= 0 || world.get<Purse>(from).coins < coins) {
        return false;
    }
    world.get<Purse>(from).coins -= coins;
    world.get<Purse>(to).coins += coins;
    return true;
}

void tick(entt::registry& world) {
    world.view<Position, const Velocity>().each([](Position& p, const Velocity& v) {
        p.x += v.x;
        p.y += v.y;
    });
}

int main() {
    entt::registry world;
    const entt::entity ann = world.create();
    const entt::entity bob = world.create();
    world.emplace<Purse>(ann, 10);
    world.emplace<Position>(ann, 0, 0);
    world.emplace<Velocity>(ann, 1, 2);
    world.emplace<Purse>(bob, 0);

    const entt::registry before = copy_of<Position, Velocity, Purse>(world);
    for (int i = 0; i != 2; ++i) {
        std::cout << (pay(world, ann, bob, 7) ? "accepted\n" : "rejected: no overdraft\n");
    }
    tick(world);

    entt::registry what_if = copy_of<Position, Velocity, Purse>(world);
    pay(what_if, ann, bob, 3);
    tick(what_if);

    std::cout << "before " << before.get<Purse>(ann).coins << '\n'
              << "now " << world.get<Purse>(ann).coins << '\n'
              << "what if " << what_if.get<Purse>(ann).coins << '\n'
              << "y " << world.get<Position>(ann).y << '\n';
}
