#include "connect4/connect4.hpp"

#include "models.hpp"

#include <takt/check.hpp>
#include <takt/display.hpp>
#include <takt/turns.hpp>

namespace takt::models {
namespace {

constexpr std::size_t columns = 7;
constexpr std::size_t height = 6;

/// Counts the matching discs that follow the disc at (`row`, `column`) in one direction. Stepping
/// off a low edge wraps the unsigned index, which then fails the bounds check.
int run_from(const Board& board, std::size_t row, std::size_t column, int up, int across) {
    const std::int8_t disc = board.rows[row][column];
    for (int count = 0;; ++count) {
        row += static_cast<std::size_t>(up);
        column += static_cast<std::size_t>(across);
        if (row >= height || column >= columns || board.rows[row][column] != disc) {
            return count;
        }
    }
}

bool makes_four(const Board& board, std::size_t row, std::size_t column) {
    return std::ranges::any_of(
        std::array{std::pair{0, 1}, std::pair{1, 0}, std::pair{1, 1}, std::pair{1, -1}},
        [&](auto way) {
            return run_from(board, row, column, way.first, way.second) +
                       run_from(board, row, column, -way.first, -way.second) >=
                   3;
        });
}

std::int8_t disc_of(const Reader& world, Entity player) {
    return world.resource<turns::Turns>().players.front() == player ? 1 : 2;
}

void drop(Staged& staged, Entity player, const Drop& move) {
    if (!turns::require_turn(staged)) {
        return;
    }
    if (move.column < 1 || move.column > static_cast<std::int64_t>(columns)) {
        return staged.reject("the column must be from 1 to 7");
    }
    auto board = staged.resource<Board>();
    const auto column = static_cast<std::size_t>(move.column - 1);
    std::size_t row = 0;
    while (row != height && board.rows[row][column] != 0) {
        ++row;
    }
    if (row == height) {
        return staged.reject("the column is full");
    }
    board.rows[row][column] = disc_of(staged, player);
    staged.set(resource, board);
    if (makes_four(board, row, column)) {
        staged.apply(turns::End{{player}, "four in a row"});
    } else if (std::ranges::count(board.rows.back(), 0) == 0) {
        staged.apply(turns::End{{}, "the board is full"});
    } else {
        staged.apply(turns::EndTurn{});
    }
}

std::vector<Drop> open_columns(const Reader& world, Entity player) {
    std::vector<Drop> drops;
    if (world.resource<turns::Turns>().player != player) {
        return drops;
    }
    drops.reserve(columns);
    const auto& top = world.resource<Board>().rows.back();
    for (std::size_t column = 0; column != columns; ++column) {
        if (top[column] == 0) {
            drops.push_back({static_cast<std::int64_t>(column) + 1});
        }
    }
    return drops;
}

display::Scene show_board(const Reader& world, Entity /*viewer*/) {
    const auto& board = world.resource<Board>();
    const std::vector<Entity>& players = world.resource<turns::Turns>().players;
    const Drop* last = world.try_resource<Drop>();
    display::Area grid{.title = "Board", .columns = columns, .color = display::Color::blue};
    for (std::size_t row = height; row-- != 0;) {
        for (std::size_t column = 0; column != columns; ++column) {
            const Drop move{static_cast<std::int64_t>(column) + 1};
            display::Spot& spot = grid.spots.emplace_back(display::Spot{.move = Value::of(move)});
            if (board.rows[row][column] == 0) {
                continue;
            }
            const bool is_on_top = row + 1 == height || board.rows[row + 1][column] == 0;
            spot.pieces = {players.at(board.rows[row][column] == 1 ? 0 : 1)};
            spot.highlight = makes_four(board, row, column) ? display::Highlight::win
                             : is_on_top && last != nullptr && last->column == move.column
                                 ? display::Highlight::last
                                 : display::Highlight::none;
        }
    }
    return {{std::move(grid)}};
}

void add_board_display(Game game) {
    game.explain("Be the first with four discs in a row.",
                 "Red starts. In turn, each player drops a disc into a column, and it falls to the "
                 "lowest free place.\n\n"
                 "Four of your discs in a line win: across, up or diagonally. If the board fills "
                 "first, it is a draw.");
    game.label<Drop>([](const Reader&, Entity, const Drop& move) {
        return "Column " + std::to_string(move.column);
    });
    game.narrate<Drop>([](const Reader& world, Entity player, const Drop& move) {
        return std::string{world.name_of(player)} + " played column " +
               std::to_string(move.column) + '.';
    });
    game.show_table(show_board);
}

}  // namespace

Model connect4() {
    Model model{"connect4", "Red and yellow drop discs into seven columns. Four in a row wins."};
    turns::add(model.schedule());
    model.schedule()
        .system("board")
        .owns<Board>([](const RowRequest& request, const Board&) { return request.creates; })
        .action("drop", drop);
    model.schedule().game().legal_actions<Drop>(open_columns);
    add_board_display(model.schedule().game());
    model.setup([](Simulation& sim) {
        sim.set_resource(Board{});
        sim.apply(turns::Begin{{sim.spawn("red"), sim.spawn("yellow")}});
    });
    model.metric("moves", [](const World& world) {
        std::int64_t moves = columns * height;
        for (const auto& row : world.resource<Board>().rows) {
            moves -= std::ranges::count(row, 0);
        }
        return moves;
    });
    model.metric("winner", [](const World& world) -> std::int64_t {
        const auto* outcome = world.try_resource<turns::Outcome>();
        return outcome == nullptr || outcome->winners.empty()
                   ? 0
                   : disc_of(world, outcome->winners.front());
    });
    return model;
}

}  // namespace takt::models
