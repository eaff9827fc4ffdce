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

class BitboardPlayouts final : public Playouts {
public:
    explicit BitboardPlayouts(std::size_t /*unused*/) {}

private:
    std::uint64_t play(ColumnDraws columns) override {
        std::array<std::uint64_t, 2> sides{};
        for (std::uint64_t move = 1; move != 42; ++move) {
            const auto [column, row] = columns.next();
            const std::uint64_t own = sides.at(move % 2) |= std::uint64_t{1} << (7 * column + row);
            for (const unsigned way : {1U, 6U, 7U, 8U}) {
                if (const std::uint64_t pairs = own & (own >> way);
                    (pairs & (pairs >> (2 * way))) != 0) {
                    return move;
                }
            }
        }
        columns.next();
        return 42;
    }
};

}  // namespace

std::vector<Workload> playouts() {
    return {{"a connect4 playout",
             games,
             false,
             {entry<TaktPlayouts>("Takt", 0), entry<BitboardPlayouts>("a bitboard", 0)},
             {50}}};
}

}  // namespace bench
