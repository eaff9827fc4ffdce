#include "server/page.hpp"
#include "server/routes/handlers.hpp"

namespace takt::frontend {
namespace {

void report_health(const RouteCall& call) {
    MatchStore& store = call.services.store;
    if (const std::string trouble = store.backend->trouble(); !trouble.empty()) {
        throw HttpError{503, trouble};
    }
    // The failure must expire by itself, because a load balancer sends no writes while it lasts.
    const auto failed_at = store.writer.failed_at.load();
    if (failed_at != decltype(failed_at){} &&
        std::chrono::steady_clock::now() - failed_at < std::chrono::seconds{10}) {
        throw HttpError{503, "the last write to the disk failed"};
    }
    call.answer(ok_reply());
}

void report_metrics(const RouteCall& call) {
    call.answer({200, call.services.metrics(), "text/plain; version=0.0.4; charset=utf-8"});
}

// Whether a parameter is secret can be a question for the game's rules, so this runs on a worker.
void list_models(const RouteCall& call) {
    call.lobby.answer_on_worker(
        [served = call.services.served(), numbers = call.target.numbers()] {
            return Reply{200, with_numbers(numbers, models_document(*served))};
        },
        call.answer);
}

using RouteHandler = void (*)(const RouteCall&);

struct Route {
    std::string_view path;
    RouteHandler get = nullptr;
    RouteHandler post = nullptr;
    RouteHandler remove = nullptr;
};

// routes/openapi.json describes these.
constexpr std::array all_routes{
    Route{"/v1/matches/ID/actions", nullptr, play_action},
    Route{"/v1/matches/ID", show_match, nullptr, delete_match},
    Route{"/v1/matches", list_matches, create_match},
    Route{"/v1/matches/ID/join", nullptr, join_match},
    Route{"/v1/matches/ID/leave", nullptr, leave_match},
    Route{"/v1/matches/ID/resign", nullptr, resign_match},
    Route{"/v1/matches/ID/rematch", nullptr, accept_rematch, decline_rematch},
    Route{"/v1/matches/ID/chat", read_chat, post_chat},
    Route{"/v1/matches/ID/replay", send_replay},
    Route{"/v1/matches/ID/seats/SEAT/token", nullptr, reissue_token, revoke_token},
    Route{"/v1/matches/ID/seats/SEAT/bot", nullptr, seat_bot, unseat_bot},
    Route{"/v1/results", list_results},
    Route{"/v1/models", list_models},
    Route{"/v1/openapi.json",
          [](const RouteCall& call) {
              call.answer({200, openapi_json});
          }},
    Route{"/healthz", report_health},
    Route{"/metrics", report_metrics},
    Route{"/v1/client.js",
          [](const RouteCall& call) {
              call.answer({200, client_js, "text/javascript; charset=utf-8"});
          }},
    Route{"/", send_page},
    Route{"/play.css", send_page},
    Route{"/play.js", send_page},
};

RouteHandler handler_for(const std::string& method, const std::string& path) {
    const auto* const found = std::ranges::find(all_routes, path, &Route::path);
    if (found == all_routes.end()) {
        throw path == "/v1/matches/ID/stream" || path.starts_with("/v1/relay/")
            ? HttpError{426, "the stream is a WebSocket"}
            : HttpError{404, "there is no such route: see /v1/openapi.json"};
    }
    const RouteHandler handler = method == "GET"      ? found->get
                                 : method == "POST"   ? found->post
                                 : method == "DELETE" ? found->remove
                                                      : nullptr;
    if (handler == nullptr) {
        // No route has all three.
        const char* const allowed = found->get == nullptr
                                        ? (found->remove == nullptr ? "POST" : "POST, DELETE")
                                    : found->post != nullptr   ? "GET, HEAD, POST"
                                    : found->remove != nullptr ? "GET, HEAD, DELETE"
                                                               : "GET, HEAD";
        throw HttpError{405, path + " takes " + allowed, allowed};
    }
    return handler;
}

}  // namespace

std::shared_ptr<const Caller> RouteCall::caller() const {
    return std::make_shared<const Caller>(services.identify(request.token));
}

UntypedValue RouteCall::body(const std::vector<std::string>& keys) const {
    return reading_request([&] {
        UntypedValue object = parse_json_object(request.body.empty() ? "{}" : request.body);
        object.allow_only(keys);
        return object;
    });
}

void RouteCall::require_own_site(const std::string& doing) const {
    if (request.is_from_another_site) {
        throw HttpError{403, "another site's page cannot " + doing +
                                 ", unless --allow-origin names it. If the page is this site's, "
                                 "have the proxy pass on the Host header"};
    }
}

void RouteCall::in_room(JobNeeds needs,
                        std::function<Room::Step(RoomContents&, const Caller&)> run) const {
    const std::shared_ptr<const Caller> sender = caller();
    lobby.room(target.match())
        ->post({[sender, run = std::move(run)](RoomContents& contents) {
                    return run(contents, *sender);
                },
                needs, answer, sender});
}

std::optional<std::string> string_at(const UntypedValue& body, const char* key) {
    const UntypedValue& item = body[key];
    if (item && item.form != UntypedValue::Form::string) {
        throw HttpError{400, in_quotes(key) + " must be a string"};
    }
    return item ? std::optional{item.text} : std::nullopt;
}

void route(Lobby& lobby, Request request, const ReplyCallback& answer) {
    try {
        const RouteTarget target{request.target};
        const bool is_own_page = !lobby.services().options.page.empty() &&
                                 target.path().starts_with('/') &&
                                 !target.path().starts_with("/v1/") &&
                                 std::ranges::count(all_routes, target.path(), &Route::path) == 0;
        handler_for(request.method, is_own_page ? "/" : target.path())(
            {lobby, lobby.services(), target, request, answer});
    } catch (...) {
        answer(lobby.services().reply_to_failure("a request has failed",
                                                 {500, "see the server's log"}));
    }
}

}  // namespace takt::frontend
