#pragma once

#include "tick/reporter.hpp"
#include "tick/set_order.hpp"
#include "tick/system_work.hpp"

#include <takt/simulation.hpp>

namespace takt::detail {

/// The propose phase: systems and agents run on the snapshot, in parallel. Each task writes only
/// its own chunks and shadow pages, and results are read in plan order, so timing cannot affect
/// them.
///
/// A system runs in phases: its body, then each post step. All chunks of one phase finish before
/// the next phase begins.
class Proposer {
public:
    Proposer(Transaction& transaction, const StageContext& stage_context, const Options& options,
             Reporter& reporter)
        : transaction_{transaction},
          stage_context_{stage_context},
          options_{options},
          reporter_{reporter} {}

    /// Runs the systems of the current stage, and adds their sets to `order`. If `keeps_old_rows`
    /// is true, nothing is rewritten in place.
    void run(StageWork& work, bool keeps_old_rows, SetOrder& order);

private:
    /// Chunks of one system that one thread runs in order.
    struct Job {
        const SystemPlan* system;
        SystemWork* work;
        std::size_t first_chunk;
        std::size_t end_chunk;
    };

    // proposer.cpp
    void start(const SystemPlan& system, SystemWork& work, bool at_once);
    void enqueue(const SystemPlan& system, SystemWork& work);
    void run_jobs();
    [[nodiscard]] std::uint32_t page_after(const Job& job) const;
    void run_job(const Job& job);
    void run_chunk(const SystemPlan& system, SystemWork& work, std::size_t number,
                   std::uint32_t following);
    void run_timed(std::size_t job, unsigned thread);
    void end_phase(const SystemPlan& system, SystemWork& work);
    void withdraw(const SystemPlan& system, SystemWork& work, Code verdict);
    void drop_shadows(const SystemPlan& system);
    void explain_absence(const Rule& system, const SystemWork& work);
    void report(SetOrder& order);

    // admit.cpp
    [[nodiscard]] Code admit(const SystemPlan& system, SystemWork& work);
    [[nodiscard]] bool is_disabled(const Rule& system) const;
    bool call_with_resources(const Rule& part, void* result) const;

    // open_query.cpp
    [[nodiscard]] Code open_query(const SystemPlan& system, SystemWork& work);
    [[nodiscard]] std::uint32_t bind_columns(const SystemPlan& system, SystemWork& work);
    void open_shadows(const SystemPlan& system, SystemWork& work, std::uint32_t pages);
    void cut_candidates(const SystemPlan& system, SystemWork& work);

    // chunked.cpp
    [[nodiscard]] Code open_tasks(const SystemPlan& system, SystemWork& work);
    void* copy_resource(const ColumnPlan& slice);
    [[nodiscard]] const Page* resource_page(const ColumnPlan& slice) const;
    void run_task(const Rule& system, SystemWork& work, std::size_t task, Chunk& chunk) const;
    void guard_slices(const SystemPlan& system, SystemWork& work);

    // post_steps.cpp
    static void open_post_step(const Rule& system, SystemWork& work);
    void run_post_step(const Rule& system, SystemWork& work, std::size_t number,
                       Chunk& chunk) const;

    Transaction& transaction_;
    const StageContext& stage_context_;
    const Options& options_;
    Reporter& reporter_;

    StageWork* stage_ = nullptr;
    bool keeps_old_rows_ = false;
    bool any_failed_ = false;
    bool backwards_ = false;
    bool worth_threads_ = false;  ///< The queued jobs are worth waking threads for.
    bool in_parallel_ = false;    ///< The queued jobs are running on several threads.
    std::vector<Job> jobs_;
    std::vector<Timing> timings_;  ///< Parallel to `jobs_`.
    std::vector<Shared<Page>> spare_pages_;
};

}  // namespace takt::detail
