#include "server/caller.hpp"

#include "server/reply.hpp"
#include "server/store/match_clock.hpp"

namespace takt::frontend {

void Caller::require(Admitted admitted, const std::string& doing) const {
    if (is_admin || admitted == Admitted::anyone ||
        (admitted == Admitted::signed_in && !subject.empty())) {
        return;
    }
    throw HttpError{subject.empty() ? 401U : 403U,
                    doing + (admitted == Admitted::admin ? " needs the admin token"
                                                         : " needs a login's token")};
}

void Caller::refuse(const std::string& reason) const {
    throw HttpError{is_anonymous() ? 401U : 403U, reason};
}

std::optional<MatchRole> find_role(const MatchRecord& record, const Caller& caller) {
    const auto is_callers = [&](const std::string& token_hash, const std::string& subject) {
        return (!token_hash.empty() && token_hash == caller.token_hash) ||
               (!subject.empty() && subject == caller.subject);
    };
    MatchRole role{.is_owner = is_callers(record.owner_hash, record.owner_subject)};
    for (std::size_t seat = 0; seat != record.seats.size(); ++seat) {
        if (is_callers(record.seats[seat].token_hash, record.seats[seat].subject)) {
            role.viewer = seat;
        }
    }
    if (!caller.token.empty() && role.viewer == spectator && !role.is_owner) {
        return std::nullopt;
    }
    return role;
}

MatchRole role_in(const MatchRecord& record, const Caller& caller) {
    if (caller.expires != INT64_MAX && caller.expires <= wall_clock()) {
        throw HttpError{401, "the login's token has expired"};
    }
    const std::optional<MatchRole> role = find_role(record, caller);
    return role ? *role : throw HttpError{401, "the token is not one of this match's"};
}

std::size_t viewer_of(const MatchRecord& record, const Caller& caller) {
    const std::size_t viewer = role_in(record, caller).viewer;
    if (record.is_private && viewer == spectator && !caller.is_admin) {
        caller.refuse("the match is private, so only its players may see it");
    }
    return viewer;
}

std::size_t seat_of(const MatchRecord& record, const Caller& caller, const char* doing) {
    const std::size_t seat = role_in(record, caller).viewer;
    if (seat == spectator) {
        throw HttpError{
            caller.subject.empty() ? 401U : 403U,
            doing + std::string{caller.subject.empty() ? " needs a seat's token"
                                                       : " needs a seat in this match"}};
    }
    return seat;
}

}  // namespace takt::frontend
