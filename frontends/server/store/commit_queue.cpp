#include "server/store/commit_queue.hpp"

#include <utility>

namespace takt::frontend {

CommitQueue::CommitQueue(Backend& backend, MatchClock& clock)
    : backend_{backend},
      clock_{clock},
      remove_entries_sql_{"DELETE FROM entries WHERE " + backend.entries_between()},
      thread_{[this] { run(); }} {}

void CommitQueue::stop() {
    {
        const std::lock_guard lock{mutex_};
        stopping_ = true;
    }
    wake_.notify_one();
    if (thread_.joinable()) {
        thread_.join();
    }
}

void CommitQueue::place(Commit& commit, std::int64_t version, std::int64_t last) {
    for (LogEntry& entry : commit.entries) {
        entry.previous = last;
        entry.number = last = backend_.entry_number_after(last);
    }
    commit.follows = version;
    commit.last = last;
}

void CommitQueue::add(const Commit& commit, Done done) {
    {
        const std::lock_guard lock{mutex_};
        queue_.push_back({&commit, std::move(done)});
    }
    wake_.notify_one();
}

void CommitQueue::run() {
    using Clock = std::chrono::steady_clock;
    for (Clock::time_point next_beat = Clock::now();;) {
        std::unique_lock lock{mutex_};
        const auto has_work = [&] { return stopping_ || !queue_.empty(); };
        clock_.pauses() ? void(wake_.wait_until(lock, next_beat, has_work))
                        : wake_.wait(lock, has_work);
        const std::vector<Queued> batch = std::exchange(queue_, {});
        const bool is_last = stopping_ && batch.empty();
        lock.unlock();
        if (clock_.pauses() && (is_last || Clock::now() >= next_beat)) {
            try {
                clock_.beat();
            } catch (const std::exception&) {
                ++failures;  // No move could be stored either, so the clocks rightly stand still.
            }
            next_beat = Clock::now() + MatchClock::between_beats;
        }
        if (is_last) {
            return;
        }
        batch.empty() ? void() : write_batch(batch);
    }
}

void CommitQueue::write_batch(std::span<const Queued> batch) {
    std::vector<const Commit*> claimed;
    std::exception_ptr failure;
    bool may_be_stored = false;
    try {
        backend_.transaction([&](Database& database) {
            claimed.clear();
            for (const Queued& each : batch) {
                claimed.push_back(each.commit);
            }
            backend_.claim(claimed);
            for (const Commit* commit : claimed) {
                write(database, *commit);
            }
        });
        ++transactions;
        failed_at = std::chrono::steady_clock::time_point{};
    } catch (const DatabaseAway&) {
        failure = std::current_exception();
        may_be_stored = true;
    } catch (...) {
        failure = std::current_exception();
        failed_at = std::chrono::steady_clock::now();
    }
    failures += failure ? 1U : 0U;
    auto next_claimed = claimed.begin();
    for (const Queued& each : batch) {
        if (failure) {
            // Each commit is retried alone, so that one match cannot fail another.
            batch.size() == 1 || may_be_stored ? each.done(failure) : write_batch({&each, 1});
        } else if (next_claimed != claimed.end() && *next_claimed == each.commit) {
            ++next_claimed;
            each.done({});
        } else {
            ++conflicts;
            each.done(conflict_);
        }
    }
}

}  // namespace takt::frontend
