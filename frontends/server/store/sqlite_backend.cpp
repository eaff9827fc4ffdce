#include "server/store/backend.hpp"
#include "server/store/connection_pool.hpp"
#include "server/store/data_folder.hpp"
#include "server/store/sqlite_schema.hpp"
#include "server/store/write_ahead_log.hpp"

namespace takt::frontend {
namespace {

/// Checks the database's log and format, turns on WAL mode, and creates or upgrades the tables.
SqliteDatabase& ready_to_write(SqliteDatabase& writer) {
    require_own_log(writer.path());
    if (!is_empty(writer)) {
        require_known_format(writer);
    }
    // With FULL, a commit waits until the log is on disk, so it also survives a power cut.
    writer.run_script("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL");
    upgrade_tables(writer);
    // Most pages are written once and never read, so the cache is small. A large batch exceeds it.
    writer.run_script("PRAGMA cache_size = -1500; PRAGMA cache_spill = OFF");
    return writer;
}

/// The folder's lock keeps other servers out, so there is nobody to wait for or to tell.
class SqliteBackend final : public Backend {
public:
    explicit SqliteBackend(const std::string& folder)
        : folder_{folder},
          writer_{folder_.database(), SqliteDatabase::Open::existing},
          log_{ready_to_write(writer_)},
          last_match_{writer_.number("SELECT max(number) FROM matches")},
          last_entry_{writer_.number("SELECT max(number) FROM entries")} {}

    [[nodiscard]] bool is_shared() const override { return false; }
    void read(const std::function<void(Database&)>& use) override { readers_.lend(use); }

    void transaction(const std::function<void(Database&)>& write) override {
        log_.commit([&] { write(writer_); });
    }

    void claim(std::vector<const Commit*>& /*commits*/) override {}
    void lock_common_rows() override {}
    void watch(Watcher /*watcher*/) override {}
    void stop_watching() override {}

    std::int64_t new_match_number() override { return ++last_match_; }
    std::int64_t entry_number_after(std::int64_t /*previous*/) override { return ++last_entry_; }

    [[nodiscard]] std::string entries_between() const override {
        return "+entries.match = ?1 AND number > ?2 AND number IN (WITH RECURSIVE chain (link) AS "
               "(SELECT ?3 UNION ALL SELECT previous FROM chain JOIN entries ON number = link "
               "WHERE previous BETWEEN ?2 + 1 AND link - 1) SELECT link FROM chain)";
    }

    std::string trouble() override {
        return log_.is_file_replaced() ? "the database's file has been replaced while in use" : "";
    }

private:
    DataFolder folder_;
    SqliteDatabase writer_;
    WriteAheadLog log_;
    std::atomic<std::int64_t> last_match_;
    std::atomic<std::int64_t> last_entry_;
    ConnectionPool readers_{
        64, [this] {
            auto reader = std::make_unique<SqliteDatabase>(folder_.database(),
                                                           SqliteDatabase::Open::existing);
            reader->run_script("PRAGMA temp_store = MEMORY");  // A full disk must not stop reads.
            return reader;
        }};
};

}  // namespace

std::unique_ptr<Backend> open_sqlite(const std::string& folder) {
    return std::make_unique<SqliteBackend>(folder);
}

}  // namespace takt::frontend
