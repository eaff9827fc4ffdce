// What can befall a simulation between two ticks, or during one.

#include "faults/trial.hpp"

#include "support/heap.hpp"
#include "support/toys.hpp"

#include <future>

namespace faults {

void Trial::fork() {
    note("fork");
    Runner other = main_.fork();
    if (rng_.chance(0.5)) {
        std::swap(other, main_);
    }
    if (rng_.chance(0.5)) {
        return sleepers_.push_back(std::move(other));
    }
    feed(other);
    queue_reloads(other);
    std::future<takt::TickReport> report =
        std::async(std::launch::async, [&] { return other.sim.tick(); });
    tick(main_);
    report.wait();
    check_tick(report.get(), other.sim.world());
}

void Trial::go_back() {
    note("restore");
    main_.sim.restore(snapshots_.at(rng_.uniform(0U, snapshots_.size() - 1)).first);
    main_.fed = false;
}

void Trial::rewind() {
    note("rewind");
    takt::History history{main_.sim, 3};
    for (int left = rng_.uniform(1, 5); left != 0 && !is_at_end(main_); --left) {
        tick(main_);
    }
    check_world(history.world_at(rng_.uniform(history.oldest(), main_.tick())));
    history.rewind(rng_.uniform(history.oldest(), main_.tick()));
    check_world(main_.sim.world());
}

void Trial::save_and_load() {
    note("save and load");
    Tuning compiled = main_.tuning;
    compiled.drift += main_.scripted ? 1 : 0;  // The save's script must put that right.
    Runner next = start(compiled);
    next.sim.load(takt::Archive::from_bytes(main_.sim.save()));
    check_world(next.sim.world());
    main_.sim = std::move(next.sim);
}

void Trial::throw_in_a_rule() {
    const bool stops = rng_.chance(0.5);
    Runner victim = start(scenario_.ticks.at(main_.tick()).tuning,
                          stops ? takt::OnFailure::stop : takt::OnFailure::isolate);
    victim.sim.restore(main_.sim.world());
    feed(victim);
    const std::string before = victim.sim.save();
    std::atomic<std::int64_t>& calls = reference::engine::calls_until_throw();
    calls = rng_.uniform(0, 60);
    takt::TickReport report;
    const std::string error = test::error_of([&] { report = victim.sim.tick(); });
    const bool threw = calls.exchange(-1) < 0;

    if (test::contains(error, "was undone")) {
        note("undone tick");
        return require(victim.sim.save() == before, "a tick that was undone has left a trace");
    }
    // An invariant may be asked twice, and it throws only the first time.
    if (!threw || report.failures.empty()) {
        check_tick(report, victim.sim.world());
    }
    note(threw ? "isolated throw" : "no throw");
    require(takt::Archive::from_bytes(victim.sim.save()).world().hash() == victim.sim.hash(),
            "a throw has left the hash stale");
}

void Trial::run_out_of_memory() {
    const Runner before = main_.fork();
    feed(main_);
    const std::string saved = main_.sim.save();
    const std::array<std::function<void()>, 4> works{
        [&] { static_cast<void>(main_.sim.tick()), static_cast<void>(main_.sim.hash()); },
        [&] { static_cast<void>(main_.sim.fork().save()); },
        [&] { main_.sim.load(takt::Archive::from_bytes(saved)); },
        [&] { main_.sim.fork().tick(); },
    };
    const std::size_t work = rng_.uniform(0U, works.size() - 1);
    if (work == 0) {
        queue_reloads(main_);
    }
    test::Heap& heap = test::heap();
    heap.failing = heap.allocations + rng_.uniform(0U, 1U << rng_.uniform(3U, 11U));
    bool failed = false;
    try {
        works.at(work)();
    } catch (const std::bad_alloc&) {
        failed = true;
    } catch (...) {
        heap.failing = SIZE_MAX;
        throw;
    }
    heap.failing = SIZE_MAX;
    note(failed ? "out of memory in " + std::to_string(work) : "enough memory");
    if (work != 0) {
        return require(main_.sim.save() == saved,
                       "running out of memory has changed a simulation that was not ticking");
    }
    if (!failed) {
        check_world(main_.sim.world());
    }
    // Reloads that it had not come to are still queued, and one that it had begun must be too.
    main_.sim.restore(before.sim.world());
    main_.fed = false;
    tick(main_);
}

}  // namespace faults
