#pragma once

#include <takt/display.hpp>
#include <takt/game.hpp>

#include <map>

namespace takt::detail {

/// The settings that were given to a schedule through `Game`.
struct GameRules {
    struct Secret {
        Type type;
        std::uint32_t offset;  ///< The field's offset, or `whole_row`.
        Game::Sees sees;
    };

    struct ActionLister {
        Type action;
        std::function<std::vector<Value>(const Reader&, Entity)> list;
        bool is_exact;  ///< `list` returns exactly the legal actions.
    };

    std::vector<Secret> secrets;
    std::vector<Type> announcements;
    std::vector<ActionLister> listers;
    std::vector<std::function<void(Simulation&, Entity)>> guesses;
    Game::Players players;
    Game::Players to_act;
    std::function<bool(const Reader&)> is_over;
    std::function<double(const Reader&, Entity)> score;
    std::function<std::optional<Duration>(const Reader&)> next_deadline;
    bool has_secret_replay = false;

    /// A function that puts an action or an event into words.
    struct Teller {
        Type type;
        Game::Words tell;
    };
    using Tellers = std::map<std::string, Teller, std::less<>>;  ///< By the type's name.

    std::string goal;
    std::string rules;
    Tellers labellers;
    Tellers narrators;
    std::vector<std::string> bookkeeping;
    std::function<std::vector<std::string>(const Reader&, Entity)> show_player;
    std::function<display::Scene(const Reader&, Entity)> show_table;
};

}  // namespace takt::detail
