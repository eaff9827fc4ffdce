#pragma once

#include <takt/match.hpp>

namespace takt::detail {

/// A hidden field and the public field that copies it. Both are keys of `Leaves`.
struct CopiedSecret {
    std::string secret;
    std::string copy;
};

/// Looks for a public field that equals a hidden field for every seed. `deal` returns the match
/// after some random draws made with the given seed. A copy is not reported if the game's guess
/// function keeps both fields equal, because the game's author then knows of it.
std::optional<CopiedSecret> find_copied_secret(const std::function<Match(Seed)>& deal, Rng& rng);

}  // namespace takt::detail
