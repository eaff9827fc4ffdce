#include "server/routes.hpp"

#include "server/lobby.hpp"
#include "server/page.hpp"
#include "transaction/exception_text.hpp"

#include <charconv>

namespace takt::detail {
namespace {

struct Target {
    explicit Target(std::string_view target)
        : path{target.substr(0, target.find('?'))}, query{target.substr(path.size())} {
        constexpr std::string_view matches = "/v1/matches/";
        if (path.starts_with(matches)) {
            const std::size_t end = std::min(path.find('/', matches.size()), path.size());
            match = path.substr(matches.size(), end - matches.size());
            path.replace(matches.size(), match.size(), "ID");
        }
    }

    /// The one parameter that a route takes.
    [[nodiscard]] std::optional<std::int64_t> number(const std::string& name) const {
        if (query.size() <= 1) {
            return std::nullopt;
        }
        std::int64_t value = -1;
        const char* end = query.data() + query.size();
        if (!query.starts_with('?' + name + '=') ||
            std::from_chars(query.data() + name.size() + 2, end, value).ptr != end || value < 0) {
            throw Refusal{400, "the only query here is " + name + "=N, with a whole number"};
        }
        return value;
    }

    std::string path;  ///< With "ID" for that of a match.
    std::string query;
    std::string match;
};

Reply health_of(Services& services) {
    // It must clear by itself, as a balancer sends no writes meanwhile.
    const auto failed_at = services.store.failed_at.load();
    return failed_at != decltype(failed_at){} &&
                   std::chrono::steady_clock::now() - failed_at < std::chrono::seconds{10}
               ? Reply::error(503, "the last write to the disk failed")
               : Reply{200, R"({"ok":true})"};
}

std::optional<Reply> plain_page(Services& services, const std::string& path) {
    return path == "/"           ? Reply{200, page_html, "text/html; charset=utf-8"}
           : path == "/play.css" ? Reply{200, page_css, "text/css; charset=utf-8"}
           : path == "/play.js"  ? Reply{200, page_js, "text/javascript; charset=utf-8"}
           : path == "/healthz"  ? health_of(services)
           : path == "/metrics"
               ? Reply{200, services.metrics(), "text/plain; version=0.0.4; charset=utf-8"}
           : path == "/v1/models" ? Reply{200, models_document(*services.editions())}
                                  : std::optional<Reply>{};
}

void dispatch_request(Lobby& lobby, Request& request, const Answer& answer) {
    const Target target{request.target};
    const auto require = [&](const std::string& method) {
        if (request.method != method) {
            throw Refusal{405, target.path + " takes " + method};
        }
    };
    if (target.path == "/v1/matches/ID/actions") {
        require("POST");
        const std::shared_ptr<Room> room = lobby.room(target.match);
        const std::size_t viewer = room->viewer_for(request.token);
        room->act(viewer, ActionRequest{request.body}, answer);
    } else if (target.path == "/v1/matches/ID" || target.path == "/v1/matches/ID/replay") {
        require("GET");
        const std::shared_ptr<Room> room = lobby.room(target.match);
        const std::size_t viewer = room->viewer_for(request.token);
        target.path.ends_with("ID") ? room->view(viewer, answer)
                                    : room->replay(viewer, target.number("part"), answer);
    } else if (target.path == "/v1/matches") {
        require("POST");
        lobby.create(request.token, std::move(request.body), answer);
    } else if (target.path == "/v1/matches/ID/stream") {
        throw Refusal{426, "the stream is a WebSocket"};
    } else if (std::optional<Reply> page = plain_page(lobby.services(), target.path)) {
        require("GET");
        answer(std::move(*page));
    } else {
        throw Refusal{404, "there is no such route: see /v1/matches and /v1/models"};
    }
}

std::string error_message(const Reply& reply, const std::string& id) {
    JsonObject head;
    head.add("type", "error").add("status", reply.status);
    return '{' + (id.empty() ? head : head.add("id", id)).members() + ',' + reply.body.substr(1);
}

}  // namespace

void route(Lobby& lobby, Request request, const Answer& answer) {
    try {
        dispatch_request(lobby, request, answer);
    } catch (const Refusal& refusal) {
        answer(Reply::error(refusal.status, refusal.what()));
    } catch (...) {
        lobby.services().warn(exception_text());
        answer(Reply::error(500, "see the server's log"));
    }
}

Stream::Stream(Lobby& lobby, const Request& request) {
    const Target target{request.target};
    if (target.path != "/v1/matches/ID/stream") {
        throw Refusal{404, "the only WebSocket is /v1/matches/ID/stream"};
    }
    since_ = target.number("since").value_or(0);
    room_ = lobby.room(target.match);
    viewer_ = room_->viewer_for(request.token);
}

void Stream::start(const std::shared_ptr<Listener>& listener) const {
    try {
        room_->subscribe(viewer_, since_, listener);
    } catch (const Refusal& refusal) {
        listener->close_with(error_message(Reply::error(refusal.status, refusal.what()), {}));
    }
}

void Stream::hear(std::string_view message, const std::shared_ptr<Listener>& listener) const {
    std::string id;
    try {
        ActionRequest request{message};
        id = request.id();
        room_->act(viewer_, std::move(request), [listener, id](const Reply& reply) {
            listener->send(reply.status == 200 ? as_message("receipt", reply.body)
                                               : error_message(reply, id));
        });
    } catch (const Refusal& refusal) {
        listener->send(error_message(Reply::error(refusal.status, refusal.what()), id));
    }
}

}  // namespace takt::detail
