#pragma once

#include "server/data_folder.hpp"
#include "server/records.hpp"
#include "server/write_ahead_log.hpp"

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <span>
#include <thread>

namespace takt::frontend {

/// The matches on disk. Any thread may read. One thread writes, using group commit: all commits
/// queued during one transaction go into the next, so matches share one wait for the disk.
class MatchStore {
public:
    /// A callback that receives the exception, or null once the commit is durable. It runs on the
    /// writer thread, so it must be brief, and must not throw.
    using Done = std::function<void(const std::exception_ptr& failure)>;

    struct Unfinished {
        std::string id;
        std::string model;
        std::int64_t rules;
        std::optional<std::int64_t> due;
    };

    explicit MatchStore(const std::string& folder);
    MatchStore(const MatchStore&) = delete;
    MatchStore& operator=(const MatchStore&) = delete;
    ~MatchStore() { stop(); }

    /// Writes the queued commits, and then stops the writer thread.
    void stop();

    std::int64_t new_number() { return ++last_number_; }
    std::int64_t new_entry_number() { return ++last_entry_; }
    void commit(Commit commit, Done done);

    /// Returns null if no match has this id.
    std::shared_ptr<const MatchRecord> find(const std::string& id);
    std::vector<Unfinished> unfinished();
    std::pair<MatchStatus, std::string> status_and_world(std::int64_t match);
    std::string about(std::int64_t rules);
    std::string replay(std::int64_t match, std::int64_t part);
    LogEntry entry(std::int64_t number);

    /// Visits a match's log entries, oldest first.
    void visit_entries(std::int64_t match, const std::function<void(const LogEntry&)>& visit);

    bool is_file_replaced() { return log_.is_file_replaced(); }

    /// A random number that identifies this run of the server.
    const std::int64_t run;

    std::atomic<std::uint64_t> transactions = 0;
    std::atomic<std::uint64_t> failures = 0;
    /// When the last write failed. Reset to zero by the next successful write.
    std::atomic<std::chrono::steady_clock::time_point> failed_at{};

private:
    struct Queued {
        Commit commit;
        Done done;
    };

    /// Runs `read(database)` on a pooled connection that no other thread is using.
    template <class Read>
    auto reading(const Read& read);

    void run_writer();
    std::exception_ptr try_writing(std::span<const Queued> batch);
    void write(const Commit& commit);

    DataFolder folder_;
    Database writer_;
    WriteAheadLog log_;
    std::atomic<std::int64_t> last_number_ = 0;
    std::atomic<std::int64_t> last_entry_ = 0;

    std::mutex readers_mutex_;
    std::vector<std::unique_ptr<Database>> readers_;

    std::mutex mutex_;
    std::condition_variable wake_;
    std::vector<Queued> queue_;
    bool stopping_ = false;
    std::thread thread_;
};

}  // namespace takt::frontend
