#pragma once

#include "support/toys.hpp"

#include <takt/script.hpp>

namespace test {

/// The model that `source` declares as "m.lua", with the bundled models and libraries at hand.
takt::Model scripted(const std::string& source);

/// A run of a script, for as many ticks as are asked for.
struct PlayResult {
    explicit PlayResult(const std::string& source, int ticks = 1, takt::Options options = quiet());

    /// The metrics, with spaces between.
    [[nodiscard]] std::string metrics() const;

    /// The last tick's rejections by their reasons, and then its failures by their details.
    [[nodiscard]] std::vector<std::string> troubles() const;

    takt::Model model;
    Simulation sim;
    takt::TickReport report;
};

/// What the function with this body returns as a metric, or else its error.
std::string evaluated(const std::string& body, const std::string& before = {});

}  // namespace test
