#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <utility>

namespace takt {

/// Simulated time.
using Duration = std::chrono::nanoseconds;

/// A part of a tick with one snapshot and one commit. Stages are equal when their names are.
///
///     schedule.each("move", takt::Stage::update, move);
class Stage {
public:
    /// Names a custom stage, for `Schedule::add_stage_after`.
    explicit Stage(std::string name) : name_{std::move(name)} {}

    static const Stage input;   ///< Runs first, and processes the submitted actions.
    static const Stage fixed;   ///< Runs once for each whole step of elapsed time.
    static const Stage update;  ///< Runs once, after the fixed steps.
    static const Stage late;    ///< Runs last.

    /// Returns the name used in reports and files.
    [[nodiscard]] const std::string& name() const { return name_; }

    friend bool operator==(const Stage&, const Stage&) = default;

private:
    std::string name_;
};

inline const Stage Stage::input{"input"};
inline const Stage Stage::fixed{"fixed"};
inline const Stage Stage::update{"update"};
inline const Stage Stage::late{"late"};

/// How often a custom stage runs.
enum class Runs : std::uint8_t {
    each_tick,
    each_step,  ///< In the fixed loop: once per whole step, with the step length as `elapsed`.
};

}  // namespace takt
