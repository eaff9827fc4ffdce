#include "experiment/output/trace_writer.hpp"

#include <takt/json_object.hpp>

#include <spdlog/fmt/fmt.h>

#include <ostream>

namespace takt::frontend {
namespace {

/// Formats the time exactly, so that rounding never makes a slice extend beyond its parent.
std::string in_microseconds(std::chrono::nanoseconds time) {
    return fmt::format("{}.{:03}", time.count() / 1000, time.count() % 1000);
}

}  // namespace

TraceWriter::TraceWriter(std::ostream& out, const std::string& model) : out_{out} {
    JsonObject event;
    event.add("name", "process_name").add("ph", "M").add("pid", 1);
    event.add_json("args", JsonObject{}.add("name", model).text());
    out_ << R"({"displayTimeUnit":"ns","traceEvents":[)" << '\n' << event.text();
}

void TraceWriter::add(const TickReport& report, Clock::time_point start) {
    write({{}, "tick", false, 0, start, Clock::now() - start}, "tick", report.tick);
    for (const Timing& timing : report.timings) {
        write(timing,
              timing.is_system      ? "system"
              : timing.name.empty() ? "stage"
                                    : "phase",
              report.tick);
    }
}

void TraceWriter::write(const Timing& timing, const char* category, std::uint64_t tick) {
    JsonObject details;
    details.add("tick", tick);
    if (!timing.stage.empty()) {
        details.add("stage", timing.stage);
    }
    JsonObject event;
    event.add("name", timing.name.empty() ? timing.stage : timing.name).add("cat", category);
    event.add("ph", "X").add("pid", 1).add("tid", timing.thread + 1);
    event.add_json("ts", in_microseconds(timing.start - origin_));
    event.add_json("dur", in_microseconds(timing.length)).add_json("args", details.text());
    out_ << ",\n" << event.text();
}

void TraceWriter::finish() {
    out_ << "\n]}\n";
}

}  // namespace takt::frontend
