#include "simulation/simulation_state.hpp"
#include "simulation/reloading.hpp"

#include "schedule/log.hpp"
#include "text/words.hpp"

#include <algorithm>

namespace takt {

Simulation::State::~State() {
    try {
        if (recorder && condition == Condition::idle) {
            recorder->finish(world);
        }
    } catch (const std::exception& error) {
        detail::log_warnings(options, {error.what()});
    }
}

Options Simulation::State::for_rerun(const Options& first) {
    return {.threads = first.threads,
            .logger = detail::silent_logger(),
            .parallel_from = first.parallel_from};
}

void Simulation::State::require_not_recording(const char* action) const {
    if (recorder && condition != Condition::broken) {
        throw Error{std::string{"a simulation cannot "} + action +
                    " while it is recording: call stop_recording first"};
    }
}

void Simulation::State::jump_to(const World& other, std::vector<detail::Input> pending) {
    recorder.reset();  // If there was one, memory ran out, and its replay is left cut off.
    trace.reset();
    go_back_to(other);
    queue = std::move(pending);
    if (const auto witness = history.lock()) {
        witness->jumped(*this);
    }
}

// A witness that throws may have lost track, so it is let go.
template <class Message>
void Simulation::State::tell_witnesses(Message message) {
    try {
        if (!history.expired()) {
            const std::weak_ptr<detail::Witness> held = std::exchange(history, {});
            message(*held.lock());
            history = held;
        }
        if (recorder) {
            message(*recorder);
        }
    } catch (...) {
        recorder.reset();
        trace.reset();
        throw;
    }
}

void Simulation::State::tell(const detail::HostEdit& edit) {
    tell_witnesses([&](detail::Witness& witness) { witness.edited(edit); });
}

void Simulation::State::end_tick(Duration elapsed, const TickReport& report) {
    try {
        tell_witnesses([&](detail::Witness& witness) { witness.ticked(*this, elapsed, report); });
    } catch (...) {
        queue.clear();
        throw;
    }
    if (trace && !keeps_trace) {
        trace->clear();
    }
    queue.clear();
}

void Simulation::State::require_translated(ValueView action) const {
    if (plan->of(action.info()).translators.empty()) {
        throw Error{"cannot submit " + action.info().name +
                    ", which no rule translates: register one with translate or action"};
    }
}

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
    }
    if (!workspace->runner) {
        workspace->runner.emplace(*plan, world, options);
    }
    workspace->runner->trace_to(trace.get());
    return *workspace;
}

void Simulation::State::go_back_to(const World& earlier) {
    world = earlier;
    if (workspace && condition == Condition::broken) {
        workspace->runner.reset();
    } else if (workspace && workspace->runner) {
        try {
            workspace->runner->rebind();
        } catch (const std::bad_alloc&) {
            workspace->runner.reset();
        }
    }
    condition = Condition::idle;
}

void Simulation::State::take_plan(std::shared_ptr<const detail::Plan> rules) {
    if (rules == plan) {
        return;
    }
    if (workspace) {
        workspace->runner.reset();
    }
    if (trace) {
        trace->earlier_plans.push_back(plan);
    }
    plan = std::move(rules);
}

// If memory runs out or a recording fails, those that are not in force stay queued.
void Simulation::State::apply_reloads() {
    for (std::list<detail::ReloadRequest> requests = inbox.take(); !requests.empty();
         requests.pop_front()) {
        const std::shared_ptr<const detail::Plan> before = plan;
        try {
            reloaded.push_back(reload_now(*this, requests.front()));
        } catch (...) {
            if (plan != before) {
                requests.pop_front();
            }
            inbox.put_back(requests);
            throw;
        }
    }
}

void Simulation::State::run_stages(Duration elapsed, TickReport& report) {
    const detail::Settings& settings = plan->settings;
    detail::Clock& clock = detail::writable(world.storage()).clock;
    const Duration pending = clock.accumulator + elapsed;
    const auto whole_steps = static_cast<std::uint64_t>(pending / settings.step);
    report.tick = ++clock.tick;
    if (report.names != plan) {
        report.names = plan;
    }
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
    tell({{}, std::string{system}, disabled});
}

bool detail::redo(Simulation& sim, const HostEdit& edit) {
    if (edit.rules) {
        switch_rules(sim.state(), edit.rules);
        return true;
    }
    if (edit.system.empty()) {
        return sim.edit([&](UpdateSet& set) { redo(set, edit.deeds); }).accepted;
    }
    sim.state().set_disabled(edit.system, edit.disables);
    return true;
}

}  // namespace takt
