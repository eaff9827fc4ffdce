#include "simulation/simulation_state.hpp"
#include "simulation/reloading.hpp"

#include "tick/log.hpp"

#include <takt/text.hpp>

#include <algorithm>

namespace takt::detail {

SimulationState::~SimulationState() {
    try {
        if (recorder && condition == Condition::idle) {
            recorder->finish(world);
        }
    } catch (const std::exception& error) {
        log_warnings(options, {error.what()});
    }
}

Options SimulationState::for_rerun(const Options& first) {
    return {
        .threads = first.threads, .logger = silent_logger(), .parallel_from = first.parallel_from};
}

void SimulationState::require_not_recording(const char* action) const {
    if (recorder && condition != Condition::broken) {
        throw Error{std::string{"a simulation cannot "} + action +
                    " while it is recording: call stop_recording first"};
    }
}

void SimulationState::jump_to(const World& other, InputQueue pending) {
    recorder.reset();  // A recorder exists here only if memory ran out. Its replay stays cut off.
    trace.reset();
    go_back_to(other);
    queue = std::move(pending);
    if (const auto observer = history.lock()) {
        observer->jumped(*this);
    }
}

// An observer that throws may have missed a change, so it is detached.
template <class Message>
void SimulationState::tell_observers(Message message) {
    try {
        if (!history.expired()) {
            const std::weak_ptr<TickObserver> held = std::exchange(history, {});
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

void SimulationState::tell(const HostEdit& edit) {
    tell_observers([&](TickObserver& observer) { observer.edited(*this, edit); });
}

void SimulationState::end_tick(Duration elapsed, const TickReport& report) {
    try {
        tell_observers([&](TickObserver& observer) { observer.ticked(*this, elapsed, report); });
    } catch (...) {
        queue.clear();
        throw;
    }
    if (trace && !keeps_trace) {
        trace->clear();
    }
    queue.clear();
}

void SimulationState::throw_untranslated(const TypeInfo& action) {
    throw Error{"cannot submit " + action.name +
                ", which no rule translates: register one with translate or action"};
}

void SimulationState::throw_busy() const {
    if (condition == Condition::broken) {
        throw Error{
            "this simulation ran out of memory partway through a change: restore it from "
            "a copy of its world, or assign it a fork"};
    }
    throw Error{
        "a simulation cannot be used from inside its own tick or edit: use the Context or "
        "UpdateSet that you are given"};
}

SimulationState::Workspace& SimulationState::work() {
    if (!workspace) {
        workspace = std::make_unique<Workspace>();
    }
    if (!workspace->runner) {
        workspace->runner.emplace(*plan, world, options);
    }
    workspace->runner->trace_to(trace.get());
    births.clear();
    workspace->runner->note_births_in(records_births || !history.expired() ? &births : nullptr);
    return *workspace;
}

void SimulationState::go_back_to(const World& earlier) {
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

void SimulationState::take_plan(std::shared_ptr<const Plan> rules) {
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

// If memory runs out or a recording fails, the reloads that were not applied stay queued.
void SimulationState::apply_reloads() {
    for (std::list<ReloadRequest> requests = inbox.take(); !requests.empty();
         requests.pop_front()) {
        const std::shared_ptr<const Plan> before = plan;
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

void SimulationState::run_stages(Duration elapsed, TickReport& report) {
    const Settings& settings = plan->settings;
    Clock& clock = writable(storage_of(world)).clock;
    const Duration pending = clock.accumulator + elapsed;
    const auto whole_steps = static_cast<std::uint64_t>(pending / settings.step);
    report.tick = ++clock.tick;
    if (report.names_ != plan) {
        report.names_ = plan;
    }
    report.fixed_steps = std::min<std::uint64_t>(whole_steps, settings.max_steps);
    report.dropped_steps = whole_steps - report.fixed_steps;
    report.receipts.resize(queue.size());
    clock.total += elapsed;
    clock.accumulator = pending % settings.step;
    clock.random_edit_count = 0;

    StageRunner& runner = *workspace->runner;
    runner.report_to(report);
    const std::span<const StagePlan> stages = plan->stages;
    runner.run(stages.front(), elapsed, queue, report.receipts);
    for (const StagePlan& stage : stages.subspan(1, plan->loop_start - 1)) {
        runner.run(stage, elapsed, {}, {});
    }
    for (std::uint64_t step = 0; step != report.fixed_steps; ++step) {
        ++writable(storage_of(world)).clock.step;
        for (std::size_t number = plan->loop_start; number != plan->loop_end; ++number) {
            runner.run(stages[number], settings.step, {}, {});
        }
    }
    for (const StagePlan& stage : stages.subspan(plan->loop_end)) {
        runner.run(stage, elapsed, {}, {});
    }
    runner.end_report();
}

bool SimulationState::would_accept(const Input& input) {
    StageRunner& runner = *work().runner;
    const Clock before = storage_of(world)->clock;
    bool accepted = false;
    guarded([&] {
        Clock& clock = writable(storage_of(world)).clock;
        ++clock.tick;
        clock.accumulator %= plan->settings.step;
        clock.random_edit_count = 0;
        runner.trace_to(nullptr);
        runner.report_to(workspace->trial_report);
        accepted = runner.would_accept(plan->stages.front(), input);
        writable(storage_of(world)).clock = before;
    });
    return accepted;
}

void SimulationState::set_disabled(std::string_view system, bool disabled) {
    std::vector<std::string> names;
    for (const Rule& rule : plan->rules) {
        if (is_system(rule)) {
            names.push_back(rule.name);
        }
    }
    if (std::ranges::find(names, system) == names.end()) {
        throw Error{"there is no system " + in_quotes(system) + ": " + nearest_of(system, names)};
    }
    std::vector<std::string>& list = writable(storage_of(world)).disabled;
    std::erase(list, system);
    if (disabled) {
        list.emplace(std::ranges::lower_bound(list, system), system);
    }
    tell({{}, std::string{system}, disabled});
}

bool redo(Simulation& sim, const HostEdit& edit) {
    if (edit.rules) {
        switch_rules(state_of(sim), edit.rules);
        return true;
    }
    if (edit.system.empty()) {
        return sim.edit([&](UpdateSet& set) { redo(set, edit.updates); }).accepted;
    }
    state_of(sim).set_disabled(edit.system, edit.disables);
    return true;
}

}  // namespace takt::detail
