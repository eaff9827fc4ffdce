#pragma once

#include <takt/match.hpp>

namespace takt::detail {

/// Two places, as `Leaves` names them.
struct CopiedSecret {
    std::string secret;
    std::string copy;
};

/// Looks for a public field that holds what a hidden one does, however the draws fall. `deal` gives
/// the match after some draws, made with that seed. A copy that the game's guess keeps true is
/// known to its author, and does not count.
std::optional<CopiedSecret> find_copied_secret(const std::function<Match(Seed)>& deal, Rng& rng);

}  // namespace takt::detail
