#include "server/routes/stream.hpp"

#include "server/memory.hpp"
#include "server/routes/handlers.hpp"

namespace takt::frontend {

Stream::Stream(Lobby& lobby, const Request& request) : services_{&lobby.services()} {
    const RouteTarget target{request.target};
    if (target.path() != "/v1/matches/ID/stream") {
        throw HttpError{404, "the only WebSockets are /v1/matches/ID/stream and /v1/relay/ROOM"};
    }
    target.allow_only("since=N&chat=N&patches=true&display=true");
    options_ = {target.number("since").value_or(0), target.number("chat"), target.numbers(),
                target.flag("patches"), target.flag("display")};
    caller_ = std::make_shared<const Caller>(services_->identify(request.token));
    room_ = lobby.room(target.match());
}

void Stream::check(ReplyCallback answer) {
    const auto run = [caller = caller_](RoomContents& contents) {
        viewer_of(contents.record(), *caller);
        return Room::Step{ok_reply()};
    };
    room_->post({run, JobNeeds::log, std::move(answer)});
}

void Stream::start(const std::shared_ptr<Listener>& listener) {
    const auto run = [listener, caller = caller_, options = options_](RoomContents& contents) {
        contents.subscribers.add(listener, caller, options, contents.stored());
        return Room::Step{};
    };
    try {
        room_->post({run, JobNeeds::match,
                     [listener](const Reply& error) { listener->close_with(error); }, caller_});
    } catch (const HttpError& refusal) {
        listener->close_with(Reply::error(refusal));
    }
}

// A browser can neither send nor see a WebSocket's own pings, so a client checks its link this way.
void Stream::on_message(std::string_view message, const std::shared_ptr<Listener>& listener) {
    if (message == "ping") {
        return listener->send(
            shared_text(R"({"type":"pong","time":)" + std::to_string(wall_clock()) + '}'));
    }
    std::string id;
    try {
        ActionRequest request{message};
        id = request.id();
        ReplyCallback answer = [listener, id](const Reply& reply) {
            listener->send(retry_until_allocated([&] {
                return shared_text(reply.status == 200 ? as_message("receipt", *reply.body)
                                                       : error_message(reply, id));
            }));
        };
        room_->post(action_job(*services_, caller_, std::move(request), options_.numbers,
                               std::move(answer)));
    } catch (const HttpError& refusal) {
        listener->send(shared_text(error_message(Reply::error(refusal), id)));
    }
}

}  // namespace takt::frontend
