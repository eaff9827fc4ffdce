#pragma once

#include "simulation/reload/inbox.hpp"
#include "simulation/tick_observer.hpp"
#include "tick/stage_runner.hpp"
#include "transaction/birth.hpp"
#include "transaction/trace.hpp"

namespace takt::detail {

class TrialSimulation;

/// The state behind a `Simulation`. Its address never changes, so the runner can refer to it.
struct SimulationState {
    SimulationState(std::shared_ptr<const Plan> rules, const World& start, Options settings)
        : plan{std::move(rules)}, world{start}, options{std::move(settings)} {}
    SimulationState(const SimulationState&) = delete;
    SimulationState& operator=(const SimulationState&) = delete;
    ~SimulationState();

    static Simulation make(std::shared_ptr<const Plan> rules, const World& start,
                           Options settings) {
        return Simulation{
            std::make_unique<SimulationState>(std::move(rules), start, std::move(settings))};
    }

    /// Returns options for rerunning ticks that have already been run and logged.
    static Options for_rerun(const Options& first);
    static Simulation make_quiet(std::shared_ptr<const Plan> rules, const World& start,
                                 const Options& first) {
        return make(std::move(rules), start, for_rerun(first));
    }

    /// Created on first use, so that a fork allocates none of this until it runs.
    struct Workspace {
        std::optional<StageRunner> runner;
        TickReport tick_report;
        EditReport edit_report;
        TickReport trial_report;  ///< Written by `would_accept`, and never read.
    };

    enum class Condition : std::uint8_t { idle, filling, running, broken };

    void require_idle() const {
        if (condition != Condition::idle) {
            throw_busy();
        }
    }

    /// Runs `change` with the simulation marked busy. A rule's exceptions are caught earlier, so an
    /// exception here means that the world is half-written, and marks the simulation broken.
    template <class Change>
    void guarded(Change change) {
        condition = Condition::running;
        try {
            change();
        } catch (...) {
            condition = Condition::broken;
            throw;
        }
        condition = Condition::idle;
    }

    Workspace& work();
    void go_back_to(const World& earlier);

    /// Switches to new rules. The caller must then make the world fit them.
    void take_plan(std::shared_ptr<const Plan> rules);
    void apply_reloads();

    void require_translated(const TypeInfo& action) const {
        if (plan->of(action).translators.empty()) [[unlikely]] {
            throw_untranslated(action);
        }
    }
    [[noreturn]] static void throw_untranslated(const TypeInfo& action);
    void require_not_recording(const char* action) const;

    /// Replaces the world and queue with unrelated ones, and tells the history to start over.
    void jump_to(const World& other, InputQueue pending);

    /// Notifies the tick observers, and empties the queue.
    void end_tick(Duration elapsed, const TickReport& report);
    void tell(const HostEdit& edit);
    template <class Message>
    void tell_observers(Message message);
    [[nodiscard]] bool is_observed() const { return recorder || !history.expired(); }
    void run_stages(Duration elapsed, TickReport& report);

    /// Returns whether a tick with only this action and no elapsed time would accept it. The
    /// world's contents are unchanged, but references into it may be invalidated.
    bool would_accept(const Input& input);

    void set_disabled(std::string_view system, bool disabled);
    [[noreturn]] void throw_busy() const;

    std::shared_ptr<const Plan> plan;
    World world;
    Options options;
    InputQueue queue;
    ReloadInbox inbox;
    std::vector<ReloadReport> reloaded;  ///< Held for the next tick's report.
    std::unique_ptr<Workspace> workspace;
    std::function<void()> on_change;
    std::unique_ptr<TickObserver> recorder;
    std::weak_ptr<TickObserver> history;
    std::shared_ptr<TrialSimulation>
        trial_simulation;  ///< Set by a match, and shared with its forks.

    /// The births of the last tick or edit. Filled only with a history or `records_births`.
    std::vector<Birth> births;
    bool records_births = false;

    /// Holds what happened since the last tick ended or, with `keeps_trace`, since it was cleared.
    std::unique_ptr<Trace> trace;
    bool keeps_trace = false;
    bool has_waited = false;  ///< Whether the determinism check has waited for the wall clock.
    std::uint64_t edits = 0;  ///< Counts edits, only to tag provisional handles. Not world state.
    Condition condition = Condition::idle;
};

}  // namespace takt::detail
