#pragma once

#include "state/json_object.hpp"

#include <takt/error.hpp>

namespace takt::detail {

/// A view can be large, so all who are sent it hold one copy.
using SharedText = std::shared_ptr<const std::string>;

inline SharedText shared_text(std::string text) {
    return std::make_shared<const std::string>(std::move(text));
}

/// An error that is the client's to know, with its HTTP status.
struct Refusal : Error {
    Refusal(unsigned code, const std::string& problem, const char* methods = nullptr)
        : Error{problem}, status{code}, allow{methods} {}

    unsigned status;
    const char* allow;  ///< With status 405, the methods that the target takes.
};

struct Reply {
    Reply(unsigned code, SharedText text, const char* type = "application/json")
        : status{code}, body{std::move(text)}, content_type{type} {}
    Reply(unsigned code, std::string text, const char* type = "application/json")
        : Reply{code, shared_text(std::move(text)), type} {}

    static Reply error(unsigned status, std::string_view problem) {
        return {status, JsonObject{}.add("error", problem).text()};
    }

    static Reply error(const Refusal& refusal) {
        Reply reply = error(refusal.status, refusal.what());
        reply.allow = refusal.allow;
        return reply;
    }

    unsigned status;
    SharedText body;
    const char* content_type;
    const char* allow = nullptr;
};

/// Is called once, from any thread. It does not throw.
using Answer = std::function<void(const Reply&)>;

/// Runs a step that reads a request, so that any `Error` in it is the client's.
template <class Read>
auto reading_request(const Read& read) {
    try {
        return read();
    } catch (const Refusal&) {
        throw;
    } catch (const Error& error) {
        throw Refusal{400, error.what()};
    }
}

}  // namespace takt::detail
