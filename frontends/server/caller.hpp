// Who has sent a request, and what they are to a match.

#pragma once

#include "server/store/records.hpp"

#include <takt/server.hpp>

namespace takt::frontend {

inline constexpr std::size_t max_seats = 63;

/// A viewer is a seat's index, or this.
inline constexpr std::size_t spectator = max_seats;

/// What a request's token says, before any match is looked at. With no token, all is empty.
struct Caller {
    bool is_admin = false;
    std::string subject{};             ///< From a login's token.
    std::int64_t expires = INT64_MAX;  ///< When that token does, by the wall clock.
    std::string token{};               ///< Any other token, which may be a seat's or an owner's.
    std::string token_hash{};

    [[nodiscard]] bool is_anonymous() const {
        return !is_admin && subject.empty() && token.empty();
    }

    /// Throws `HttpError` unless the caller is among those `admitted` to what `doing` names.
    void require(Admitted admitted, const std::string& doing) const;

    /// Throws `HttpError`, with status 401 for an anonymous caller and otherwise 403.
    [[noreturn]] void refuse(const std::string& reason) const;
};

struct MatchRole {
    std::size_t viewer = spectator;
    bool is_owner = false;
};

/// Returns nullopt if the caller has a token that is not one of this match's.
std::optional<MatchRole> find_role(const MatchRecord& record, const Caller& caller);

/// Like `find_role`, but throws `HttpError` instead, and also if the caller's login has expired.
MatchRole role_in(const MatchRecord& record, const Caller& caller);

/// Returns the caller as a viewer. Throws `HttpError` if the match is private to others.
std::size_t viewer_of(const MatchRecord& record, const Caller& caller);

/// Returns the caller's seat. Throws `HttpError` if they have none for what `doing` names.
std::size_t seat_of(const MatchRecord& record, const Caller& caller, const char* doing);

}  // namespace takt::frontend
