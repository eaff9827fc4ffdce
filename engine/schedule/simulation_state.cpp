#include "schedule/simulation_state.hpp"

#include "text/words.hpp"

#include <algorithm>

namespace takt {

void Simulation::State::throw_busy() const {
    if (condition == Condition::broken) {
        throw Error{
            "this simulation ran out of memory partway through a change: restore it from "
            "a copy of its world, or assign it a fork"};
    }
    throw Error{
        "a simulation cannot be used from inside its own tick or edit: use the Context or "
        "UpdateSet that you are given"};
}

Simulation::State::Workspace& Simulation::State::work() {
    if (!workspace) {
        workspace = std::make_unique<Workspace>();
        workspace->tick_report.names = plan;
    }
    if (!workspace->runner) {
        workspace->runner.emplace(*plan, world, options);
    }
    return *workspace;
}

void Simulation::State::go_back_to(const World& earlier) {
    if (workspace) {
        workspace->runner
            .reset();  // It remembers where things are in the world that is being left.
    }
    world = earlier;
    condition = Condition::idle;
}

void Simulation::State::run_stages(Duration elapsed, TickReport& report) {
    const detail::Settings& settings = plan->settings;
    detail::Clock& clock = detail::writable(world.storage()).clock;
    const Duration pending = clock.accumulator + elapsed;
    const auto whole_steps = static_cast<std::uint64_t>(pending / settings.step);
    report.tick = ++clock.tick;
    report.fixed_steps = std::min<std::uint64_t>(whole_steps, settings.max_steps);
    report.dropped_steps = whole_steps - report.fixed_steps;
    report.receipts.resize(queue.size());
    clock.total += elapsed;
    clock.accumulator = pending % settings.step;
    clock.drawing_edits = 0;

    detail::StageRunner& runner = *workspace->runner;
    runner.report_to(report);
    const std::span<const detail::StagePlan> stages = plan->stages;
    runner.run(stages.front(), elapsed, queue, report.receipts);
    for (const detail::StagePlan& stage : stages.subspan(1, plan->loop_start - 1)) {
        runner.run(stage, elapsed, {}, {});
    }
    for (std::uint64_t step = 0; step != report.fixed_steps; ++step) {
        ++detail::writable(world.storage()).clock.step;
        for (std::size_t number = plan->loop_start; number != plan->loop_end; ++number) {
            runner.run(stages[number], settings.step, {}, {});
        }
    }
    for (const detail::StagePlan& stage : stages.subspan(plan->loop_end)) {
        runner.run(stage, elapsed, {}, {});
    }
}

void Simulation::State::set_disabled(std::string_view system, bool disabled) {
    std::vector<std::string> names;
    for (const detail::Rule& rule : plan->rules) {
        if (is_system(rule)) {
            names.push_back(rule.name);
        }
    }
    if (std::ranges::find(names, system) == names.end()) {
        throw Error{"there is no system " + detail::in_quotes(system) + ": " +
                    detail::nearest_of(system, names)};
    }
    std::vector<std::string>& list = detail::writable(world.storage()).disabled;
    std::erase(list, system);
    if (disabled) {
        list.emplace(std::ranges::lower_bound(list, system), system);
    }
}

}  // namespace takt
