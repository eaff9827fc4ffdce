#pragma once

#include "input/untyped_value.hpp"

#include <takt/experiment.hpp>
#include <takt/playback.hpp>

namespace takt::frontend {

/// A simulation that the page runs. What the user asks for waits here until the next tick, so the
/// recording always ends in a whole tick.
class LiveControls {
public:
    struct Action {
        std::string actor;  ///< A name or an id. Empty for none.
        std::string type;
        UntypedValue fields;
    };

    explicit LiveControls(Recording recording) : recording_{std::move(recording)} {}

    // These try the change on a fork first, and throw `Error` if it is refused.
    void queue(const std::vector<Setting>& settings);
    void queue(Action action);

    void queue(ReloadRequest script) { script_ = std::move(script); }
    [[nodiscard]] bool has_script() const { return script_.has_value(); }
    void clear_queue();

    /// Describes what the next tick will start with.
    [[nodiscard]] std::vector<std::string> queued() const { return queued_; }

    /// Returns a fork with the script and the parameters that are waiting.
    [[nodiscard]] Simulation preview();

    /// Applies the script and the parameters that are waiting to `sim`.
    void apply_changes(Simulation& sim) const;

    [[nodiscard]] bool has_ended();

    /// Runs a tick. If what is queued cannot be applied, drops it and throws `Error`.
    void step();

private:
    Recording recording_;
    std::optional<ReloadRequest> script_;
    std::vector<Setting> settings_;
    std::vector<Action> actions_;
    std::vector<std::string> queued_;
};

}  // namespace takt::frontend
