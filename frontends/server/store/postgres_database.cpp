// The only file that calls libpq.

#include "server/store/postgres_database.hpp"

#include "server/on_demand.hpp"

#include <takt/platform.hpp>
#include <takt/text.hpp>

#include <libpq-fe.h>
#include <boost/algorithm/hex.hpp>
#include <boost/algorithm/string/replace.hpp>

#include <algorithm>

#define TAKT_PQ(function) TAKT_ON_DEMAND("libpq.so.5", function)

namespace takt::frontend {
namespace {

constexpr std::chrono::seconds longest_silence{5};
constexpr std::size_t most_bytes_held_back = 4 << 20;

// Every statement here has an index to use. Without the planner's settings, a plan that was made
// while a table was small would go on reading all of it.
const char* const session_settings = R"(
SET search_path = takt;
SET idle_in_transaction_session_timeout = '3s';
SET default_transaction_isolation = 'read committed';
SET standard_conforming_strings = on;
SET bytea_output = hex;
SET plan_cache_mode = force_generic_plan;
SET enable_seqscan = off;
SET enable_hashjoin = off;
SET enable_mergejoin = off;
SET enable_bitmapscan = off;
SET jit = off;
SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'
)";

using PostgresResult = std::unique_ptr<PGresult, void (*)(PGresult*)>;

class PostgresRow final : public Database::Row {
public:
    PostgresRow(const PGresult* result, int row) : result_{result}, row_{row} {}

    [[nodiscard]] std::optional<std::int64_t> number_or_null(int column) const override {
        if (TAKT_PQ(PQgetisnull)(result_, row_, column) != 0) {
            return std::nullopt;
        }
        return std::stoll(TAKT_PQ(PQgetvalue)(result_, row_, column));
    }

    [[nodiscard]] std::string text(int column) const override {
        constexpr Oid bytea = 17;
        const std::string_view cell = TAKT_PQ(PQgetvalue)(result_, row_, column);
        if (TAKT_PQ(PQftype)(result_, column) != bytea || cell.empty()) {
            return std::string{cell};
        }
        std::string bytes(cell.size() / 2 - 1, '\0');  // The digits follow "\x".
        boost::algorithm::unhex(cell.begin() + 2, cell.end(), bytes.data());
        return bytes;
    }

private:
    const PGresult* result_;
    int row_;
};

std::string first_line_of(std::string_view message) {
    return "PostgreSQL: " + std::string{message.substr(0, message.find('\n'))};
}

/// Whether an SQLSTATE means that the database has gone, is going, or has become a standby.
bool means_away(const char* state) {
    const std::string_view code = state == nullptr ? "08" : state;
    return code.starts_with("08") || code.starts_with("57") || code.starts_with("25");
}

}  // namespace

PostgresDatabase::PostgresDatabase(std::string url)
    : url_{std::move(url)}, connection_{nullptr, TAKT_PQ(PQfinish)} {
    PQconninfoOption* const options = TAKT_PQ(PQconninfoParse)(url_.c_str(), nullptr);
    const bool is_url = options != nullptr &&
                        (url_.starts_with("postgresql://") || url_.starts_with("postgres://"));
    TAKT_PQ(PQconninfoFree)(options);
    if (!is_url) {
        throw Error{
            "the database must be a URL such as postgresql://USER@HOST:PORT/NAME, with any special "
            "character percent-encoded"};
    }
}

void PostgresDatabase::connect() {
    // The URL overrides the settings before it.
    const std::array keys{"fallback_application_name", "connect_timeout", "dbname",
                          "client_encoding", static_cast<const char*>(nullptr)};
    const std::array values{"takt", "5", url_.c_str(), "UTF8", static_cast<const char*>(nullptr)};
    connection_.reset(TAKT_PQ(PQconnectdbParams)(keys.data(), values.data(), 1));
    if (TAKT_PQ(PQstatus)(connection_.get()) != CONNECTION_OK ||
        TAKT_PQ(PQsetnonblocking)(connection_.get(), 1) != 0) {
        fail_as_away();
    }
    TAKT_PQ(PQsetNoticeProcessor)
    (
        connection_.get(), [](void* /*unused*/, const char* /*notice*/) {}, nullptr);
    exchange(session_settings, {});
    unprepared_ = names_;
}

// Closing the connection also rolls back its transaction.
void PostgresDatabase::close() {
    connection_.reset();
    held_back_.clear();
}

void PostgresDatabase::fail_as_away() {
    throw DatabaseAway{first_line_of(TAKT_PQ(PQerrorMessage)(connection_.get()))};
}

void PostgresDatabase::append(const Parameter& value) {
    if (const auto* number = std::get_if<std::optional<std::int64_t>>(&value)) {
        held_back_ += *number ? '\'' + std::to_string(**number) + '\'' : "NULL";
        return;
    }
    // The session is in UTF-8 with standard strings, so only a quote can end a literal.
    if (const auto* text = std::get_if<std::string_view>(&value)) {
        if (text->find('\0') != std::string_view::npos) {
            throw StoreFailure{"PostgreSQL cannot store a zero byte in text"};
        }
        held_back_.append("'").append(boost::replace_all_copy(std::string{*text}, "'", "''")) +=
            '\'';
        return;
    }
    const std::string_view bytes = std::get<Blob>(value).bytes;
    held_back_ += "'\\x";
    const std::size_t start = held_back_.size();
    held_back_.resize(start + 2 * bytes.size());
    boost::algorithm::hex(bytes.begin(), bytes.end(), &held_back_[start]);
    held_back_ += '\'';
}

