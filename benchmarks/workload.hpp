#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace bench {

/// One way of doing a piece of work. Setting up is not timed.
class Contender {
public:
    Contender() = default;
    Contender(const Contender&) = delete;
    Contender& operator=(const Contender&) = delete;
    virtual ~Contender() = default;

    /// Runs before each step, untimed, if the workload asks for it.
    virtual void prepare() {}
    virtual void step() = 0;

    /// The same for all contenders of a workload after the same number of steps.
    [[nodiscard]] virtual std::uint64_t checksum() const = 0;
};

struct Entry {
    std::string name;
    std::function<std::unique_ptr<Contender>()> make;
};

template <class T>
Entry entry(std::string name, std::size_t size) {
    return {std::move(name), [size] { return std::make_unique<T>(size); }};
}

struct Workload {
    std::string name;
    std::size_t items;  ///< Times are given for each of these in a step.
    bool prepares;

    /// Takt, then the peers that targets are set against, then any others.
    std::vector<Entry> entries;

    /// The most that Takt's time may be, as a multiple of each peer's.
    std::vector<double> targets;
};

/// A size times TAKT_BENCH_SCALE, if the environment has that.
std::size_t scaled(std::size_t size);

/// Mixes one more number into a checksum. Order matters.
constexpr std::uint64_t fold(std::uint64_t checksum, std::uint64_t value) {
    return (checksum ^ value) * 0x100000001B3ULL + 1;
}

std::vector<Workload> movement();
std::vector<Workload> transfers();
std::vector<Workload> payments();
std::vector<Workload> tables();
std::vector<Workload> matches();
std::vector<Workload> snapshots();
std::vector<Workload> schedules();
std::vector<Workload> replays();
std::vector<Workload> agents();
std::vector<Workload> order_book();
std::vector<Workload> scripts();
std::vector<Workload> crowds();
std::vector<Workload> churn();
std::vector<Workload> playouts();
std::vector<Workload> bad_cases();
std::vector<Workload> compiling();
std::vector<Workload> commands();
std::vector<Workload> python();

void print_crowd_memory();
void print_python_memory();

/// The peak memory of a process that runs `wealth` with a million agents. Call it first, while this
/// process is small.
double bytes_for_each_agent();

}  // namespace bench
