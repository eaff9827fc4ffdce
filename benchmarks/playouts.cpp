// Random games of connect4, each from a fork, beside a bitboard that makes the same draws.

#include "workload.hpp"

#include "connect4/connect4.hpp"
#include "models.hpp"

#include <takt/turns.hpp>

namespace bench {
namespace {

constexpr std::size_t games = 100;

/// Draws columns until one has room.
class ColumnDraws {
public:
    explicit ColumnDraws(takt::Rng& rng) : rng_{rng} {}

    /// Gives the column, and the row in it.
    std::pair<unsigned, unsigned> next() {
        for (;;) {
            if (const unsigned column = rng_.uniform(0U, 6U); heights_.at(column) != 6) {
                return {column, heights_.at(column)++};
            }
        }
    }

private:
    takt::Rng& rng_;
    std::array<unsigned, 7> heights_{};
};

class Playouts : public Contender {
public:
    void step() override {
        for (std::size_t game = 0; game != games; ++game) {
            moves_ = fold(moves_, play(ColumnDraws{rng_}));
        }
    }

    [[nodiscard]] std::uint64_t checksum() const override { return moves_; }

private:
    /// Gives the number of moves.
    virtual std::uint64_t play(ColumnDraws columns) = 0;

    takt::Rng rng_{takt::Seed{1}};
    std::uint64_t moves_ = 0;
};

class TaktPlayouts final : public Playouts {
public:
    explicit TaktPlayouts(std::size_t /*unused*/) {}

private:
    std::uint64_t play(ColumnDraws columns) override {
        takt::Simulation sim = start_.fork();
        while (const takt::Entity player = sim.world().resource<takt::turns::Turns>().player) {
            sim.submit(player, takt::models::Drop{columns.next().first + 1});
            sim.tick();
        }
        return sim.world().tick();
    }

    takt::Simulation start_ = takt::models::connect4().start({.threads = 1});
};

bool has_four(std::uint64_t discs) {
    return std::ranges::any_of(std::array{1U, 6U, 7U, 8U}, [&](unsigned way) {
        const std::uint64_t pairs = discs & (discs >> way);
        return (pairs & (pairs >> (2 * way))) != 0;
    });
}

class BitboardPlayouts final : public Playouts {
public:
    explicit BitboardPlayouts(std::size_t /*unused*/) {}

private:
    std::uint64_t play(ColumnDraws columns) override {
        std::array<std::uint64_t, 2> sides{};
        for (std::uint64_t move = 1;; ++move) {
            const auto [column, row] = columns.next();
            if (has_four(sides.at(move % 2) |= std::uint64_t{1} << (7 * column + row)) ||
                move == 42) {
                return move;
            }
        }
    }
};

struct Discs {
    std::uint64_t moved = 0;  ///< Of the side that moved last.
    std::uint64_t other = 0;
};
TAKT_DESCRIBE(Discs, moved, other)

struct Place {
    std::uint32_t bit = 0;
};
TAKT_DESCRIBE(Place, bit)

/// The bitboard as one resource and one action, with no turns, owners or events: what a fork and
/// its ticks cost by themselves.
class BarePlayouts final : public Playouts {
public:
    explicit BarePlayouts(std::size_t /*unused*/) { start_.set_resource(Discs{}); }

private:
    static takt::Schedule rules() {
        takt::Schedule schedule;
        schedule.action("place", [](takt::Staged& staged, const Place& place) {
            const auto discs = staged.resource<Discs>();
            staged.set(takt::resource,
                       Discs{discs.other | std::uint64_t{1} << place.bit, discs.moved});
        });
        return schedule;
    }

    std::uint64_t play(ColumnDraws columns) override {
        takt::Simulation sim = start_.fork();
        while (sim.world().tick() != 42 && !has_four(sim.world().resource<Discs>().moved)) {
            const auto [column, row] = columns.next();
            sim.submit(Place{7 * column + row});
            sim.tick();
        }
        return sim.world().tick();
    }

    takt::Simulation start_{rules(), {.threads = 1}};
};

}  // namespace

std::vector<Workload> playouts() {
    return {{"a connect4 playout",
             games,
             false,
             {entry<TaktPlayouts>("Takt", 0), entry<BitboardPlayouts>("a bitboard", 0)},
             {50}},
            {"a connect4 playout, under one bare rule",
             games,
             false,
             {entry<BarePlayouts>("Takt", 0), entry<BitboardPlayouts>("a bitboard", 0)},
             {}}};
}

}  // namespace bench
