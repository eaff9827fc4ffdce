#pragma once

#include "server/served_models.hpp"

namespace takt::frontend {

struct NewMatch {
    MatchRecord record;  ///< Its `number` is not assigned yet.
    std::shared_ptr<const RulesVersion> version;
    World world;
    std::string reply;  ///< The response body, which holds the only copy of the tokens.
};

/// Sets up the match that a request asks for. Throws `HttpError`.
NewMatch set_up_match(const ServedModels& served, std::string_view body, std::size_t max_match);

}  // namespace takt::frontend
