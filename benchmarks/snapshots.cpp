// Forking and hashing a world of a million bodies, of which a hundred change between steps.

#include "bodies.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cstring>

namespace bench {
namespace {

constexpr std::size_t bodies = 1'000'000;

/// Calls `nudge` with 100 random indices, the same ones for every contender.
class Writes {
public:
    template <class Nudge>
    void next(Nudge nudge) {
        for (int i = 0; i != 100; ++i) {
            nudge(rng_.uniform(0, std::uint32_t{bodies - 1}));
        }
    }

private:
    takt::Rng rng_{takt::Seed{2}};
};

class TaktBodies : public Contender {
public:
    explicit TaktBodies(std::size_t count) : sim_{with_bodies({}, count)} {}

    void prepare() override { write(sim_); }

protected:
    void write(takt::Simulation& sim) {
        const auto edit = sim.edit([&](takt::UpdateSet& set) {
            writes_.next([&](std::uint32_t index) {
                set.add(takt::Entity{index, 0}, &Position::x, 1);
            });
        });
        if (!edit.accepted) {
            throw takt::Error{edit.reason};
        }
    }

    takt::Simulation sim_;

private:
    Writes writes_;
};

class ArrayBodies : public Contender {
public:
    explicit ArrayBodies(std::size_t count) : columns_{count} {}

    void prepare() override { write(columns_); }

protected:
    void write(Columns& columns) {
        writes_.next([&](std::uint32_t index) { columns.positions[index].x += 1; });
    }

    Columns columns_;

private:
    Writes writes_;
};

/// With `Diverges`, the fork then takes the hundred writes, and pays for the pages that they touch.
template <bool Diverges>
class TaktFork final : public TaktBodies {
public:
    using TaktBodies::TaktBodies;

    void prepare() override {
        fork_.reset();
        TaktBodies::prepare();
    }

    void step() override {
        fork_ = sim_.fork();
        if constexpr (Diverges) {
            write(*fork_);
        }
    }

    [[nodiscard]] std::uint64_t checksum() const override {
        return fork_ ? checksum_of(fork_->world()) : 0;
    }

private:
    std::optional<takt::Simulation> fork_;
};

/// The copy's memory is already there, so no page fault is timed.
template <bool Diverges>
class ArrayFork final : public ArrayBodies {
public:
    explicit ArrayFork(std::size_t count) : ArrayBodies{count}, copy_{count} {}

    void step() override {
        std::memcpy(copy_.positions.data(), columns_.positions.data(), bodies * sizeof(Position));
        std::memcpy(copy_.velocities.data(), columns_.velocities.data(), bodies * sizeof(Velocity));
        if constexpr (Diverges) {
            write(copy_);
        }
    }

    [[nodiscard]] std::uint64_t checksum() const override { return copy_.checksum(); }

private:
    Columns copy_;
};

/// Takt's hash is not the hash of the arrays, so the two agree on the state, and on each step's
/// hash being a new one.
class HashChanges {
public:
    void see(std::uint64_t hash) { changes_ += std::exchange(last_, hash) != hash ? 1U : 0U; }
    [[nodiscard]] std::uint64_t count() const { return changes_; }

private:
    std::uint64_t last_ = 0;
    std::uint64_t changes_ = 0;
};

class TaktHash final : public TaktBodies {
public:
    explicit TaktHash(std::size_t count) : TaktBodies{count} { step(); }

    void step() override { hashes_.see(sim_.hash()); }
    [[nodiscard]] std::uint64_t checksum() const override {
        return checksum_of(sim_.world()) + hashes_.count();
    }

private:
    HashChanges hashes_;
};

class ArrayHash final : public ArrayBodies {
public:
    explicit ArrayHash(std::size_t count) : ArrayBodies{count} { step(); }

    void step() override {
        hashes_.see(XXH3_64bits(columns_.positions.data(), bodies * sizeof(Position)) +
                    XXH3_64bits(columns_.velocities.data(), bodies * sizeof(Velocity)));
    }
    [[nodiscard]] std::uint64_t checksum() const override {
        return columns_.checksum() + hashes_.count();
    }

private:
    HashChanges hashes_;
};

}  // namespace

std::vector<Workload> snapshots() {
    return {
        {"fork, 1M entities",
         1,
         true,
         {entry<TaktFork<false>>("Takt", bodies),
          entry<ArrayFork<false>>("memcpy of the columns", bodies)},
         {1.0 / 20}},
        {"fork and 100 writes, 1M entities",
         1,
         true,
         {entry<TaktFork<true>>("Takt", bodies),
          entry<ArrayFork<true>>("memcpy of the columns", bodies)},
         {}},
        {"hash after 100 writes, 1M entities",
         1,
         true,
         {entry<TaktHash>("Takt", bodies), entry<ArrayHash>("XXH3 of the columns", bodies)},
         {1.0 / 10}},
    };
}

}  // namespace bench
