// Random games of connect4 through a Match, beside the loop that one would write without Takt: a
// board of cells, and a list of the open columns for each move. All make the same draws.

#include "workload.hpp"

#include "connect4/connect4.hpp"
#include "models.hpp"

#include <takt/match.hpp>

namespace bench {
namespace {

using takt::models::Board;
using takt::models::Drop;

constexpr std::size_t matches_a_step = 100;

std::vector<Drop> columns_with_room(const Board& board) {
    std::vector<Drop> drops;
    for (std::size_t column = 0; column != 7; ++column) {
        if (board.rows.back()[column] == 0) {
            drops.push_back({static_cast<std::int64_t>(column) + 1});
        }
    }
    return drops;
}

class Matches : public Contender {
public:
    void step() override {
        for (std::size_t match = 0; match != matches_a_step; ++match) {
            moves_ = fold(moves_, play(rng_));
        }
    }

    [[nodiscard]] std::uint64_t checksum() const override { return moves_; }

private:
    /// Gives the number of moves.
    virtual std::uint64_t play(takt::Rng& rng) = 0;

    takt::Rng rng_{takt::Seed{1}};
    std::uint64_t moves_ = 0;
};

class PlayedOut final : public Matches {
public:
    explicit PlayedOut(std::size_t /*unused*/) {}

private:
    std::uint64_t play(takt::Rng& rng) override { return start_.fork().play_out(rng); }

    takt::Match start_{takt::models::connect4().start()};
};

/// Asks for the legal actions, and acts. With `Tried`, each candidate is tried against the rules.
template <bool Tried>
class MoveByMove final : public Matches {
public:
    explicit MoveByMove(std::size_t /*unused*/) {}

private:
    static takt::Match begin() {
        takt::Model model = takt::models::connect4();
        if constexpr (Tried) {
            model.schedule().game().candidates<Drop>([](const takt::Reader& world, takt::Entity) {
                return columns_with_room(world.resource<Board>());
            });
        }
        return takt::Match{model.start()};
    }

    std::uint64_t play(takt::Rng& rng) override {
        takt::Match match = start_.fork();
        while (!match.is_over()) {
            const takt::Entity player = match.to_act().front();
            const std::vector<takt::Value> legal = match.legal_actions(player);
            match.act(player, legal[rng.uniform(0U, legal.size() - 1)]);
        }
        return match.world().tick();
    }

    takt::Match start_ = begin();
};

class PlainMatches final : public Matches {
public:
    explicit PlainMatches(std::size_t /*unused*/) {}

private:
    static bool wins(const Board& board, std::size_t row, std::size_t column) {
        const auto run = [&](int up, int across) {
            int length = 0;
            std::size_t y = row;
            std::size_t x = column;
            while ((y += static_cast<std::size_t>(up)) < 6 &&
                   (x += static_cast<std::size_t>(across)) < 7 &&
                   board.rows[y][x] == board.rows[row][column]) {
                ++length;
            }
            return length;
        };
        return run(0, 1) + run(0, -1) >= 3 || run(-1, 0) >= 3 || run(1, 1) + run(-1, -1) >= 3 ||
               run(1, -1) + run(-1, 1) >= 3;
    }

    std::uint64_t play(takt::Rng& rng) override {
        Board board;
        for (std::uint64_t move = 1;; ++move) {
            const std::vector<Drop> legal = columns_with_room(board);
            const auto column =
                static_cast<std::size_t>(legal[rng.uniform(0U, legal.size() - 1)].column - 1);
            std::size_t row = 0;
            while (board.rows[row][column] != 0) {
                ++row;
            }
            board.rows[row][column] = move % 2 == 1 ? 1 : 2;
            if (wins(board, row, column) || move == 42) {
                return move;
            }
        }
    }
};

template <class Ours>
Workload played(std::string name, std::vector<double> targets) {
    return {std::move(name),
            matches_a_step,
            false,
            {entry<Ours>("Takt", 0), entry<PlainMatches>("a plain loop", 0)},
            std::move(targets)};
}

}  // namespace

std::vector<Workload> matches() {
    return {played<PlayedOut>("a connect4 match, by play_out", {4}),
            played<MoveByMove<false>>("a connect4 match, by legal_actions and act", {16}),
            played<MoveByMove<true>>("a connect4 match, with each candidate tried", {16})};
}

}  // namespace bench
