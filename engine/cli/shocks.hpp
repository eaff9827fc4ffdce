#pragma once

#include "cli/parameter_arguments.hpp"

#include <map>

namespace takt::detail {

/// The changes of parameters that `--at` asks for. Each is a host edit just before its tick.
class Shocks {
public:
    /// Throws `Error` now if the model would refuse any of them.
    Shocks(const Model& model, const World& start, const std::vector<std::string>& arguments);

    /// Makes the changes for the tick that is about to run.
    void apply(Simulation& sim);

    /// Of changes that will have no effect.
    [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

    /// The first tick whose changes have not been made.
    [[nodiscard]] std::optional<std::uint64_t> next_tick() const;

private:
    std::map<std::uint64_t, std::vector<Setting>> by_tick_;
    std::vector<std::string> warnings_;
};

}  // namespace takt::detail
