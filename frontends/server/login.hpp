#pragma once

#include "server/caller.hpp"

struct json_t;

namespace takt::frontend {

/// Checks the JSON Web Tokens of the game's own login. Thread-safe.
class Login {
public:
    /// Throws `Error` if the key cannot be used.
    explicit Login(const LoginOptions& options);

    /// Whether `token` has the form of a signed JWT. No token that the server makes does.
    static bool is_jwt(std::string_view token) { return std::ranges::count(token, '.') == 2; }

    /// Throws `HttpError`, which says why, unless the token is good now.
    [[nodiscard]] Caller check(const std::string& token) const;

private:
    std::string issuer_;
    std::string audience_;
    std::vector<std::shared_ptr<const json_t>> keys_;  ///< Each is a JWK.
};

/// Throws `Error` unless `subject` has 1 to 255 bytes, the limit of OpenID Connect.
void check_subject(const std::string& subject);

}  // namespace takt::frontend
