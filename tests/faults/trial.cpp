// Ticks, and the promises that each is held to.

#include "faults/trial.hpp"

#include "reference/draw.hpp"
#include "support/toys.hpp"

#include <takt/script.hpp>

namespace faults {
namespace {

namespace engine = reference::engine;

reference::Scenario scenario_of(std::uint64_t seed) {
    return reference::scenarios(12, true)(rc::Random{seed}, 4 + static_cast<int>(seed % 30))
        .value();
}

std::string first_difference(const Trace& expected, const Trace& actual) {
    const auto [wanted, got] = std::ranges::mismatch(expected, actual);
    return "expected \"" + (wanted == expected.end() ? "" : *wanted) + "\", but got \"" +
           (got == actual.end() ? "" : *got) + '"';
}

std::string explanations_in(const takt::TickReport& report) {
    std::string text;
    for (const auto* list : {&report.rejections, &report.failures, &report.skips}) {
        for (const takt::Explanation& each : *list) {
            require(!each.reason.empty() && !each.stage.empty() &&
                        (each.rule == "submitted" || each.where.line != 0),
                    "unexplained: " + to_string(each));
            text += each.reason + " by " + each.rule + " in " + each.stage + '\n';
        }
    }
    return text;
}

}  // namespace

void require(bool holds, const std::string& promise) {
    if (!holds) {
        throw Broken{promise};
    }
}

Trial::Trial(std::uint64_t seed, std::string folder, Tally& tally)
    : rng_{takt::Seed{seed}},
      folder_{std::move(folder)},
      tally_{tally},
      scenario_{scenario_of(seed)},
      expected_{interpret(scenario_)},
      main_{start(scenario_.ticks.front().tuning)} {
    main_.sim.restore(engine::first_world(scenario_));
    seen_.push_back({main_.sim.hash(), {}});
    snapshots_.emplace_back(main_.sim.world(), engine::trace_of(main_.sim.world()));
}

void Trial::run() {
    // Undisturbed first, so that every later way to a tick has a hash to meet.
    for (Runner plain = main_.fork(); !is_at_end(plain);) {
        tick(plain);
    }
    constexpr std::array detours{&Trial::fork,
                                 &Trial::go_back,
                                 &Trial::rewind,
                                 &Trial::save_and_load,
                                 &Trial::throw_in_a_rule,
                                 &Trial::run_out_of_memory,
                                 &Trial::run_out_of_memory,
                                 &Trial::load_a_damaged_save,
                                 &Trial::save_to_a_full_disk,
                                 &Trial::record};
    for (int left = 25; left != 0; --left) {
        if (is_at_end(main_)) {
            go_back();
            continue;
        }
        if (rng_.chance(0.5)) {
            feed(main_);
        }
        (this->*detours.at(rng_.uniform(0U, detours.size() - 1)))();
        if (!is_at_end(main_) && rng_.chance(0.7)) {
            tick(main_);
        }
        // A world that nobody else holds is written in place, so only some are kept.
        if (rng_.chance(0.2)) {
            snapshots_.emplace_back(main_.sim.world(), engine::trace_of(main_.sim.world()));
        }
    }
    for (Runner& sleeper : sleepers_) {
        tick(sleeper);
    }
    for (const auto& [world, trace] : snapshots_) {
        require(engine::trace_of(world) == trace, "a snapshot has changed");
        check_world(world);
    }
}

takt::Schedule Trial::rules_for(const Tuning& tuning) const {
    takt::Model model{"reference", ""};
    model.schedule() = engine::rules_for(scenario_, tuning);
    return takt::with_scripts(model).rules();
}

Runner Trial::start(const Tuning& tuning, takt::OnFailure on_failure) {
    takt::Options options = test::quiet();
    options.threads = 1U << rng_.uniform(0U, 3U);
    options.on_failure = on_failure;
    return {takt::Simulation{rules_for(tuning), options}, tuning};
}

void Trial::feed(Runner& runner) const {
    if (!std::exchange(runner.fed, true)) {
        engine::submit(runner.sim, scenario_.ticks.at(runner.tick()));
    }
}

bool Trial::needs_new_definitions(const Runner& runner) const {
    Tuning wanted = scenario_.ticks.at(runner.tick()).tuning;
    wanted.drift = runner.tuning.drift;
    return wanted != runner.tuning;
}

void Trial::queue_reloads(Runner& runner) {
    const Tuning& wanted = scenario_.ticks.at(runner.tick()).tuning;
    if (needs_new_definitions(runner)) {
        note("reload in C++");
        runner.sim.reload(
            [this, wanted](takt::Schedule& rules) { engine::retune(rules, scenario_, wanted); });
    }
    if (wanted.drift != runner.tuning.drift) {
        note("reload in Lua");
        runner.sim.reload_string(engine::drift_script(wanted), "drift.lua");
        runner.scripted = true;
    }
    runner.tuning = wanted;
}

void Trial::tick(Runner& runner) {
    feed(runner);
    queue_reloads(runner);
    const bool has_broken_reload = rng_.chance(0.05);
    if (has_broken_reload) {
        note("broken reload");
        runner.sim.reload_string(engine::drift_script({.drift = 50}) + " error()", "drift.lua");
    }
    note("tick");
    runner.fed = false;
    const takt::TickReport& report = runner.sim.tick();
    for (const takt::ReloadReport& reload : report.reloads) {
        require(reload.applied != (has_broken_reload && &reload == &report.reloads.back()),
                "a reload went wrong: " + reload.error);
    }
    check_tick(report, runner.sim.world());
}

void Trial::check_tick(const takt::TickReport& report, const takt::World& after) {
    const std::string tick = "tick " + std::to_string(report.tick);
    const Trace trace = engine::trace_of(report, after);
    const Trace& expected = expected_.at(report.tick - 1);
    require(trace == expected,
            tick + " is not the interpreter's: " + first_difference(expected, trace));
    if (report.tick == seen_.size()) {
        seen_.push_back({after.hash(), explanations_in(report)});
    }
    require(explanations_in(report) == seen_.at(report.tick).explanations,
            tick + " is explained differently");
    check_world(after);
}

void Trial::check_world(const takt::World& world) const {
    require(world.hash() == seen_.at(world.tick()).hash,
            "the hash after tick " + std::to_string(world.tick()) + " has changed");
}

void Trial::note(const std::string& event) {
    ++tally_[event];
    story_ += event + "; ";
}

}  // namespace faults
