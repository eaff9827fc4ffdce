#pragma once

#include <takt/error.hpp>
#include <takt/json_object.hpp>

#include <functional>
#include <memory>

namespace takt::frontend {

/// A view can be large, so all its recipients share one copy.
using SharedText = std::shared_ptr<const std::string>;

inline SharedText shared_text(std::string text) {
    return std::make_shared<const std::string>(std::move(text));
}

/// An error that is reported to the client, with its HTTP status.
struct HttpError : Error {
    HttpError(unsigned code, const std::string& problem, const char* methods = nullptr)
        : Error{problem}, status{code}, allow{methods} {}

    unsigned status;
    const char* allow;  ///< For status 405, the methods that the target allows. Static.
};

struct Reply {
    Reply(unsigned code, SharedText text, const char* type = "application/json")
        : status{code}, body{std::move(text)}, content_type{type} {}
    Reply(unsigned code, std::string text, const char* type = "application/json")
        : Reply{code, shared_text(std::move(text)), type} {}

    static Reply error(unsigned status, std::string_view problem) {
        return {status, JsonObject{}.add("error", problem).text()};
    }

    static Reply error(const HttpError& refusal) {
        Reply reply = error(refusal.status, refusal.what());
        reply.allow = refusal.allow;
        return reply;
    }

    unsigned status;
    SharedText body;
    const char* content_type;
    const char* allow = nullptr;
    bool is_built_in_page = false;
};

/// Turns an error reply into a stream message. `id` is the failed action's id, or empty.
inline std::string error_message(const Reply& reply, const std::string& id) {
    JsonObject head;
    head.add("type", "error").add("status", reply.status);
    return '{' + (id.empty() ? head : head.add("id", id)).members() + ',' + reply.body->substr(1);
}

/// Receives the reply to a request. It is called once, from any thread, and must not throw.
using ReplyCallback = std::function<void(const Reply&)>;

/// Runs `read`, which parses a request, and turns a plain `Error` into status 400.
template <class Read>
auto reading_request(const Read& read) {
    try {
        return read();
    } catch (const HttpError&) {
        throw;
    } catch (const Error& error) {
        throw HttpError{400, error.what()};
    }
}

}  // namespace takt::frontend
