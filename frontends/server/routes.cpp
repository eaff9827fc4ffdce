#include "server/routes.hpp"

#include "server/lobby.hpp"
#include "server/memory.hpp"
#include "server/page.hpp"
#include "server/target.hpp"

namespace takt::frontend {
namespace {

Reply health_of(Services& services) {
    if (services.store.is_file_replaced()) {
        return Reply::error(503, "the database's file has been replaced while in use");
    }
    // The failure must expire by itself, because a load balancer sends no writes while it lasts.
    const auto failed_at = services.store.failed_at.load();
    return failed_at != decltype(failed_at){} &&
                   std::chrono::steady_clock::now() - failed_at < std::chrono::seconds{10}
               ? Reply::error(503, "the last write to the disk failed")
               : Reply{200, R"({"ok":true})"};
}

std::optional<Reply> plain_page(Services& services, const RouteTarget& target) {
    const std::string& path = target.path();
    return path == "/"           ? Reply{200, page_html, "text/html; charset=utf-8"}
           : path == "/play.css" ? Reply{200, page_css, "text/css; charset=utf-8"}
           : path == "/play.js"  ? Reply{200, page_js, "text/javascript; charset=utf-8"}
           : path == "/healthz"  ? health_of(services)
           : path == "/metrics"
               ? Reply{200, services.metrics(), "text/plain; version=0.0.4; charset=utf-8"}
           : path == "/v1/models"
               ? Reply{200, with_numbers(target.numbers(), models_document(*services.served()))}
               : std::optional<Reply>{};
}

/// Wraps `answer` to rewrite the numbers in a receipt, which is stored with plain numbers.
ReplyCallback answer_with(NumberFormat numbers, const ReplyCallback& answer) {
    if (numbers == NumberFormat::plain) {
        return answer;
    }
    return [numbers, answer](const Reply& reply) {
        answer(retry_until_allocated([&] {
            return Reply{reply.status, with_numbers(numbers, *reply.body)};
        }));
    };
}

void require_method(const Request& request, const RouteTarget& target, const std::string& method) {
    if (request.method != method) {
        throw HttpError{405, target.path() + " takes " + method,
                        method == "GET" ? "GET, HEAD" : "POST"};
    }
}

void dispatch_request(Lobby& lobby, Request& request, const ReplyCallback& answer) {
    const RouteTarget target{request.target};
    const std::string& path = target.path();
    if (path == "/v1/matches/ID/actions") {
        require_method(request, target, "POST");
        const std::shared_ptr<Room> room = lobby.room(target.match());
        const std::size_t viewer = room->viewer_for(request.token);
        room->act(viewer, ActionRequest{request.body}, answer_with(target.numbers(), answer));
    } else if (path == "/v1/matches/ID" || path == "/v1/matches/ID/replay") {
        require_method(request, target, "GET");
        const std::shared_ptr<Room> room = lobby.room(target.match());
        const std::size_t viewer = room->viewer_for(request.token);
        path.ends_with("ID") ? room->view(viewer, target.numbers(), answer)
                             : room->replay(viewer, target.number("part"), answer);
    } else if (path == "/v1/matches") {
        // Other routes need a token or a match's id, which another site's page does not have.
        if (request.is_from_another_site) {
            throw HttpError{403,
                            "another site's page cannot create a match. If the page is this "
                            "site's, have the proxy pass on the Host header"};
        }
        require_method(request, target, "POST");
        lobby.create(request.token, std::move(request.body), answer);
    } else if (path == "/v1/matches/ID/stream") {
        throw HttpError{426, "the stream is a WebSocket"};
    } else if (const std::optional<Reply> page = plain_page(lobby.services(), target)) {
        require_method(request, target, "GET");
        answer(*page);
    } else {
        throw HttpError{404, "there is no such route: see /v1/matches and /v1/models"};
    }
}

}  // namespace

void route(Lobby& lobby, Request request, const ReplyCallback& answer) {
    try {
        dispatch_request(lobby, request, answer);
    } catch (...) {
        answer(lobby.services().reply_to_failure("a request has failed",
                                                 {500, "see the server's log"}));
    }
}

Stream::Stream(Lobby& lobby, const Request& request) {
    const RouteTarget target{request.target};
    if (target.path() != "/v1/matches/ID/stream") {
        throw HttpError{404, "the only WebSocket is /v1/matches/ID/stream"};
    }
    since_ = target.number("since").value_or(0);
    numbers_ = target.numbers();
    room_ = lobby.room(target.match());
    viewer_ = room_->viewer_for(request.token);
}

void Stream::start(const std::shared_ptr<Listener>& listener) const {
    try {
        room_->subscribe(viewer_, numbers_, since_, listener);
    } catch (const HttpError& refusal) {
        listener->close_with(shared_text(error_message(Reply::error(refusal), {})));
    }
}

void Stream::on_message(std::string_view message, const std::shared_ptr<Listener>& listener) const {
    std::string id;
    try {
        ActionRequest request{message};
        id = request.id();
        const ReplyCallback answer = [listener, id](const Reply& reply) {
            listener->send(retry_until_allocated([&] {
                return shared_text(reply.status == 200 ? as_message("receipt", *reply.body)
                                                       : error_message(reply, id));
            }));
        };
        room_->act(viewer_, std::move(request), answer_with(numbers_, answer));
    } catch (const HttpError& refusal) {
        listener->send(shared_text(error_message(Reply::error(refusal), id)));
    }
}

}  // namespace takt::frontend
