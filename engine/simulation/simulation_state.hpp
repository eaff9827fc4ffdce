#pragma once

#include "reload/inbox.hpp"
#include "schedule/stage_runner.hpp"
#include "simulation/witness.hpp"
#include "transaction/birth.hpp"
#include "transaction/trace.hpp"

namespace takt::detail {

class Understudy;

/// What a Simulation holds. It stays at one address, so the runner can refer to it.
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

    /// Options for repeating what has been run, and logged, before.
    static Options for_rerun(const Options& first);

    /// What a fork does not need until it runs.
    struct Workspace {
        std::optional<StageRunner> runner;
        TickReport tick_report;
        EditReport edit_report;
        TickReport trial_report;  ///< Nobody reads it.
    };

    enum class Condition : std::uint8_t { idle, filling, running, broken };

    void require_idle() const {
        if (condition != Condition::idle) {
            throw_busy();
        }
    }

    /// Runs `change` as the one thing in progress. A rule's exception never gets this far, so one
    /// that does has left the world half-written.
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

    /// The world must be made to fit them next.
    void take_plan(std::shared_ptr<const Plan> rules);
    void apply_reloads();

    void require_translated(const TypeInfo& action) const {
        if (plan->of(action).translators.empty()) [[unlikely]] {
            throw_untranslated(action);
        }
    }
    [[noreturn]] static void throw_untranslated(const TypeInfo& action);
    void require_not_recording(const char* action) const;

    /// Goes on from another world and queue, which a history does not lead to.
    void jump_to(const World& other, InputQueue pending);

    /// Tells the witnesses, and empties the queue.
    void end_tick(Duration elapsed, const TickReport& report);
    void tell(const HostEdit& edit);
    template <class Message>
    void tell_witnesses(Message message);
    [[nodiscard]] bool is_witnessed() const { return recorder || !history.expired(); }
    void run_stages(Duration elapsed, TickReport& report);

    /// Whether a tick with only this action, and no time, would accept it. The world is left equal,
    /// but references into it may not last.
    bool would_accept(const Input& input);

    void set_disabled(std::string_view system, bool disabled);
    [[noreturn]] void throw_busy() const;

    std::shared_ptr<const Plan> plan;
    World world;
    Options options;
    InputQueue queue;
    ReloadInbox inbox;
    std::vector<ReloadReport> reloaded;  ///< For the next report.
    std::unique_ptr<Workspace> workspace;
    std::unique_ptr<Witness> recorder;
    std::weak_ptr<Witness> history;
    std::shared_ptr<Understudy> understudy;  ///< Of a match, which shares it with its forks.

    /// Those of the last tick or edit, if it has a history or `notes_births` is set.
    std::vector<Birth> births;
    bool notes_births = false;

    /// Holds what has happened since the last tick ended or, with `keeps_trace`, was last cleared.
    std::unique_ptr<Trace> trace;
    bool keeps_trace = false;
    bool has_waited = false;  ///< For the wall clock, in a check of determinism.
    std::uint64_t edits = 0;  ///< Only marks provisional handles, which never reach the world.
    Condition condition = Condition::idle;
};

}  // namespace takt::detail
