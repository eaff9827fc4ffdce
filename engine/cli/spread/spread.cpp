// The leader keeps each thread of each rank supplied with one job. A message starts with a job's
// number, and one back to the leader goes on with its result. An empty one retires a thread.

#include "cli/spread/spread.hpp"

#include "schedule/task_pool.hpp"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <ostream>
#include <thread>

namespace takt::detail {
namespace {

/// MPI cannot be waited for together with a thread, and its own waiting spins on a core.
constexpr std::chrono::microseconds between_polls{500};

std::string numbered(std::uint64_t number, const std::string& rest = {}) {
    return std::string{reinterpret_cast<const char*>(&number), sizeof number} + rest;
}

std::uint64_t number_in(const std::string& message) {
    return load<std::uint64_t>(message.data());
}

/// Threads of their own, and not the pool's, so that the one that started them is free to listen.
class Workers {
public:
    Workers(unsigned threads, const Jobs& jobs) : most_{threads}, jobs_{jobs} {}
    Workers(const Workers&) = delete;
    Workers& operator=(const Workers&) = delete;

    ~Workers() {
        {
            const std::lock_guard lock{mutex_};
            closed_ = true;
        }
        has_jobs_.notify_all();
        std::ranges::for_each(threads_, &std::thread::join);
    }

    void start(std::uint64_t number) {
        if (threads_.size() != most_) {
            threads_.emplace_back([this] { serve(); });
        }
        const std::lock_guard lock{mutex_};
        waiting_.push_back(number);
        has_jobs_.notify_one();
    }

    /// The messages for the jobs that have ended, after waiting a while for the first.
    std::vector<std::string> results(std::chrono::microseconds patience) {
        std::unique_lock lock{mutex_};
        has_results_.wait_for(lock, patience, [&] { return !results_.empty(); });
        return std::exchange(results_, {});
    }

private:
    void serve() {
        std::unique_lock lock{mutex_};
        for (;;) {
            has_jobs_.wait(lock, [&] { return closed_ || !waiting_.empty(); });
            if (closed_) {
                return;
            }
            const std::uint64_t number = waiting_.front();
            waiting_.pop_front();
            lock.unlock();
            std::string result = numbered(number, jobs_.work(number));
            lock.lock();
            results_.push_back(std::move(result));
            has_results_.notify_one();
        }
    }

    unsigned most_;
    const Jobs& jobs_;
    std::mutex mutex_;
    std::condition_variable has_jobs_;
    std::condition_variable has_results_;
    std::deque<std::uint64_t> waiting_;
    std::vector<std::string> results_;
    bool closed_ = false;
    std::vector<std::thread> threads_;
};

class Leader {
public:
    Leader(const Ranks& ranks, Workers& workers, const Jobs& jobs)
        : ranks_{ranks}, workers_{workers}, jobs_{jobs} {}

    void run(const std::vector<std::size_t>& threads_by_rank) {
        for (std::size_t slot = 0; slot != std::ranges::max(threads_by_rank); ++slot) {
            for (std::size_t rank = 0; rank != threads_by_rank.size(); ++rank) {
                if (slot < threads_by_rank[rank]) {
                    supply(rank);
                }
            }
        }
        while (running_ != 0) {
            for (const std::string& result :
                 workers_.results(ranks_.size() == 1 ? std::chrono::hours{1} : between_polls)) {
                take(0, result);
            }
            while (const std::optional<Ranks::Message> message = ranks_.poll()) {
                take(message->from, message->bytes);
            }
        }
        if (error_) {
            std::rethrow_exception(error_);
        }
    }

private:
    void supply(std::size_t rank) {
        const bool has_more = !error_ && next_ != jobs_.numbers.size();
        if (rank != 0) {
            ranks_.send(rank, has_more ? numbered(jobs_.numbers[next_]) : "");
        } else if (has_more) {
            workers_.start(jobs_.numbers[next_]);
        }
        next_ += has_more ? 1 : 0;
        running_ += has_more ? 1 : 0;
    }

    void take(std::size_t rank, const std::string& message) {
        --running_;
        supply(rank);
        try {
            if (!error_) {
                jobs_.done(number_in(message), message.substr(sizeof(std::uint64_t)));
            }
        } catch (...) {
            error_ = std::current_exception();
        }
    }

    const Ranks& ranks_;
    Workers& workers_;
    const Jobs& jobs_;
    std::size_t next_ = 0;
    std::size_t running_ = 0;
    std::exception_ptr error_;
};

void follow(const Ranks& ranks, Workers& workers, unsigned threads) {
    while (threads != 0) {
        for (const std::string& result : workers.results(between_polls)) {
            ranks.send(0, result);
        }
        while (const std::optional<Ranks::Message> message = ranks.poll()) {
            message->bytes.empty() ? void(--threads) : workers.start(number_in(message->bytes));
        }
    }
}

}  // namespace

void spread(const Ranks& ranks, unsigned threads, const Jobs& jobs) {
    const unsigned share =
        std::max(std::thread::hardware_concurrency() / ranks.on_this_machine(), 1U);
    threads = usable_threads(threads == 0 ? share : threads);
    std::vector<std::size_t> threads_by_rank;
    for (const std::string& count : ranks.gather(numbered(threads))) {
        threads_by_rank.push_back(number_in(count));
    }
    Workers workers{threads, jobs};
    if (ranks.leads()) {
        Leader{ranks, workers, jobs}.run(threads_by_rank);
    } else {
        follow(ranks, workers, threads);
    }
}

void agree(const Ranks& ranks, const std::function<std::string()>& prepare) {
    if (ranks.size() == 1) {
        prepare();
        return;
    }
    std::string own;
    std::string problem;
    try {
        own = prepare();
    } catch (const std::exception& error) {
        problem = error.what();
    }
    const std::vector<std::string> problems = ranks.gather(problem);
    const std::vector<std::string> texts = ranks.gather(own);
    for (std::size_t rank = 0; rank != ranks.size(); ++rank) {
        const std::string who = rank == 0 ? "" : "rank " + std::to_string(rank) + ": ";
        if (!problems[rank].empty()) {
            throw Error{who + problems[rank]};
        }
        if (texts[rank] != texts[0]) {
            throw Error{who + "its program, arguments or files are not those of rank 0"};
        }
    }
}

int lead_or_follow(const Ranks& ranks, const Console& console,
                   const std::function<int(const Console&)>& command) {
    std::ostream nowhere{nullptr};
    try {
        const int status = command(ranks.leads() ? console : Console{nowhere, nowhere});
        return ranks.leads() ? status : 0;
    } catch (const Error&) {  // Every rank has it, or has been retired.
        if (ranks.leads()) {
            throw;
        }
        return 0;
    } catch (const std::exception& error) {
        if (ranks.size() != 1) {
            console.err << "takt: " << error.what() << std::endl;
            ranks.end_all(1);
        }
        throw;
    }
}

}  // namespace takt::detail
