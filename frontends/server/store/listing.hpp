// Who finds a match in a list. The table `listings` has a row for each match and audience, so a
// page is a short range of an index, however many matches there are.

#pragma once

#include "server/store/records.hpp"

namespace takt::frontend {

inline constexpr const char* admin_audience = "admin";
inline constexpr const char* public_audience = "public";

inline std::string audience_of_subject(const std::string& subject) {
    return ':' + subject;
}

/// Selects matches, newest first.
struct ListQuery {
    std::vector<std::string> audiences{};
    std::string token_hash{};  ///< Adds the match that has this token, for a seat or its owner.
    std::optional<MatchState> state{};
    std::optional<std::string> model{};
    std::int64_t below = INT64_MAX;  ///< A match's number.
    std::int64_t limit = 0;
};

}  // namespace takt::frontend
