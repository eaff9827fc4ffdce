#pragma once

#include "game/outsider.hpp"

#include <set>

namespace takt::detail {

/// A player's action or, with none, letting the next deadline pass.
struct NextMove {
    Entity player;
    Value action;
};

/// An action as messages show it.
std::string spelled_action(const Value& action);

/// The kit's search for leaks in one match. Each check throws `Error`, with the mend.
class SecrecyCheck {
public:
    /// The match and the warnings must outlive it.
    SecrecyCheck(const Match& match, Seed seed, std::set<std::string>& warnings);

    /// Of two wordings, the one for the language that the game is written in.
    [[nodiscard]] std::string worded(const std::string& cpp, const std::string& lua) const;

    /// `start` sets the game up with a seed.
    void check_start(const std::function<Match(Seed)>& start);

    /// Before a move is made. The twins' seeds come from `rng`.
    void check(const NextMove& next, Rng& rng);

private:
    void check_copies(const std::string& when, const std::function<Match(Seed)>& deal);
    void compare(Entity viewer, const NextMove& next, const Match& twin);
    void compare_move(Entity viewer, const NextMove& move, const Match& twin);
    void compare_refusals(Entity player, const Match& guessed);
    void warn_of_events(const std::vector<Told>& real, const std::vector<Told>& other);
    [[nodiscard]] std::vector<Value> options_of(Entity player) const;
    [[nodiscard]] std::string mend_for(const Type& event) const;
    [[nodiscard]] std::string advice_to_hide(const Type& event) const;
    void require_same(Entity viewer, const std::string& what, const std::string& real,
                      const std::string& other, const std::string& mend) const;

    const Match& match_;
    const Plan& plan_;
    Rng rng_;
    std::set<std::string>& warnings_;
};

}  // namespace takt::detail
