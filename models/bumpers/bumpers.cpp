// A real-time game for lockstep sessions. Its physics is in doubles, so it shows that peers get the
// same bits from them.

#include "models.hpp"

#include <takt/math.hpp>

#include <algorithm>
#include <cmath>

namespace takt::models {
namespace {

struct Rink {
    std::int32_t players = 2;
};
TAKT_DESCRIBE(Rink, players)

/// The rink is a square with sides of 1. Speeds are for each step.
struct Bumper {
    double x = 0;
    double y = 0;
    double speed_x = 0;
    double speed_y = 0;
};
TAKT_DESCRIBE(Bumper, x, y, speed_x, speed_y)

/// An action, and the component that holds the last one. Each part is -1, 0 or 1.
struct Steer {
    std::int8_t across = 0;
    std::int8_t down = 0;
};
TAKT_DESCRIBE(Steer, across, down)

struct Points {
    std::int32_t count = 0;
};
TAKT_DESCRIBE(Points, count)

struct Coin {
    double x = 0.5;
    double y = 0.5;
};
TAKT_DESCRIBE(Coin, x, y)

/// An event, which says where the coin was.
struct Collected {
    double x;
    double y;
};
TAKT_DESCRIBE(Collected, x, y)

constexpr double bumper_radius = 0.04;
constexpr double coin_radius = 0.02;

void steer(UpdateSet& set, Entity player, const Steer& wanted) {
    set.require(std::abs(wanted.across) <= 1 && std::abs(wanted.down) <= 1, "steer by -1, 0 or 1");
    set.set(player, wanted);
}

void glide(double& place, double& speed) {
    constexpr double grip = 0.975;
    speed *= grip;
    place += speed;
    if (const double inside = std::clamp(place, bumper_radius, 1 - bumper_radius);
        inside != place) {
        place = inside;
        speed = -speed;
    }
}

void drive(Bumper& own, const Steer& steering, Entity self, Context& ctx) {
    constexpr double thrust = 0.0004;
    constexpr double stiffness = 0.4;
    own.speed_x += thrust * steering.across;
    own.speed_y += thrust * steering.down;
    ctx.each([&](Entity entity, const Bumper& other) {
        const double dx = own.x - other.x;
        const double dy = own.y - other.y;
        const double distance = std::sqrt(dx * dx + dy * dy);
        if (entity != self && distance < 2 * bumper_radius && distance > 0) {
            const double push = stiffness * (2 * bumper_radius - distance) / distance;
            own.speed_x += push * dx;
            own.speed_y += push * dy;
        }
    });
    glide(own.x, own.speed_x);
    glide(own.y, own.speed_y);
}

// If two reach the coin in one step, the later set conflicts with the earlier, and scores nothing.
void collect(const Bumper& own, Entity self, Context& ctx) {
    const auto& coin = ctx.resource<Coin>();
    const double dx = own.x - coin.x;
    const double dy = own.y - coin.y;
    if (std::sqrt(dx * dx + dy * dy) < bumper_radius + coin_radius) {
        UpdateSet set = ctx.propose();
        set.set(resource, Coin{0.1 + 0.8 * ctx.rng().uniform(), 0.1 + 0.8 * ctx.rng().uniform()});
        set.add(self, &Points::count, 1);
        set.emit(Collected{coin.x, coin.y});
    }
}

void line_up(Simulation& sim) {
    const std::int32_t players = sim.world().resource<Rink>().players;
    sim.set_resource(Coin{});
    for (std::int32_t i = 0; i != players; ++i) {
        const double angle = 2 * 3.141592653589793 * i / players;
        sim.spawn("player " + std::to_string(i),
                  Bumper{0.5 - 0.35 * math::cos(angle), 0.5 - 0.35 * math::sin(angle)}, Steer{},
                  Points{});
    }
}

}  // namespace

Model bumpers() {
    Model model{"bumpers", "A real-time game: steer a bumper to the coin before the others do."};
    model.parameters(Rink{}, [](const Rink& rink) { check_range("players", rink.players, 1, 8); });
    model.help("players", "how many there are", Read::at_start);
    Schedule& schedule = model.schedule();
    schedule.translate("steer", steer);
    schedule.merge<Steer>(last_wins);
    schedule.each("drive", Stage::fixed, drive).reads<Bumper>();
    schedule.each("collect", Stage::update, collect)
        .reads<Coin>()
        .writes<Coin, Points, Collected>();
    schedule.shuffled(Stage::update);
    model.setup(line_up);
    const auto total = [](const World& world) {
        std::int64_t coins = 0;
        world.each([&](const Points& points) { coins += points.count; });
        return coins;
    };
    model.metric("collected", total, {"coins", "What all the players have collected."});
    return model;
}

}  // namespace takt::models
