#include <takt/simulation.hpp>

#include "base/types/digest.hpp"
#include "simulation/second_run.hpp"
#include "simulation/simulation_state.hpp"
#include "tick/log.hpp"

namespace takt {

Simulation::Simulation(const Schedule& schedule, Options options) {
    const World empty{options.seed};
    state_ = std::make_unique<State>(detail::plan_of(schedule), empty, std::move(options));
    detail::log_warnings(state_->options, state_->plan->warnings);
}

Simulation::Simulation(std::unique_ptr<State> state) : state_{std::move(state)} {}
Simulation::Simulation(Simulation&& other) noexcept = default;
Simulation& Simulation::operator=(Simulation&& other) noexcept = default;
Simulation::~Simulation() = default;

namespace {

[[noreturn, gnu::noinline]] void throw_moved_from() {
    throw Error{"this simulation has been moved from: assign it another before using it"};
}

}  // namespace

detail::SimulationState& Simulation::state_from_any_thread() const {
    if (!state_) [[unlikely]] {
        throw_moved_from();
    }
    return *state_;
}

detail::SimulationState& Simulation::state() const {
    state_from_any_thread().require_idle();
    return *state_;
}

detail::SimulationState& detail::state_of(const Simulation& sim) {
    return sim.state();
}

detail::SimulationState& Simulation::state_to_replace() const {
    return state_ && state_->condition == State::Condition::broken ? *state_ : state();
}

const World& Simulation::world() const {
    // An edit's callback may read the world, because nothing has been written yet.
    return state_ && state_->condition == State::Condition::filling ? state_->world : state().world;
}

Duration Simulation::accumulator() const {
    return detail::storage_of(world())->clock.accumulator;
}

double Simulation::step_fraction() const {
    const Duration leftover = accumulator();
    return state_->plan->settings.fraction(leftover);
}

detail::InputQueue& Simulation::queue_for(const detail::TypeInfo& action) {
    State& self = state();
    self.require_translated(action);
    return self.queue;
}

std::size_t Simulation::submit(Entity actor, ValueView action) {
    detail::InputQueue& queue = queue_for(detail::info_of(action));
    queue.add(actor, action);
    return queue.size() - 1;
}

const TickReport& Simulation::tick() {
    if (state().inbox.has_any()) [[unlikely]] {
        state_->apply_reloads();  // A reload may change the fixed step.
    }
    return tick(state_->plan->settings.step);
}

const TickReport& Simulation::tick(Duration elapsed) {
    State& self = state();
    if (elapsed < Duration::zero() || elapsed > Duration::max() - self.world.total_elapsed()) {
        throw Error{"a tick of " + std::to_string(elapsed.count()) +
                    " ns is out of range: time cannot go backwards, or past 292 years in all"};
    }
    if (self.inbox.has_any()) [[unlikely]] {
        self.apply_reloads();
    }
    const auto start =
        self.options.on_failure == OnFailure::stop ? std::optional{self.world} : std::nullopt;
    const auto traced = self.trace ? self.trace->size() : detail::Trace::Size{};
    TickReport& report = self.work().tick_report;
    if (self.options.check_determinism) [[unlikely]] {
        detail::run_twice(*this, elapsed, report);
    } else {
        self.guarded([&] { self.run_stages(elapsed, report); });
    }
    if (!report.failures.empty()) {
        detail::log_failures(self.options, report.tick, report.failures);
        if (start) {
            const std::string message = "tick " + std::to_string(report.tick) +
                                        " was undone: " + to_string(report.failures.front());
            self.go_back_to(*start);
            if (self.trace) {
                self.trace->truncate(traced);
            }
            throw Error{message};
        }
    }
    if (!self.reloaded.empty() || !report.reloads.empty()) [[unlikely]] {
        report.reloads = std::exchange(self.reloaded, {});
    }
    self.end_tick(elapsed, report);
    if (self.on_change) [[unlikely]] {
        self.on_change();
    }
    return report;
}

const EditReport& Simulation::run_edit(const void* fill, FillFunction call) {
    State& self = state();
    State::Workspace& work = self.work();
    UpdateSet set = work.runner->open_edit(self.edits++);
    self.condition = State::Condition::filling;
    detail::HostEdit observed;
    try {
        call(fill, set);
        if (self.is_observed()) {
            observed.updates = owned_updates_of(*self.plan, work.runner->open_set());
        }
    } catch (...) {
        self.condition = State::Condition::idle;
        throw;
    }
    self.guarded([&] {
        work.runner->report_to(work.edit_report);
        work.runner->run_edit(work.edit_report);
        work.runner->end_report();
    });
    detail::log_failures(self.options, self.world.tick(), work.edit_report.failures);
    if (work.edit_report.accepted && self.is_observed()) {
        self.tell(observed);
    }
    if (self.on_change && work.edit_report.accepted) [[unlikely]] {
        self.on_change();
    }
    return work.edit_report;
}

const EditReport& Simulation::require_accepted(const EditReport& report) {
    if (!report.accepted) {
        throw Error{"the edit was rejected: " + to_string(report)};
    }
    return report;
}

void Simulation::set_resource(ValueView value) {
    const Address address = Address::resource(value.type());
    const bool exists = static_cast<bool>(world().try_get(address));
    must_edit(
        [&](UpdateSet& set) { exists ? set.set(address, value) : set.insert(address, value); });
}

void Simulation::on_change(std::function<void()> listener) {
    state().on_change = std::move(listener);
}

void Simulation::disable(std::string_view system) {
    state().set_disabled(system, true);
}

void Simulation::enable(std::string_view system) {
    state().set_disabled(system, false);
}

void Simulation::disable_agents() {
    for (const detail::Rule& rule : state().plan->rules) {
        if (rule.kind == detail::RuleKind::agent) {
            disable(rule.name);
        }
    }
}

Rng Simulation::rng(std::string_view name) const {
    return Rng{world().seed(), {0, detail::digest(name), world().tick(), detail::digest("host")}};
}

Simulation Simulation::fork() const {
    const State& self = state();
    auto copy = std::make_unique<State>(self.plan, self.world, self.options);
    copy->queue = self.queue;
    copy->edits = self.edits;
    copy->has_waited = self.has_waited;
    copy->trial_simulation = self.trial_simulation;
    return Simulation{std::move(copy)};
}

Simulation Simulation::fork(Seed seed) const {
    Simulation copy = fork();
    copy.state_->options.seed = detail::writable(detail::storage_of(copy.state_->world)).seed =
        seed;
    return copy;
}

void Simulation::restore(const World& world) {
    State& self = state_to_replace();
    self.require_not_recording("be restored");
    for (const auto& store : detail::storage_of(world)->stores()) {
        if (store->size() != 0) {
            self.plan->check_name(detail::info_of(store->type));
        }
    }
    self.jump_to(world, {});
}

}  // namespace takt
