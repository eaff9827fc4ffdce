#pragma once

#include "game/observation.hpp"

#include <set>

namespace takt::detail {

/// A player's action. An empty action means waiting for the next deadline.
struct NextMove {
    Entity player;
    Value action;
};

/// Formats an action for an error message.
std::string spelled_action(const Value& action);

/// Searches one match for leaked secrets. A check that fails throws `Error` and suggests a fix.
class SecrecyCheck {
public:
    /// `match` and `warnings` must outlive this object.
    SecrecyCheck(const Match& match, Seed seed, std::set<std::string>& warnings);

    /// Returns `cpp` or `lua`, according to the language that the game is written in.
    [[nodiscard]] std::string worded(const std::string& cpp, const std::string& lua) const;

    /// Checks that the set-up copies no secret to a public field. `start` runs it with a seed.
    void check_start(const std::function<Match(Seed)>& start);

    /// Checks for leaks before `next` is played. `rng` seeds the variant matches for comparison.
    void check(const NextMove& next, Rng& rng);

private:
    void check_copies(const std::string& when, const std::function<Match(Seed)>& deal);
    void compare(Entity viewer, const NextMove& next, const Match& twin);
    void compare_move(Entity viewer, const NextMove& move, const Match& twin);
    void compare_refusals(Entity player, const Match& guessed);
    void warn_of_events(const std::vector<Observation>& real,
                        const std::vector<Observation>& other);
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
