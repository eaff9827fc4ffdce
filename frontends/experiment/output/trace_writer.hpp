#pragma once

#include <takt/report.hpp>

#include <iosfwd>

namespace takt::frontend {

/// Streams timings in Chrome's JSON trace format, which Perfetto opens.
class TraceWriter {
public:
    using Clock = std::chrono::steady_clock;

    TraceWriter(std::ostream& out, const std::string& model);

    /// Call as soon as the tick that began at `start` has ended.
    void add(const TickReport& report, Clock::time_point start);
    void finish();

private:
    void write(const Timing& timing, const char* category, std::uint64_t tick);

    std::ostream& out_;
    Clock::time_point origin_ = Clock::now();
};

}  // namespace takt::frontend
