#include "reference/draw.hpp"
#include "reference/engine.hpp"
#include "support/toys.hpp"

#include <rapidcheck.h>

#include <set>

namespace reference {
namespace {

struct EngineRun {
    std::vector<Trace> traces;
    std::uint64_t hash = 0;
};

/// With `keep_snapshots`, it also checks that no tick changes an earlier world.
EngineRun run_on_engine(const Scenario& scenario, unsigned threads, bool keep_snapshots) {
    takt::Options options = test::quiet();
    options.threads = threads;
    takt::Simulation sim{engine::rules_for(scenario, scenario.ticks.front().tuning), options};
    sim.restore(engine::first_world(scenario));

    EngineRun run;
    std::vector<std::pair<takt::World, Trace>> snapshots;
    for (const Tick& tick : scenario.ticks) {
        if (keep_snapshots) {
            snapshots.emplace_back(sim.world(), engine::trace_of(sim.world()));
            run.hash = sim.hash();  // Fills the caches that the tick must then keep right.
        }
        engine::submit(sim, tick);
        const takt::TickReport& report = sim.tick();
        run.traces.push_back(engine::trace_of(report, sim.world()));
    }
    for (const auto& [world, trace] : snapshots) {
        if (engine::trace_of(world) != trace) {
            run.traces.push_back({"a snapshot has changed"});
        }
    }
    run.hash = sim.hash();
    return run;
}

TEST_CASE("the engine agrees with the reference interpreter on 1, 2 and 8 threads", "[reference]") {
    std::set<std::string> last_words;
    REQUIRE(rc::check([&] {
        const Scenario scenario = *scenarios(3, false);
        const std::vector<Trace> expected = interpret(scenario);
        const EngineRun alone = run_on_engine(scenario, 1, false);
        RC_ASSERT(alone.traces == expected);
        for (const unsigned threads : {2U, 8U}) {
            const EngineRun parallel = run_on_engine(scenario, threads, threads == 2);
            RC_ASSERT(parallel.traces == expected);
            RC_ASSERT(parallel.hash == alone.hash);
        }
        for (const Trace& trace : expected) {
            for (const std::string& entry : trace) {
                last_words.insert(entry.substr(entry.rfind(' ') + 1));
            }
        }
    }));

    // The scenarios are only worth as much as they reach.
    for (const Code code :
         {Code::none, Code::requirement, Code::changed, Code::invariant, Code::constraint,
          Code::refused, Code::dropped, Code::write_conflict, Code::overflow, Code::does_not_fit,
          Code::absent, Code::present, Code::gone, Code::name_taken, Code::not_owner,
          Code::owner_refused, Code::threw, Code::dependency_failed}) {
        CAPTURE(code);
        CHECK(last_words.contains(to_string(code)));
    }
}

}  // namespace
}  // namespace reference
