// The only file that calls José, which verifies the signatures. A key's type decides which
// algorithms it verifies, so a token cannot have a public key used as a secret, or have no
// signature.

#include "server/login.hpp"

#include "input/unicode.hpp"
#include "server/on_demand.hpp"
#include "server/reply.hpp"
#include "server/store/match_clock.hpp"

extern "C" {
#include <jose/jose.h>
#include <jose/openssl.h>
}
#include <openssl/pem.h>
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/trim.hpp>

// This also finds the functions of Jansson and OpenSSL, which José depends on.
#define TAKT_JOSE(function) TAKT_ON_DEMAND("libjose.so.0", function)

namespace takt::frontend {
namespace {

using JoseJson = std::shared_ptr<json_t>;

/// Allows for the difference between this machine's clock and the login's.
constexpr double seconds_of_leeway = 30;

/// Nothing else may hold a reference to `json`.
JoseJson owned(json_t* json) {
    return {json, [](json_t* released) { TAKT_JOSE(json_delete)(released); }};
}

/// Keeps José from writing to standard error.
std::unique_ptr<jose_cfg_t, void (*)(jose_cfg_t*)> silent_jose() {
    std::unique_ptr<jose_cfg_t, void (*)(jose_cfg_t*)> settings{TAKT_JOSE(jose_cfg)(),
                                                                TAKT_JOSE(jose_cfg_decref)};
    if (!settings) {
        throw std::bad_alloc{};
    }
    TAKT_JOSE(jose_cfg_set_err_func)
    (
        settings.get(), [](void*, const char*, int, std::uint64_t, const char*, va_list) {},
        nullptr);
    return settings;
}

std::string_view text_of(const json_t* json) {
    return json_is_string(json) ? std::string_view{TAKT_JOSE(json_string_value)(json),
                                                   TAKT_JOSE(json_string_length)(json)}
                                : "";
}

JoseJson key_in_pem(std::string_view pem) {
    const auto read = [&](auto reader, auto release) {
        const std::unique_ptr<BIO, int (*)(BIO*)> source{
            TAKT_JOSE(BIO_new_mem_buf)(pem.data(), static_cast<int>(pem.size())),
            TAKT_JOSE(BIO_free)};
        return std::shared_ptr<
            std::remove_pointer_t<decltype(reader(nullptr, nullptr, nullptr, nullptr))>>{
            reader(source.get(), nullptr, nullptr, nullptr), release};
    };
    if (pem.find("PRIVATE KEY-----") != std::string_view::npos) {
        throw Error{
            "the login's key is a private key: give the public one, from openssl pkey -pubout"};
    }
    const std::shared_ptr<X509> certificate =
        read(TAKT_JOSE(PEM_read_bio_X509), TAKT_JOSE(X509_free));
    const std::shared_ptr<EVP_PKEY> bare =
        read(TAKT_JOSE(PEM_read_bio_PUBKEY), TAKT_JOSE(EVP_PKEY_free));
    EVP_PKEY* const key = certificate ? TAKT_JOSE(X509_get0_pubkey)(certificate.get()) : bare.get();
    JoseJson jwk =
        owned(key == nullptr ? nullptr
                             : TAKT_JOSE(jose_openssl_jwk_from_EVP_PKEY)(silent_jose().get(), key));
    return jwk ? jwk
               : throw Error{
                     "the login's key is in PEM, but is no RSA or elliptic curve public key or "
                     "certificate"};
}

std::vector<std::shared_ptr<const json_t>> keys_in_json(std::string_view text) {
    json_error_t problem{};
    const JoseJson whole = owned(TAKT_JOSE(json_loadb)(text.data(), text.size(), 0, &problem));
    if (!whole) {
        throw Error{"the login's key is not JSON, at line " + std::to_string(problem.line)};
    }
    std::vector<std::shared_ptr<const json_t>> keys;
    const json_t* const set = TAKT_JOSE(json_object_get)(whole.get(), "keys");
    for (std::size_t i = 0; i != (set == nullptr ? 1 : TAKT_JOSE(json_array_size)(set)); ++i) {
        const json_t* const key = set == nullptr ? whole.get() : TAKT_JOSE(json_array_get)(set, i);
        const std::string_view type = text_of(TAKT_JOSE(json_object_get)(key, "kty"));
        if ((type == "RSA" || type == "EC" || type == "oct") &&
            text_of(TAKT_JOSE(json_object_get)(key, "use")) != "enc") {
            keys.emplace_back(whole, key);
        }
    }
    return keys.empty()
               ? throw Error{R"(the login's key has no JWK for signing whose "kty" is RSA, EC or oct)"}
               : keys;
}

JoseJson key_of_secret(std::string_view secret) {
    if (secret.find("://") != std::string_view::npos) {
        throw Error{
            "the login's key is an address: download the JWK set from there, and give that file"};
    }
    // A key in another form is often public, and as a secret it would let anyone sign.
    if (secret.size() < 32 || escape_controls(secret) != secret || secret.starts_with("ssh-") ||
        (secret.size() > 120 && (secret.starts_with("MII") || secret.starts_with("MFkw")))) {
        throw Error{
            "the login's key must be a public key or certificate in PEM, a JWK, a JWK set, or a "
            "secret of at least 32 bytes on one line of UTF-8"};
    }
    return owned(TAKT_JOSE(json_pack)("{s:s,s:o}", "kty", "oct", "k",
                                      TAKT_JOSE(jose_b64_enc)(secret.data(), secret.size())));
}

JoseJson decoded(const json_t* part) {
    return owned(TAKT_JOSE(jose_b64_dec_load)(part));
}

[[noreturn]] void refuse_token(const std::string& reason) {
    throw HttpError{401, "the login's token " + reason};
}

}  // namespace

Login::Login(const LoginOptions& options) : issuer_{options.issuer}, audience_{options.audience} {
    if (issuer_.empty() || audience_.empty()) {
        throw Error{"a login needs an issuer and an audience, as well as a key"};
    }
    const std::string unspaced =
        boost::trim_copy_if(std::string{trimmed(options.key)}, boost::is_any_of(" \t\r\n"));
    const std::string_view key = unspaced;
    if (key.find("-----BEGIN") != std::string_view::npos && !key.starts_with('{')) {
        keys_ = {key_in_pem(key)};
    } else if (key.starts_with('{')) {
        keys_ = keys_in_json(key);
    } else {
        keys_ = {key_of_secret(key)};
    }
}

Caller Login::check(const std::string& token) const {
    const std::size_t first = token.find('.');
    const std::size_t second = token.rfind('.');
    const JoseJson signed_parts = owned(TAKT_JOSE(json_pack)(
        "{s:s#,s:s#,s:s}", "protected", token.data(), static_cast<int>(first), "payload",
        &token[first + 1], static_cast<int>(second - first - 1), "signature", &token[second + 1]));
    const JoseJson header = decoded(TAKT_JOSE(json_object_get)(signed_parts.get(), "protected"));
    const auto verifies = [&](const std::shared_ptr<const json_t>& key) {
        return TAKT_JOSE(jose_jws_ver)(silent_jose().get(), signed_parts.get(), nullptr, key.get(),
                                       false);
    };
    if (!header) {
        refuse_token("is not signed, or not a JWT: send the token alone");
    }
    if (!json_is_string(TAKT_JOSE(json_object_get)(header.get(), "alg")) ||
        TAKT_JOSE(json_object_get)(header.get(), "crit") != nullptr ||
        std::ranges::none_of(keys_, verifies)) {
        refuse_token("is not signed with this server's key");
    }

    const JoseJson claims = decoded(TAKT_JOSE(json_object_get)(signed_parts.get(), "payload"));
    const auto claim = [&](const char* name) {
        return TAKT_JOSE(json_object_get)(claims.get(), name);
    };
    if (text_of(claim("iss")) != issuer_) {
        refuse_token("is from another issuer than " + in_quotes(issuer_));
    }
    bool is_for_us = text_of(claim("aud")) == audience_;
    for (std::size_t i = 0; i != TAKT_JOSE(json_array_size)(claim("aud")); ++i) {
        is_for_us = is_for_us || text_of(TAKT_JOSE(json_array_get)(claim("aud"), i)) == audience_;
    }
    if (!is_for_us) {
        refuse_token("is for another audience than " + in_quotes(audience_));
    }
    const double now = static_cast<double>(wall_clock()) / 1000;
    const double expires = TAKT_JOSE(json_number_value)(claim("exp")) + seconds_of_leeway;
    if (expires <= now) {
        refuse_token(json_is_number(claim("exp")) ? "has expired" : R"(has no "exp")");
    }
    if (constexpr double year_5000 = 9.5e10; expires > year_5000) {
        refuse_token(
            R"(has an "exp" thousands of years ahead: it is in seconds, not milliseconds)");
    }
    if (TAKT_JOSE(json_number_value)(claim("nbf")) - seconds_of_leeway > now) {
        refuse_token("is not valid yet");
    }
    Caller caller{.subject = std::string{text_of(claim("sub"))},
                  .expires = static_cast<std::int64_t>(expires * 1000)};
    try {
        check_subject(caller.subject);
    } catch (const Error& error) {
        refuse_token(std::string{R"(has a bad "sub": )"} + error.what());
    }
    return caller;
}

void check_subject(const std::string& subject) {
    if (subject.empty() || subject.size() > 255) {
        throw Error{"a subject is a string of 1 to 255 bytes"};
    }
}

}  // namespace takt::frontend
