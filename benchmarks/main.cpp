// Checks that the contenders of each workload agree, times them in turns, and prints the ratios.

#include "workload.hpp"

#include <benchmark/benchmark.h>

#include <cstdio>
#include <map>
#include <regex>

namespace bench {
namespace {

bool contenders_agree(const Workload& workload) {
    constexpr int steps = 3;
    std::vector<std::uint64_t> checksums;
    for (const Entry& entry : workload.entries) {
        const auto contender = entry.make();
        const std::uint64_t at_start = contender->checksum();
        for (int i = 0; i != steps; ++i) {
            contender->prepare();
            contender->step();
        }
        checksums.push_back(contender->checksum());
        if (checksums.back() != checksums.front() || checksums.back() == at_start) {
            std::printf("%s: %s gives a wrong result\n", workload.name.c_str(), entry.name.c_str());
            return false;
        }
    }
    return true;
}

void measure(benchmark::State& state, Contender& contender, bool prepares) {
    for ([[maybe_unused]] auto iteration : state) {
        if (prepares) {
            state.PauseTiming();
            contender.prepare();
            state.ResumeTiming();
        }
        contender.step();
        benchmark::ClobberMemory();
    }
}

void enrol(const Workload& workload, const Entry& entry) {
    const auto contender = std::make_shared<std::unique_ptr<Contender>>();
    const auto run = [contender, &workload, &entry](benchmark::State& state) {
        if (!*contender) {
            *contender = entry.make();
        }
        measure(state, **contender, workload.prepares);
    };
    benchmark::RegisterBenchmark((workload.name + '/' + entry.name).c_str(), run)->UseRealTime();
}

/// Keeps each benchmark's median, and shows a dot for it.
class Medians : public benchmark::BenchmarkReporter {
public:
    bool ReportContext(const Context& context) override {
        PrintBasicContext(&GetErrorStream(), context);
        return true;
    }

    void ReportRuns(const std::vector<Run>& runs) override {
        for (const Run& run : runs) {
            if (run.aggregate_name == "median" || run.run_type == Run::RT_Iteration) {
                nanoseconds_[run.run_name.function_name] = run.GetAdjustedRealTime();
            }
        }
        GetErrorStream() << '.' << std::flush;
    }

    void print(const Workload& workload) const {
        std::vector<double> times;
        for (const Entry& entry : workload.entries) {
            const auto found = nanoseconds_.find(workload.name + '/' + entry.name);
            if (found == nanoseconds_.end()) {
                return;
            }
            times.push_back(found->second / static_cast<double>(workload.items));
        }
        std::printf("\n%s\n", workload.name.c_str());
        for (std::size_t i = 0; i != times.size(); ++i) {
            std::printf("  %-24s %12.2f ns", workload.entries[i].name.c_str(), times[i]);
            if (i != 0) {
                std::printf("   Takt %s", in_words(times[0] / times[i]).c_str());
            }
            if (i != 0 && i <= workload.targets.size()) {
                const double target = workload.targets[i - 1];
                std::printf("; target: %s: %s", in_words(target).c_str(),
                            times[0] / times[i] <= target ? "met" : "MISSED");
            }
            std::printf("\n");
        }
    }

private:
    static std::string in_words(double ratio) {
        std::string text(64, '\0');
        const int length =
            ratio < 1 ? std::snprintf(text.data(), text.size(), "is %.2fx faster", 1 / ratio)
                      : std::snprintf(text.data(), text.size(), "takes %.2fx the time", ratio);
        return text.substr(0, static_cast<std::size_t>(length));
    }

    std::map<std::string, double> nanoseconds_;
};

}  // namespace

std::size_t scaled(std::size_t size) {
    const char* scale = std::getenv("TAKT_BENCH_SCALE");
    return scale == nullptr ? size : size * std::stoul(scale);
}

}  // namespace bench

int main(int argc, char** argv) {
    // Many short turns in a random order, so that a noisy neighbour falls on all contenders alike.
    std::vector<std::string> words{argv[0], "--benchmark_repetitions=15",
                                   "--benchmark_min_time=0.1",
                                   "--benchmark_enable_random_interleaving=true"};
    words.insert(words.end(), argv + 1, argv + argc);
    std::vector<char*> arguments;
    arguments.reserve(words.size());
    for (std::string& word : words) {
        arguments.push_back(word.data());
    }
    int count = static_cast<int>(arguments.size());
    benchmark::Initialize(&count, arguments.data());
    if (benchmark::ReportUnrecognizedArguments(count, arguments.data())) {
        return 2;
    }

    std::vector<bench::Workload> workloads;
    for (const auto& group :
         {bench::payments(), bench::tables(), bench::matches(), bench::movement(),
          bench::transfers(), bench::snapshots(), bench::schedules(), bench::replays(),
          bench::agents(), bench::order_book(), bench::scripts(), bench::crowds(), bench::churn(),
          bench::playouts(), bench::bad_cases(), bench::compiling(), bench::commands(),
          bench::python()}) {
        workloads.insert(workloads.end(), group.begin(), group.end());
    }
    const std::regex filter{
        benchmark::GetBenchmarkFilter().empty() ? "." : benchmark::GetBenchmarkFilter()};
    std::erase_if(workloads, [&](const bench::Workload& workload) {
        return !std::regex_search(workload.name + "/Takt", filter);
    });
    if (std::regex_search("wealth, memory/Takt", filter)) {
        const double bytes = bench::bytes_for_each_agent();
        std::printf("wealth, memory: %.0f bytes for each of 1M agents; target: under 200: %s\n",
                    bytes, bytes < 200 ? "met" : "MISSED");
    }
    if (std::regex_search("seven systems, memory/Takt", filter)) {
        bench::print_crowd_memory();
    }
    if (std::regex_search("Python gives, memory/Takt", filter)) {
        bench::print_python_memory();
    }
    for (const bench::Workload& workload : workloads) {
        if (!bench::contenders_agree(workload)) {
            return 1;
        }
        for (const bench::Entry& entry : workload.entries) {
            bench::enrol(workload, entry);
        }
    }
    bench::Medians medians;
    benchmark::RunSpecifiedBenchmarks(&medians);
    std::printf("\n");
    for (const bench::Workload& workload : workloads) {
        medians.print(workload);
    }
    return 0;
}
