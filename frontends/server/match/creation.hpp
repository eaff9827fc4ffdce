#pragma once

#include "server/match/hosted_match.hpp"

namespace takt::frontend {

/// A match that has been set up, and not yet stored.
struct NewMatch {
    std::unique_ptr<HostedMatch> match;
    std::shared_ptr<const Commit> opening;
    std::string reply{};  ///< The response body, which holds the only copy of the tokens.
};

/// Sets up the match that a request asks for. Throws `HttpError`.
NewMatch set_up_match(Services& services, const Caller& caller, std::string_view body);

/// Sets up a match like a finished one, with a new seed. Each person's seat is kept for them.
NewMatch set_up_rematch(Services& services, const HostedMatch& finished);

/// Throws `Error` unless `kind` names a kind of bot.
void check_bot(const std::string& kind);

}  // namespace takt::frontend