void PostgresDatabase::execute(const char* sql, std::span<const Parameter> values,
                               const Visit& visit) try {
    if (!names_.contains(sql)) {
        const std::string name = 's' + std::to_string(names_.size());
        unprepared_.emplace(sql, name);
        names_.emplace(sql, name);
    }
    held_back_.append("EXECUTE ").append(names_.at(sql));
    for (const Parameter& value : values) {
        held_back_ += &value == values.data() ? '(' : ',';
        append(value);
    }
    held_back_ += values.empty() ? ";" : ");";
    if (visit || held_back_.size() > most_bytes_held_back) {
        send_held_back(visit, true);
    }
} catch (...) {
    close();
    throw;
}

void PostgresDatabase::run_script(std::string_view sql) try {
    held_back_ += sql;
    send_held_back({}, false);
} catch (...) {
    close();
    throw;
}

void PostgresDatabase::transaction(const std::function<void()>& write) try {
    held_back_ = "BEGIN;";
    write();
    run_script("COMMIT");
} catch (...) {
    close();
    throw;
}

// A connection that has stood idle may have been closed by a restart of the database. Unless the
// message could have committed something, it is sent again on a new connection.
void PostgresDatabase::send_held_back(const Visit& visit, bool is_repeatable) {
    const auto send = [&] {
        connection_ ? void() : connect();
        std::string preparations;
        for (const auto& [sql, name] : std::exchange(unprepared_, {})) {
            preparations.append("PREPARE ").append(name).append(" AS ").append(sql) += ';';
        }
        std::ranges::replace(preparations, '?', '$');
        held_back_.insert(0, preparations);
        try {
            exchange(held_back_, visit);
        } catch (const DatabaseAway&) {
            held_back_.erase(0, preparations.size());
            throw;
        }
    };
    const bool was_idle =
        connection_ && TAKT_PQ(PQtransactionStatus)(connection_.get()) == PQTRANS_IDLE;
    try {
        send();
    } catch (const DatabaseAway&) {
        if (!may_reconnect_ || !is_repeatable || !was_idle) {
            throw;
        }
        connection_.reset();
        send();
    }
    held_back_.clear();
}

void PostgresDatabase::wait(bool to_write) {
    if (!platform::wait_for_socket(TAKT_PQ(PQsocket)(connection_.get()), to_write,
                                   longest_silence)) {
        throw DatabaseAway{"PostgreSQL has not answered for five seconds"};
    }
    if (TAKT_PQ(PQconsumeInput)(connection_.get()) == 0) {
        fail_as_away();
    }
}

// Only the last statement's rows are visited, and only once every statement has succeeded.
void PostgresDatabase::exchange(const std::string& sql, const Visit& visit) {
    PGconn* const connection = connection_.get();
    if (TAKT_PQ(PQsendQuery)(connection, sql.c_str()) == 0) {
        fail_as_away();
    }
    while (const int unsent = TAKT_PQ(PQflush)(connection)) {
        unsent < 0 ? fail_as_away() : wait(true);
    }
    PostgresResult last{nullptr, TAKT_PQ(PQclear)};
    for (;;) {
        while (TAKT_PQ(PQisBusy)(connection) != 0) {
            wait(false);
        }
        PostgresResult result{TAKT_PQ(PQgetResult)(connection), TAKT_PQ(PQclear)};
        if (!result) {
            break;
        }
        if (TAKT_PQ(PQresultStatus)(result.get()) == PGRES_FATAL_ERROR) {
            const std::string problem = first_line_of(TAKT_PQ(PQresultErrorMessage)(result.get()));
            if (means_away(TAKT_PQ(PQresultErrorField)(result.get(), PG_DIAG_SQLSTATE))) {
                throw DatabaseAway{problem};
            }
            throw StoreFailure{problem};
        }
        last = std::move(result);
    }
    for (int row = 0; visit && row != TAKT_PQ(PQntuples)(last.get()); ++row) {
        visit(PostgresRow{last.get(), row});
    }
}

std::vector<std::string> PostgresDatabase::notifications(std::chrono::milliseconds most) {
    std::vector<std::string> payloads;
    const auto take_all = [&] {
        using Notification = std::unique_ptr<PGnotify, void (*)(void*)>;
        while (const auto next =
                   Notification{TAKT_PQ(PQnotifies)(connection_.get()), TAKT_PQ(PQfreemem)}) {
            payloads.emplace_back(next->extra);
        }
    };
    take_all();
    if (payloads.empty() &&
        platform::wait_for_socket(TAKT_PQ(PQsocket)(connection_.get()), false, most)) {
        TAKT_PQ(PQconsumeInput)(connection_.get()) == 0 ? fail_as_away() : take_all();
    }
    return payloads;
}

}  // namespace takt::frontend
