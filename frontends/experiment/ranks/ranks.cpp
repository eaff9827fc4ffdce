// The leader keeps each thread of each rank supplied with one job. A message starts with a job's
// number, and one back to the leader goes on with its result. An empty one retires a thread.

#include <takt/ranks.hpp>

#include "experiment/ranks/communicator.hpp"

#include <takt/platform.hpp>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>

#include <algorithm>
#include <condition_variable>
#include <cstring>
#include <mutex>
#include <thread>
#include <utility>

namespace takt {
namespace {

using frontend::Communicator;

/// MPI cannot be waited for together with a thread, and its own waiting spins on a core.
constexpr std::chrono::microseconds between_polls{500};

std::string numbered(std::uint64_t number, const std::string& rest = {}) {
    return std::string{reinterpret_cast<const char*>(&number), sizeof number} + rest;
}

std::uint64_t number_in(const std::string& message) {
    std::uint64_t number = 0;
    std::memcpy(&number, message.data(), sizeof number);
    return number;
}

/// Runs jobs on threads other than the engine's, so that the thread which starts them is free to
/// listen to other ranks.
class JobThreads {
public:
    JobThreads(unsigned threads, const Jobs& jobs) : most_{threads}, jobs_{jobs} {}
    JobThreads(const JobThreads&) = delete;
    JobThreads& operator=(const JobThreads&) = delete;
    ~JobThreads() {
        queue_.stop();
        std::ranges::for_each(threads_, &std::thread::join);
    }

    void start(std::uint64_t number) {
        if (threads_.size() != most_) {
            threads_.emplace_back([this] { queue_.run(); });
        }
        boost::asio::post(queue_, [this, number] {
            std::string result = numbered(number, jobs_.work(number));
            const std::lock_guard lock{mutex_};
            results_.push_back(std::move(result));
            has_results_.notify_one();
        });
    }

    /// Returns the messages for the jobs that have ended, after waiting a while for the first.
    std::vector<std::string> results(std::chrono::microseconds patience) {
        std::unique_lock lock{mutex_};
        has_results_.wait_for(lock, patience, [&] { return !results_.empty(); });
        return std::exchange(results_, {});
    }

private:
    unsigned most_;
    const Jobs& jobs_;
    std::mutex mutex_;
    std::condition_variable has_results_;
    std::vector<std::string> results_;
    boost::asio::io_context queue_;
    boost::asio::executor_work_guard<boost::asio::io_context::executor_type> keep_running_{
        queue_.get_executor()};
    std::vector<std::thread> threads_;
};

class Leader {
public:
    Leader(const Communicator& ranks, JobThreads& workers, const Jobs& jobs)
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
            while (const std::optional<Communicator::Message> message = ranks_.poll()) {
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

    const Communicator& ranks_;
    JobThreads& workers_;
    const Jobs& jobs_;
    std::size_t next_ = 0;
    std::size_t running_ = 0;
    std::exception_ptr error_;
};

void follow(const Communicator& ranks, JobThreads& workers, unsigned threads) {
    while (threads != 0) {
        for (const std::string& result : workers.results(between_polls)) {
            ranks.send(0, result);
        }
        while (const std::optional<Communicator::Message> message = ranks.poll()) {
            message->bytes.empty() ? void(--threads) : workers.start(number_in(message->bytes));
        }
    }
}

}  // namespace

struct Ranks::Link : Communicator {};

Ranks::Ranks() : link_{std::make_shared<Link>()} {}

Ranks Ranks::join() {
    Ranks ranks;
    *ranks.link_ = {Communicator::join()};
    return ranks;
}

std::size_t Ranks::size() const {
    return link_->size();
}

bool Ranks::leads() const {
    return link_->leads();
}

void Ranks::abort(int status) const {
    link_->end_all(status);
}

void Ranks::distribute(const Jobs& jobs, unsigned threads) const {
    const Communicator& ranks = *link_;
    const unsigned share =
        std::max(std::thread::hardware_concurrency() / ranks.on_this_machine(), 1U);
    threads = platform::usable_threads(threads == 0 ? share : threads);
    std::vector<std::size_t> threads_by_rank;
    for (const std::string& count : ranks.gather(numbered(threads))) {
        threads_by_rank.push_back(number_in(count));
    }
    JobThreads workers{threads, jobs};
    if (ranks.leads()) {
        Leader{ranks, workers, jobs}.run(threads_by_rank);
    } else {
        follow(ranks, workers, threads);
    }
}

void Ranks::agree(const std::function<std::string()>& prepare) const {
    const Communicator& ranks = *link_;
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

}  // namespace takt
