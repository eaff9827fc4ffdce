#pragma once

#include <takt/game.hpp>

namespace takt::detail {

/// What a schedule has been told through `Game`.
struct GameRules {
    struct Secret {
        Type type;
        std::uint32_t offset;  ///< Of the field, or `whole_row`.
        Game::Sees sees;
    };

    struct Lister {
        Type action;
        std::function<std::vector<Value>(const Reader&, Entity)> list;
        bool is_exact;  ///< It lists the legal actions, and no others.
    };

    std::vector<Secret> secrets;
    std::vector<Type> announcements;
    std::vector<Lister> listers;
    std::vector<std::function<void(Simulation&, Entity)>> guesses;
    Game::Players players;
    Game::Players to_act;
    std::function<bool(const Reader&)> is_over;
    std::function<double(const Reader&, Entity)> score;
    std::function<std::optional<Duration>(const Reader&)> next_deadline;
};

}  // namespace takt::detail
