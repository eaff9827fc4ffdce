// Validates an HTTP request's headers and builds a `Request`, following RFC 9110 and RFC 9112.

#pragma once

#include "server/network/connection.hpp"
#include "server/network/cross_site.hpp"

namespace takt::frontend {

/// Merges repeated lines of a list-valued header, because Beast reads only the first line.
inline void join_lines(HttpRequest& head, http::field field) {
    if (head.count(field) < 2) {
        return;
    }
    std::vector<std::string> lines;
    for (auto [line, end] = head.equal_range(field); line != end; ++line) {
        lines.emplace_back(line->value());
    }
    head.set(field, join(lines));
}

/// Rejects unknown transfer codings. Beast would assume no body, and parse it as the next request.
inline void require_known_framing(const HttpRequest& head) {
    if (head.count(http::field::transfer_encoding) == 0) {
        return;
    }
    std::vector<std::string> codings;
    const http::opt_token_list list{head[http::field::transfer_encoding]};
    for (const beast::string_view coding : list) {
        codings.push_back(ascii_lower(coding));
    }
    if (head.version() < 11 || !http::validate_list(list) || codings.empty() ||
        codings.back() != "chunked" || head.count(http::field::content_length) != 0) {
        throw HttpError{400,
                        "the body's length cannot be told: send either Content-Length or, in "
                        "HTTP/1.1, Transfer-Encoding: chunked"};
    }
    if (codings.size() != 1) {
        throw HttpError{501, "the only Transfer-Encoding here is chunked"};
    }
}

inline void require_host_name(beast::string_view host) {
    const auto is_allowed = [](char c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
               std::string_view{"-._~%!$&'()*+,;=:[]"}.find(c) != std::string_view::npos;
    };
    if (!std::ranges::all_of(host, is_allowed)) {
        throw HttpError{400, in_quotes(host) + " is not a host"};
    }
}

/// Validates the host. A host in a target such as "http://host/path" replaces the Host header.
inline void settle_host(HttpRequest& head) {
    const std::size_t lines = head.count(http::field::host);
    if (lines > 1 || (lines == 0 && head.version() >= 11)) {
        throw HttpError{400, "a request needs one Host header"};
    }
    require_host_name(head[http::field::host]);
    for (const beast::string_view scheme : {"http://", "https://"}) {
        if (beast::iequals(head.target().substr(0, scheme.size()), scheme)) {
            const std::string rest{head.target().substr(scheme.size())};
            const std::size_t end = std::min(rest.find_first_of("/?"), rest.size());
            head.set(http::field::host, rest.substr(0, end));
            head.target((rest[end] == '/' ? "" : "/") + rest.substr(end));
            return require_host_name(head[http::field::host]);
        }
    }
}

/// Whether browsers use `scheme` to log in to a proxy, which may forward the header.
inline bool is_for_a_proxy(beast::string_view scheme) {
    return std::ranges::any_of(std::array{"Basic", "Digest", "Negotiate", "NTLM"},
                               [&](const char* known) { return beast::iequals(scheme, known); });
}

/// Returns the request's token, or "". A browser cannot set headers on a WebSocket, so the token
/// may be a subprotocol. A client that needs `Authorization` for a proxy uses `Takt-Token`.
inline std::string token_in(const HttpRequest& head) {
    if (const beast::string_view own = head["Takt-Token"]; !own.empty()) {
        return own;
    }
    for (auto [line, end] = head.equal_range(http::field::authorization); line != end; ++line) {
        const beast::string_view given = line->value();
        const beast::string_view scheme = given.substr(0, given.find(' '));
        if (given.empty() || is_for_a_proxy(scheme)) {
            continue;
        }
        const std::size_t start = given.find_first_not_of(' ', scheme.size());
        if (!beast::iequals(scheme, "Bearer") || start == beast::string_view::npos) {
            throw HttpError{401, "expected Authorization: Bearer TOKEN"};
        }
        return given.substr(start);
    }
    for (const beast::string_view offered :
         http::token_list{head[http::field::sec_websocket_protocol]}) {
        if (offered.starts_with("bearer.")) {
            return offered.substr(7);
        }
    }
    return {};
}

/// Throws `HttpError` if the headers are so malformed that the connection must be closed.
inline void check_head(HttpRequest& head) {
    for (const http::field list :
         {http::field::connection, http::field::upgrade, http::field::transfer_encoding,
          http::field::sec_websocket_protocol}) {
        join_lines(head, list);
    }
    require_known_framing(head);
    settle_host(head);
}

inline OriginHeaders origin_headers_in(const HttpRequest& head) {
    return {head["Sec-Fetch-Site"], head[http::field::origin], head[http::field::host],
            head["X-Forwarded-Host"], head["Takt-Page"]};
}

/// Whether a WebSocket's client is one that cannot read the response to a handshake that fails: a
/// browser, or a program with a browser's API.
inline bool hides_failed_handshake(const HttpRequest& head) {
    return head["Sec-Fetch-Mode"] == "websocket" ||
           http::token_list{head[http::field::sec_websocket_protocol]}.exists("takt.explain") ||
           (head.count(http::field::origin) != 0 &&
            head[http::field::user_agent].starts_with("Mozilla/"));
}

/// Builds a `Request` from a message that passed `check_head`, taking its body. Throws `HttpError`.
inline Request request_in(HttpRequest& message, const AllowedOrigins& origins) {
    const bool is_head = message.method() == http::verb::head;
    const OriginHeaders from = origin_headers_in(message);
    return {is_head ? "GET" : std::string{message.method_string()},
            message.target(),
            token_in(message),
            origins.find(from.origin) == nullptr && is_cross_site(from),
            std::move(message.body()),
            is_cross_origin(from),
            is_to_loopback(from)};
}

}  // namespace takt::frontend
