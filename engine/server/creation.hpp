#pragma once

#include "server/editions.hpp"

namespace takt::detail {

struct NewMatch {
    MatchRecord record;  ///< Still without its number.
    std::shared_ptr<const Edition> edition;
    World world;
    std::string reply;  ///< The only place where its tokens are.
};

/// Sets up the match that a request asks for. Throws `Refusal`.
NewMatch set_up_match(const Editions& editions, std::string_view body, std::size_t max_match);

}  // namespace takt::detail
