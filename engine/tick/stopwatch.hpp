#pragma once

#include "tick/reporter.hpp"

namespace takt::detail {

/// Times what happens in its scope, if the tick is being timed. Nothing in the world sees the time.
class Stopwatch {
public:
    Stopwatch(Reporter& reporter, std::string_view name) : reporter_{reporter} {
        if (reporter.timed()) [[unlikely]] {
            entry_ = reporter.start_timing(name);
        }
    }
    Stopwatch(const Stopwatch&) = delete;
    Stopwatch& operator=(const Stopwatch&) = delete;
    ~Stopwatch() {
        if (entry_ != idle) [[unlikely]] {
            reporter_.stop_timing(entry_);
        }
    }

private:
    static constexpr std::size_t idle = SIZE_MAX;

    Reporter& reporter_;
    std::size_t entry_ = idle;
};

}  // namespace takt::detail
