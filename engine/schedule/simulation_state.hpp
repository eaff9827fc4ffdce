#pragma once

#include "schedule/stage_runner.hpp"

namespace takt {

/// What a Simulation holds. It stays at one address, so the runner can refer to it.
struct Simulation::State {
    State(std::shared_ptr<const detail::Plan> rules, const World& start, Options settings)
        : plan{std::move(rules)}, world{start}, options{std::move(settings)} {}

    /// What a fork does not need until it runs.
    struct Workspace {
        std::optional<detail::StageRunner> runner;
        TickReport tick_report;
        EditReport edit_report;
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
    void run_stages(Duration elapsed, TickReport& report);
    void set_disabled(std::string_view system, bool disabled);
    [[noreturn]] void throw_busy() const;

    std::shared_ptr<const detail::Plan> plan;
    World world;
    Options options;
    std::vector<detail::Input> queue;
    std::unique_ptr<Workspace> workspace;
    std::uint64_t edits = 0;  ///< Only marks provisional handles, which never reach the world.
    Condition condition = Condition::idle;
};

}  // namespace takt
