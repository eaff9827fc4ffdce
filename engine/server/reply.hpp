#pragma once

#include "state/json_object.hpp"

#include <takt/error.hpp>

namespace takt::detail {

struct Reply {
    unsigned status = 200;
    std::string body{};
    const char* content_type = "application/json";

    static Reply error(unsigned status, std::string_view problem) {
        return {status, JsonObject{}.add("error", problem).text()};
    }
};

/// Is called once, from any thread.
using Answer = std::function<void(Reply)>;

/// An error that is the client's to know, with its HTTP status.
struct Refusal : Error {
    Refusal(unsigned code, const std::string& problem) : Error{problem}, status{code} {}

    unsigned status;
};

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
