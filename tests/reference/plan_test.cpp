// takt::plan, the runner and a plain twin of the sort must give one order.

#include "support/toys.hpp"

#include <rapidcheck.h>

#include <algorithm>

namespace test {
namespace {

constexpr std::size_t system_count = 8;

struct Trail {
    std::vector<std::uint32_t> systems;
};
TAKT_DESCRIBE(Trail, systems)

struct Wish {
    std::size_t stage = 0;
    std::vector<std::size_t> before;
    std::vector<std::size_t> after;  ///< `system_count` names a system that does not exist.
};

/// What the classes below ask for in the case in hand, and how many of them were made.
struct Script {
    std::array<Wish, system_count> wishes;
    int constructed = 0;
};

Script& script() {
    static Script current;
    return current;
}

const std::array<Stage, 3> stages{Stage{"fixed"}, Stage{"mine"}, Stage{"late"}};

template <std::uint32_t Number>
struct Numbered {
    Numbered() { ++script().constructed; }

    static void configure(takt::SystemBuilder& builder) {
        const Wish& wish = script().wishes[Number];
        builder.name(std::to_string(Number)).stage(stages.at(wish.stage));
        for (const std::size_t other : wish.before) {
            builder.before(std::to_string(other));
        }
        for (const std::size_t other : wish.after) {
            builder.after(std::to_string(other));
        }
    }

    // Rewrites chain, so the trail shows the order in which they really took effect.
    void execute(Trail& trail) const { trail.systems.push_back(Number); }
};

/// Takes again and again the first system that waits for no other. Too short if there is a cycle.
std::vector<std::uint32_t> naive_order() {
    const auto& wishes = script().wishes;
    std::vector<std::uint32_t> order;
    const auto is_ready = [&](std::uint32_t i) {
        bool ready = std::ranges::count(order, i) == 0;
        for (std::uint32_t j = 0; j != system_count; ++j) {
            const bool is_told =
                std::ranges::count(wishes[i].after, j) + std::ranges::count(wishes[j].before, i) !=
                0;
            const bool is_ahead = wishes[j].stage < wishes[i].stage ||
                                  (wishes[j].stage == wishes[i].stage && is_told);
            ready = ready && (!is_ahead || std::ranges::count(order, j) != 0);
        }
        return ready;
    };
    for (std::uint32_t i = 0; i != system_count; ++i) {
        if (is_ready(i)) {
            order.push_back(i);
            i = UINT32_MAX;
        }
    }
    return order;
}

template <std::uint32_t... Number>
void check_agreement(std::integer_sequence<std::uint32_t, Number...> /*unused*/) {
    Schedule schedule;
    schedule.add_stage_after(Stage::update, stages[1]);
    const takt::Outline planned = takt::plan<Numbered<Number>...>(schedule);
    RC_ASSERT(script().constructed == 0);
    (schedule.add<Numbered<Number>>(), ...);

    const std::vector<std::uint32_t> expected = naive_order();
    RC_ASSERT(planned.cycles.empty() == (expected.size() == system_count));
    if (!planned.cycles.empty()) {
        RC_ASSERT(refusal_of(schedule).starts_with(planned.cycles[0].message));
        return;
    }
    Simulation sim{schedule, threaded(2)};
    const Entity entity = sim.spawn(Trail{});
    const takt::TickReport& report = sim.tick();
    RC_ASSERT(sim.world().get<Trail>(entity).systems == expected);
    std::array<std::size_t, stages.size()> positions{};
    for (std::size_t i = 0; i != system_count; ++i) {
        const takt::PlannedSystem& system = planned.systems.at(i);
        RC_ASSERT(system.name == std::to_string(expected[i]));
        RC_ASSERT(system.position == positions.at(script().wishes[expected[i]].stage)++);
        RC_ASSERT(report.turns.at(i).system == system.name);
        RC_ASSERT(report.turns.at(i).stage == system.stage.name());
    }
}

TEST_CASE("plan and the runner agree on random schedules") {
    CHECK(rc::check([] {
        const auto below = [](std::size_t end) {
            return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<std::size_t>(0, end));
        };
        script() = {};
        const std::size_t stages_used = 1 + below(stages.size());
        for (Wish& wish : script().wishes) {
            wish.stage = below(stages_used);
        }
        for (std::size_t left = below(10); left != 0; --left) {
            Wish& wish = script().wishes.at(below(system_count));
            (below(2) == 0 ? wish.before : wish.after).push_back(below(system_count + 1));
        }
        check_agreement(std::make_integer_sequence<std::uint32_t, system_count>{});
    }));
}

}  // namespace
}  // namespace test
