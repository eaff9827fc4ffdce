#pragma once

#include "server/store/database.hpp"

#include <condition_variable>
#include <memory>
#include <mutex>
#include <vector>

namespace takt::frontend {

/// Lends connections, which it opens as they are needed. Thread-safe.
class ConnectionPool {
public:
    using Open = std::function<std::unique_ptr<Database>()>;

    /// While `most` connections are lent, a further borrower waits.
    ConnectionPool(std::size_t most, Open open) : open_{std::move(open)}, places_(most) {}

    void lend(const std::function<void(Database&)>& use) {
        Loan loan{*this};
        loan.database = loan.database ? std::move(loan.database) : open_();
        use(*loan.database);
    }

private:
    struct Loan {
        explicit Loan(ConnectionPool& lender) : pool{lender} {
            std::unique_lock lock{pool.mutex_};
            pool.returned_.wait(lock, [&] { return !pool.places_.empty(); });
            database = std::move(pool.places_.back());
            pool.places_.pop_back();
        }
        Loan(const Loan&) = delete;
        Loan& operator=(const Loan&) = delete;

        ~Loan() {
            const std::lock_guard lock{pool.mutex_};
            pool.places_.push_back(std::move(database));  // The vector has kept its capacity.
            pool.returned_.notify_one();
        }

        ConnectionPool& pool;
        std::unique_ptr<Database> database;
    };

    Open open_;
    std::mutex mutex_;
    std::condition_variable returned_;
    std::vector<std::unique_ptr<Database>> places_;  ///< Null where none has been opened yet.
};

}  // namespace takt::frontend
