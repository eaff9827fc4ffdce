#pragma once

#include <takt/match.hpp>

namespace takt {

/// Which matches `playtest` plays.
struct PlaytestOptions {
    std::uint64_t matches = 20;  ///< The matches' seeds count up from `seed`.
    std::uint64_t seed = 0;
    std::uint64_t max_actions = 2000;  ///< A match that needs more actions counts as unfinished.
    Value parameters{};                ///< By default, the model's.
};

/// What `playtest` found, over all matches.
struct PlaytestReport {
    std::uint64_t finished = 0;
    std::uint64_t actions = 0;
    /// The first problem of each match that had any, with its seed and tick.
    std::vector<std::string> problems;

    /// One warning for each event type that shows spectators a secret along with a `Revealed`.
    std::vector<std::string> warnings{};
};

/// The conformance kit for games. Plays seeded random matches, occasionally letting deadlines pass,
/// and checks:
///
/// - that somebody can always act, no rule fails, and nothing is accepted after the end;
/// - that legal actions are accepted, with the same outcome in a dry run, a fork and a loaded save;
/// - that the replay verifies;
/// - that worlds which differ only in secrets send a viewer the same bytes until the viewer's views
///   differ, including when an unlisted action is refused;
/// - that no secret is copied to a public field when it is dealt.
///
///     REQUIRE(takt::playtest(my_game()).problems.empty());
PlaytestReport playtest(const Model& game, const PlaytestOptions& settings = {});

}  // namespace takt
