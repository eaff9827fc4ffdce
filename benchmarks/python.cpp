// The Python package beside Mesa, NumPy and the command. Each contender has a process of its own.

#include "python_process.hpp"
#include "workload.hpp"

#include <cmath>
#include <cstdio>
#include <stdexcept>

namespace bench {
namespace {

Entry in_python(std::string name, const PythonProcess::Script& script, const std::string& kind,
                std::size_t size) {
    return {std::move(name), [=] { return std::make_unique<PythonContender>(script, kind, size); }};
}

class WealthCommand final : public Contender {
public:
    explicit WealthCommand(std::size_t agents) : agents_{agents} {}

    void step() override {
        const std::string command =
            "'" TAKT_COMMAND "' run wealth --ticks 1000 --set agents=" + std::to_string(agents_) +
            " | sed -n 's/^total *//p'";
        const std::unique_ptr<std::FILE, int (*)(std::FILE*)> output{::popen(command.c_str(), "r"),
                                                                     ::pclose};
        std::uint64_t total = 0;
        total_ += output && std::fscanf(output.get(), "%lu", &total) == 1
                      ? total
                      : throw std::runtime_error{"takt run failed"};
    }

    [[nodiscard]] std::uint64_t checksum() const override { return total_; }

private:
    std::size_t agents_;
    std::uint64_t total_ = 0;
};

double peak_of(const PythonProcess::Script& script, const std::string& kind) {
    const PythonProcess process{script, kind, 1'000'000};
    for (int tick = 0; tick != 3; ++tick) {
        process.tell("step");
    }
    return process.ask("memory") / 1e6;
}

}  // namespace

std::vector<Workload> python() {
    constexpr std::size_t agents = 100'000;
    constexpr std::size_t rows = 1'000'000;
    const Entry mesa = in_python("Mesa", mesa_models, "giving", agents);
    const Entry copy = in_python("copying the arrays", takt_models, "copy", rows);
    return {{"Python gives by columns, 100k agents",
             agents,
             false,
             {in_python("Takt", takt_models, "columns", agents), mesa,
              in_python("unchecked NumPy", takt_models, "numpy", agents)},
             {1.0 / 6}},
            {"Python gives agent by agent, 100k agents",
             agents,
             false,
             {in_python("Takt", takt_models, "agents", agents), mesa},
             {2}},
            {"Python runs wealth, 100k agents for 1,000 ticks",
             1000 * agents,
             false,
             {in_python("Takt", takt_models, "bundled", agents),
              entry<WealthCommand>("the command", agents)},
             {1.05}},
            {"Python loads a frame, 1M rows",
             rows,
             false,
             {in_python("Takt", takt_models, "in", rows), copy},
             {5}},
            {"Python reads a frame, 1M rows",
             rows,
             false,
             {in_python("Takt", takt_models, "out", rows), copy},
             {5}}};
}

void print_python_memory() {
    const double takt = peak_of(takt_models, "columns");
    const double mesa = peak_of(mesa_models, "giving");
    std::printf(
        "Python gives, memory: %.0f MB for 1M agents, and Mesa %.0f MB; target: a quarter: %s\n",
        takt, mesa, takt <= mesa / 4 ? "met" : "MISSED");
}

}  // namespace bench
