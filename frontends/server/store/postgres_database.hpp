#pragma once

#include "server/store/database.hpp"

#include <chrono>
#include <map>
#include <memory>
#include <vector>

struct pg_conn;

namespace takt::frontend {

/// A connection to PostgreSQL, which it opens when it is first needed, and again after a failure.
///
/// Statements are held back and sent together, as one message. The database starts on a message
/// only once all of it has arrived, and between messages it ends a transaction that stands idle for
/// three seconds. So a server that is paused or cut off, at any point, holds no lock for longer.
class PostgresDatabase final : public Database {
public:
    /// Throws `Error` if `url` is malformed. No message shows the URL, which may hold a password.
    explicit PostgresDatabase(std::string url);

    void execute(const char* sql, std::span<const Parameter> values, const Visit& visit) override;

    /// Runs statements that have no values, after those that are held back.
    void run_script(std::string_view sql);

    /// Runs `write` in a transaction, which is rolled back if anything throws.
    void transaction(const std::function<void()>& write);

    /// Waits at most `most` for notifications, and returns their payloads. After a failure, the
    /// connection no longer listens.
    std::vector<std::string> notifications(std::chrono::milliseconds most);

    /// By default a failed connection is replaced unnoticed, wherever that is safe.
    void never_reconnect() { may_reconnect_ = false; }

private:
    using Statements = std::map<const char*, std::string>;

    void connect();
    void close();
    void append(const Parameter& value);
    void send_held_back(const Visit& visit, bool is_repeatable);
    void exchange(const std::string& sql, const Visit& visit);
    void wait(bool to_write);
    [[noreturn]] void fail_as_away();

    std::string url_;
    std::unique_ptr<pg_conn, void (*)(pg_conn*)> connection_;
    Statements names_;
    Statements unprepared_;  ///< Those of `names_` that this connection has yet to prepare.
    std::string held_back_;
    bool may_reconnect_ = true;
};

}  // namespace takt::frontend
