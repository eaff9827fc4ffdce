// Any number of servers share the tables. None of them owns a match: each commit names the version
// that it follows, and is dropped if the match has moved on.

#include "server/memory.hpp"
#include "server/store/backend.hpp"
#include "server/store/connection_pool.hpp"
#include "server/store/postgres_schema.hpp"
#include "server/tokens.hpp"

#include <boost/algorithm/string/split.hpp>

#include <atomic>

namespace takt::frontend {
namespace {

class PostgresBackend final : public Backend {
public:
    explicit PostgresBackend(const std::string& url) : url_{url}, writer_{url} {
        prepare_tables(writer_);
    }
    ~PostgresBackend() override { stop_watching(); }

    [[nodiscard]] bool is_shared() const override { return true; }

    void read(const std::function<void(Database&)>& use) override {
        readers_.lend([&](Database& reader) {
            require_present();
            use(reader);
        });
    }

    void transaction(const std::function<void(Database&)>& write) override {
        require_present();
        try {
            writer_.transaction([&] { write(writer_); });
        } catch (const DatabaseAway&) {
            ++name_;  // The commit may still land, and this server must then hear of it too.
            throw;
        }
    }

    // Skipping locked rows means that no server ever waits for another here, so none can deadlock.
    void claim(std::vector<const Commit*>& commits) override {
        std::vector<std::string> numbers;
        numbers.reserve(commits.size());
        for (const Commit* commit : commits) {
            numbers.push_back(std::to_string(commit->match->number));
        }
        std::map<std::int64_t, std::int64_t> versions;
        writer_.query(
            "SELECT match, version FROM standings WHERE match = ANY (?1::text::bigint[]) FOR "
            "UPDATE SKIP LOCKED",
            [&](const Database::Row& row) { versions.emplace(row.number(0), row.number(1)); },
            '{' + join(numbers, ",") + '}');
        std::erase_if(commits, [&](const Commit* commit) {
            const auto found = versions.find(commit->match->number);
            return commit->kind != Commit::Kind::creates &&
                   (found == versions.end() || found->second != commit->follows);
        });
        announce(commits);
    }

    void lock_common_rows() override { writer_.run("SELECT pg_advisory_xact_lock(1413565268, 2)"); }

    std::int64_t new_match_number() override {
        std::int64_t number = 0;
        read([&](Database& database) {
            number = database.number("SELECT nextval('match_numbers')");
        });
        return number;
    }

    // Two servers that extend one log choose the same number, so the table's key admits only one.
    std::int64_t entry_number_after(std::int64_t previous) override { return previous + 1; }

    [[nodiscard]] std::string entries_between() const override {
        return "match = ?1 AND number > ?2 AND number <= ?3";
    }

    std::string trouble() override {
        return is_away_ ? "the server cannot reach its database" : "";
    }

    void watch(Watcher watcher) override {
        listener_ = std::thread{[this, watcher = std::move(watcher)] { keep_listening(watcher); }};
    }

    void stop_watching() override {
        stopping_ = true;
        listener_.joinable() ? listener_.join() : void();
    }

private:
    static constexpr std::chrono::milliseconds listening_step{200};

    /// While the listener finds the database away, requests fail at once and do not each wait.
    void require_present() const {
        if (is_away_) {
            throw DatabaseAway{"PostgreSQL cannot be reached"};
        }
    }

    /// A payload is the sender's name and the ids of matches, and must be under 8,000 bytes.
    void announce(const std::vector<const Commit*>& commits) {
        const std::string name = std::to_string(name_);
        std::string payload = name;
        for (const Commit* const& commit : commits) {
            payload.append(" ").append(commit->match->id);
            if (payload.size() > 7000 || &commit == &commits.back()) {
                writer_.run("SELECT pg_notify('takt', ?1)", std::exchange(payload, name));
            }
        }
    }

    void keep_listening(const Watcher& watcher) {
        while (!stopping_) {
            bool has_listened = false;
            try {
                PostgresDatabase connection{url_};
                connection.never_reconnect();
                connection.run_script("LISTEN takt");
                has_listened = true;
                if (is_away_.exchange(false)) {
                    watcher.warn("the database is back");
                }
                watcher.on_missed_changes();
                listen_on(connection, watcher);
            } catch (const std::exception&) {
                if (!has_listened && !is_away_.exchange(true)) {
                    retry_until_allocated([&] {
                        watcher.warn("the database is away, so requests get status 503: " +
                                     failure_text());
                    });
                }
                std::this_thread::sleep_for(has_listened ? listening_step / 20 : listening_step);
            }
        }
    }

    void listen_on(PostgresDatabase& connection, const Watcher& watcher) const {
        using Clock = std::chrono::steady_clock;
        std::vector<std::string> words;
        for (Clock::time_point checked = Clock::now(); !stopping_;) {
            for (const std::string& payload : connection.notifications(listening_step)) {
                boost::split(words, payload, [](char letter) { return letter == ' '; });
                if (words.front() != std::to_string(name_)) {
                    std::for_each(words.begin() + 1, words.end(), watcher.on_change);
                }
            }
            // A link that has been cut is silent, like one on which nothing happens.
            if (Clock::now() - checked >= std::chrono::seconds{1}) {
                connection.run_script("SELECT");
                checked = Clock::now();
            }
        }
    }

    const std::string url_;
    std::atomic<std::uint64_t> name_ = random_seed().low;
    PostgresDatabase writer_;
    ConnectionPool readers_{8, [this] { return std::make_unique<PostgresDatabase>(url_); }};
    std::atomic<bool> is_away_ = false;
    std::atomic<bool> stopping_ = false;
    std::thread listener_;
};

}  // namespace

std::unique_ptr<Backend> open_postgres(const std::string& url) {
    return std::make_unique<PostgresBackend>(url);
}

}  // namespace takt::frontend
