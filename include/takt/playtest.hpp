#pragma once

#include <takt/match.hpp>

namespace takt {

/// Which matches `playtest` plays.
struct PlaytestOptions {
    std::uint64_t matches = 20;  ///< Their seeds count up from `seed`.
    std::uint64_t seed = 0;
    std::uint64_t max_actions = 2000;  ///< In a match, after which it counts as unfinished.
    Value parameters{};                ///< By default, the model's.
};

/// What it has found, over all of them.
struct PlaytestReport {
    std::uint64_t finished = 0;
    std::uint64_t actions = 0;
    /// The first of each match that has one, with its seed and tick.
    std::vector<std::string> problems;

    /// One for each type of event that tells spectators a secret under a `Revealed`.
    std::vector<std::string> warnings{};
};

/// The conformance kit for games. It plays seeded random matches, in which deadlines fall now and
/// then, and checks:
///
/// - that somebody can always act, no rule fails, and nothing is accepted after the end;
/// - that a legal action is accepted, and a dry run, a fork and a loaded save all do the same;
/// - that the replay verifies;
/// - that a viewer gets the same bytes from a world that differs only in secrets, until its view
/// differs, and also when an action that no list has is refused;
/// - that no secret is copied to a public field as it is dealt.
///
///     REQUIRE(takt::playtest(my_game()).problems.empty());
PlaytestReport playtest(const Model& game, const PlaytestOptions& settings = {});

}  // namespace takt
