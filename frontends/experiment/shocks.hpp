#pragma once

#include "experiment/settings.hpp"

#include <map>

namespace takt::frontend {

/// The changes of parameters that `--at` asks for. Each is a host edit just before its tick.
class Shocks {
public:
    /// Throws `Error` at once if the model would reject any of the changes.
    Shocks(const Model& model, const World& start, const std::vector<Shock>& shocks);

    /// Makes the changes for the tick that is about to run.
    void apply(Simulation& sim);

    /// Warnings about changes that will have no effect.
    [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

    /// The first tick whose changes have not been made.
    [[nodiscard]] std::optional<std::uint64_t> next_tick() const;

private:
    std::map<std::uint64_t, std::vector<ParsedSetting>> by_tick_;
    std::vector<std::string> warnings_;
};

}  // namespace takt::frontend
