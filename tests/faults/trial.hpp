#pragma once

// One seed gives a random model with its ticks, and a random way through them, with all that must
// make no difference on it: forks, rewinds, saves, reloads, threads, throws, failed allocations and
// failed writes.

#include "reference/engine.hpp"

#include <takt/history.hpp>

#include <sstream>

namespace faults {

using reference::Trace;
using reference::Tuning;

/// A promise that the engine has broken.
struct Broken : std::runtime_error {
    using std::runtime_error::runtime_error;
};

void require(bool holds, const std::string& promise);

/// How often each kind of event has come about.
using Tally = std::map<std::string, std::uint64_t>;

/// A simulation on its way through the ticks.
struct Runner {
    takt::Simulation sim;
    Tuning tuning;          ///< In force, or queued.
    bool scripted = false;  ///< Its "drift" has been reloaded in Lua.
    bool fed = false;       ///< The next tick's actions are in its queue.

    [[nodiscard]] std::uint64_t tick() const { return sim.world().tick(); }
    [[nodiscard]] Runner fork() const { return {sim.fork(), tuning, scripted, fed}; }
};

class Trial {
public:
    /// Files go in `folder`.
    Trial(std::uint64_t seed, std::string folder, Tally& tally);

    /// Throws `Broken`.
    void run();

    /// What it has done so far.
    [[nodiscard]] std::string story() const { return story_; }

private:
    /// What the first run of a tick gave, beyond what the interpreter knows.
    struct Seen {
        std::uint64_t hash;
        std::string explanations;
    };

    // trial.cpp
    [[nodiscard]] takt::Schedule rules_for(const Tuning& tuning) const;
    [[nodiscard]] Runner start(const Tuning& tuning,
                               takt::OnFailure on_failure = takt::OnFailure::isolate);
    [[nodiscard]] bool is_at_end(const Runner& runner) const {
        return runner.tick() == expected_.size();
    }
    [[nodiscard]] bool needs_new_definitions(const Runner& runner) const;
    void feed(Runner& runner) const;
    void queue_reloads(Runner& runner);
    void tick(Runner& runner);
    void check_tick(const takt::TickReport& report, const takt::World& after);
    void check_world(const takt::World& world) const;
    void note(const std::string& event);

    // detours.cpp
    void fork();
    void go_back();
    void rewind();
    void save_and_load();
    void throw_in_a_rule();
    void run_out_of_memory();

    // writes.cpp
    void load_a_damaged_save();
    void save_to_a_full_disk();
    void record();
    void check_replay(const std::string& bytes, const Tuning& tuning, std::uint64_t whole_until);

    takt::Rng rng_;
    std::string folder_;
    Tally& tally_;
    std::string story_;
    const reference::Scenario scenario_;
    const std::vector<Trace> expected_;
    std::vector<Seen> seen_;  ///< By tick, from 0.
    std::vector<std::pair<takt::World, Trace>> snapshots_;
    std::vector<Runner> sleepers_;
    Runner main_;
};

}  // namespace faults
