#include "server/cross_site.hpp"

#include "text/words.hpp"

#include <libpsl.h>

namespace takt::detail {
namespace {

/// The name in "name:port" or "[::1]:port". Of a list, that is the first.
std::string host_name_in(std::string_view authority) {
    return ascii_lower(authority.substr(
        0, authority.starts_with('[') ? authority.find(']') + 1 : authority.find_first_of(":,")));
}

bool is_address(const std::string& host) {
    return host.starts_with('[') || host.find_first_not_of("0123456789.") == std::string::npos;
}

bool is_loopback(const std::string& host) {
    return host == "localhost" || host == "[::1]" || (is_address(host) && host.starts_with("127."));
}

/// "example.co.uk" for "games.example.co.uk". An address or a bare name is its own site.
std::string site_of(std::string_view authority) {
    const std::string host = host_name_in(authority);
    const char* domain =
        is_address(host) ? nullptr : ::psl_registrable_domain(::psl_builtin(), host.c_str());
    return domain == nullptr ? host : domain;
}

}  // namespace

bool is_cross_site(const Provenance& request) {
    // Browsers send this one only to HTTPS and to loopback.
    if (!request.fetch_site.empty()) {
        return request.fetch_site == "cross-site";
    }
    // A page of another origin can add a header only after a preflight, which is never granted.
    if (request.origin.empty() || !request.page.empty()) {
        return false;
    }
    const std::size_t scheme_end = request.origin.find("://");
    if (scheme_end == std::string_view::npos) {
        return true;  // It is "null", as from a sandboxed frame.
    }
    const std::string site = site_of(request.origin.substr(scheme_end + 3));
    if (!request.forwarded_host.empty()) {
        return site != site_of(request.forwarded_host) && site != site_of(request.host);
    }
    // A proxy for TLS that does not pass on the host leaves nothing to compare with.
    const bool is_behind_proxy =
        request.origin.starts_with("https://") && is_loopback(host_name_in(request.host));
    return site != site_of(request.host) && !is_behind_proxy;
}

}  // namespace takt::detail
