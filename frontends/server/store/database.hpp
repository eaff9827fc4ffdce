#pragma once

#include <takt/error.hpp>

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <variant>

namespace takt::frontend {

/// A failure of the database that may be temporary, such as a lack of descriptors or disk space.
struct StoreFailure : Error {
    using Error::Error;
};

/// The database cannot be reached. A transaction that fails like this may have been committed.
struct DatabaseAway : StoreFailure {
    using StoreFailure::StoreFailure;
};

/// Bytes to bind as a BLOB. A plain string is bound as TEXT, and must be UTF-8 with no zero byte.
struct Blob {
    std::string_view bytes;
};

/// One connection to SQLite or PostgreSQL, for one thread at a time. It throws `Error` for a
/// damaged file, `std::bad_alloc` when out of memory, and `StoreFailure` for every other failure.
///
/// Each `sql` names its values ?1, ?2 and so on. It is prepared once and then known by its address,
/// so it must be a literal or a static string.
class Database {
public:
    using Parameter = std::variant<std::optional<std::int64_t>, std::string_view, Blob>;

    /// One row of a result. A null reads as 0 or as an empty string.
    class Row {
    public:
        virtual ~Row() = default;

        [[nodiscard]] virtual std::optional<std::int64_t> number_or_null(int column) const = 0;
        [[nodiscard]] virtual std::string text(int column) const = 0;
        [[nodiscard]] std::int64_t number(int column) const {
            return number_or_null(column).value_or(0);
        }
    };

    using Visit = std::function<void(const Row&)>;

    Database() = default;
    Database(const Database&) = delete;
    Database& operator=(const Database&) = delete;
    virtual ~Database() = default;

    /// Runs a statement of a transaction. It may be held back until the next query or the commit.
    template <class... Value>
    void run(const char* sql, const Value&... values) {
        execute(sql, parameters(values...), {});
    }

    /// Visits the rows of a query.
    template <class... Value>
    void query(const char* sql, const Visit& visit, const Value&... values) {
        execute(sql, parameters(values...), visit);
    }

    /// Returns the first column of a query's only row, or 0 if there is no row.
    template <class... Value>
    std::int64_t number(const char* sql, const Value&... values) {
        std::int64_t found = 0;
        query(
            sql, [&](const Row& row) { found = row.number(0); }, values...);
        return found;
    }

    /// Like `query`, or like `run` if `visit` is empty.
    virtual void execute(const char* sql, std::span<const Parameter> values,
                         const Visit& visit) = 0;

private:
    template <class... Value>
    static std::array<Parameter, sizeof...(Value)> parameters(const Value&... values) {
        return {Parameter{values}...};
    }
};

}  // namespace takt::frontend
