// The handler of each route. A handler either throws, or sees to it that the request is answered.

#pragma once

#include "input/json_parser.hpp"
#include "server/lobby.hpp"
#include "server/routes/routes.hpp"
#include "server/routes/target.hpp"

namespace takt::frontend {

using RoomContents = Room::Contents;
using JobNeeds = Room::Job::Needs;

/// A request that is being handled.
struct RouteCall {
    Lobby& lobby;
    Services& services;
    const RouteTarget& target;
    Request& request;
    const ReplyCallback& answer;

    /// Throws `HttpError` if the request has a login's token that is not good.
    [[nodiscard]] std::shared_ptr<const Caller> caller() const;

    /// Returns the body's JSON object, which may have only these keys. An empty body has none.
    [[nodiscard]] UntypedValue body(const std::vector<std::string>& keys) const;

    /// Throws `HttpError` if another site's page sent the request. It is for a route that needs no
    /// token, which that page would not have.
    void require_own_site(const std::string& doing) const;

    /// Queues a job in the room of the target's match.
    void in_room(JobNeeds needs, std::function<Room::Step(RoomContents&, const Caller&)> run) const;
};

/// Returns a string member of a request's body, or nullopt. Throws `HttpError` if it is no string.
std::optional<std::string> string_at(const UntypedValue& body, const char* key);

inline Reply ok_reply(const JsonObject& body = JsonObject{}.add("ok", true)) {
    return {200, body.text()};
}

// match_routes.cpp
void create_match(const RouteCall& call);
void show_match(const RouteCall& call);
void delete_match(const RouteCall& call);
void play_action(const RouteCall& call);
void resign_match(const RouteCall& call);
void send_replay(const RouteCall& call);

/// Returns the job that plays an action, from a request or from a stream.
Room::Job action_job(Services& services, std::shared_ptr<const Caller> caller,
                     ActionRequest request, NumberFormat numbers, ReplyCallback answer);

// seat_routes.cpp
void join_match(const RouteCall& call);
void leave_match(const RouteCall& call);
void accept_rematch(const RouteCall& call);
void decline_rematch(const RouteCall& call);
void reissue_token(const RouteCall& call);
void revoke_token(const RouteCall& call);
void seat_bot(const RouteCall& call);
void unseat_bot(const RouteCall& call);

// page_routes.cpp
void send_page(const RouteCall& call);

// chat_routes.cpp
void post_chat(const RouteCall& call);
void read_chat(const RouteCall& call);

// list_routes.cpp
void list_matches(const RouteCall& call);
void list_results(const RouteCall& call);

}  // namespace takt::frontend
