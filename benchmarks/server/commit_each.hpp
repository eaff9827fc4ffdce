// The baselines. They have no rules to run and no clients: for each action, they only add a row and
// replace a row, as the server does, in a durable transaction of its own.

#pragma once

#include <functional>
#include <string>

namespace bench {

using CommitAction = std::function<void(std::size_t match, std::size_t number)>;

inline bool is_postgres(const std::string& store) {
    return store.starts_with("postgresql://");
}

CommitAction commits_to_sqlite(const std::string& path);

/// Each transaction is one prepared statement, so it takes one round trip.
CommitAction commits_to_postgres(const std::string& url);

}  // namespace bench
