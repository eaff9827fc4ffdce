// A table as a queue: each action inserts one row, and removes the one from 5,000 actions before.

#include "workload.hpp"

#include <takt/takt.hpp>

#include <map>

namespace bench {
namespace {

constexpr std::size_t puts_a_tick = 10'000;
constexpr std::size_t rows_kept = 5000;

struct Ranked {
    std::int64_t price = 0;
    std::int64_t arrival = 0;

    [[nodiscard]] auto tied() const { return std::tie(price, arrival); }
    friend bool operator<(const Ranked& a, const Ranked& b) { return a.tied() < b.tied(); }
};
TAKT_DESCRIBE(Ranked, price, arrival)

struct ByRank : takt::Table<ByRank, Ranked, std::int64_t> {};
TAKT_DESCRIBE(ByRank)

struct ByName : takt::Table<ByName, std::string, std::int64_t> {};
TAKT_DESCRIBE(ByName)

struct PutRanked {
    Ranked fresh;
    std::optional<Ranked> stale;
};
TAKT_DESCRIBE(PutRanked, fresh, stale)

struct PutNamed {
    std::string fresh;
    std::optional<std::string> stale;
};
TAKT_DESCRIBE(PutNamed, fresh, stale)

template <class Put>
class Puts : public Contender {
public:
    using Key = decltype(Put::fresh);

    void prepare() override {
        puts_.clear();
        for (std::size_t i = 0; i != puts_a_tick; ++i, ++arrival_) {
            std::optional<Key>& oldest = live_[static_cast<std::size_t>(arrival_) % rows_kept];
            const Key fresh = next_key();
            puts_.push_back({fresh, std::exchange(oldest, fresh)});
        }
    }

protected:
    static std::uint64_t fold_row(std::uint64_t sum, const Key& key) {
        if constexpr (std::is_same_v<Key, Ranked>) {
            return fold(sum, static_cast<std::uint64_t>(key.arrival));
        } else {
            return fold(sum, std::hash<std::string>{}(key));
        }
    }

    [[nodiscard]] const std::vector<Put>& puts() const { return puts_; }

private:
    Key next_key() {
        const std::int64_t price = rng_.uniform(0, 999);
        if constexpr (std::is_same_v<Key, Ranked>) {
            return {price, arrival_};
        } else {
            return std::to_string(price) + '/' + std::to_string(arrival_);
        }
    }

    takt::Rng rng_{takt::Seed{2}};
    std::int64_t arrival_ = 0;
    std::vector<std::optional<Key>> live_{rows_kept};
    std::vector<Put> puts_;
};

template <class Put, class Table>
class TaktPuts final : public Puts<Put> {
public:
    explicit TaktPuts(std::size_t /*unused*/) {}

    void step() override {
        for (const Put& put : this->puts()) {
            sim_.submit(put);
        }
        sim_.tick();
    }

    [[nodiscard]] std::uint64_t checksum() const override {
        std::uint64_t sum = 0;
        for (const auto& row : sim_.world().template table<Table>()) {
            sum = this->fold_row(sum, row.key);
        }
        return sum;
    }

private:
    static takt::Schedule rules() {
        takt::Schedule schedule;
        schedule.action("put", [](takt::Staged& staged, const Put& put) {
            staged.insert(Table::row(put.fresh), 1);
            if (put.stale) {
                staged.remove(Table::row(*put.stale));
            }
        });
        return schedule;
    }

    takt::Simulation sim_{rules(), {.threads = 1}};
};

template <class Put>
class MapPuts final : public Puts<Put> {
public:
    explicit MapPuts(std::size_t /*unused*/) {}

    void step() override {
        for (const Put& put : this->puts()) {
            rows_.emplace(put.fresh, 1);
            if (put.stale) {
                rows_.erase(*put.stale);
            }
        }
    }

    [[nodiscard]] std::uint64_t checksum() const override {
        std::uint64_t sum = 0;
        for (const auto& row : rows_) {
            sum = this->fold_row(sum, row.first);
        }
        return sum;
    }

private:
    std::map<typename Puts<Put>::Key, std::int64_t> rows_;
};

template <class Put, class Table>
Workload queued(std::string name) {
    return {std::move(name),
            puts_a_tick,
            true,
            {entry<TaktPuts<Put, Table>>("Takt", 0), entry<MapPuts<Put>>("std::map", 0)},
            {1.3}};
}

}  // namespace

std::vector<Workload> tables() {
    return {queued<PutRanked, ByRank>("a table's insert and remove, each"),
            queued<PutNamed, ByName>("a table's insert and remove, by strings, each")};
}

}  // namespace bench
