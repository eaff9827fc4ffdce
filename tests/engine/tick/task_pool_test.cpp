#include "support/toys.hpp"

#include <atomic>
#include <cfenv>
#include <condition_variable>
#include <set>
#include <thread>

namespace test {
namespace {

TEST_CASE("a simulation's limit on threads does not hold back another's") {
    constexpr std::size_t hosts = 3;
    std::mutex mutex;
    std::condition_variable arrived;
    std::set<std::uint64_t> seeds;
    std::atomic<bool> all_met = true;
    const auto host = [&](std::uint64_t seed) {
        Schedule schedule;
        schedule
            .chunked("meet", Stage::update,
                     [&, seed](takt::Task) {
                         std::unique_lock lock{mutex};
                         seeds.insert(seed);
                         arrived.notify_all();
                         if (!arrived.wait_for(lock, std::chrono::minutes{1},
                                               [&] { return seeds.size() == hosts; })) {
                             all_met = false;
                         }
                     })
            .tasks(2);
        Simulation{schedule, threaded(2)}.tick();
    };
    std::vector<std::thread> threads;
    for (std::uint64_t seed = 0; seed != hosts; ++seed) {
        threads.emplace_back(host, seed);
    }
    std::ranges::for_each(threads, &std::thread::join);
    CHECK(all_met);
}

TEST_CASE("tasks round as the thread that ticks does, whichever thread ticked before") {
    std::atomic<int> upward = 0;
    Schedule schedule;
    schedule
        .chunked("look", Stage::update,
                 [&](takt::Task) { upward += std::fegetround() == FE_UPWARD ? 1 : 0; })
        .tasks(50);
    Simulation sim{schedule, threaded(7)};
    std::thread{[&] {
        std::fesetround(FE_UPWARD);
        sim.tick();
    }}.join();
    CHECK(upward.exchange(0) == 50);
    sim.tick();
    CHECK(upward == 0);
}

}  // namespace
}  // namespace test
