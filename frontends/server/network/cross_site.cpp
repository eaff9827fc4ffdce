#include "server/network/cross_site.hpp"

#include <takt/text.hpp>

#include <libpsl.h>

namespace takt::frontend {
namespace {

/// Returns the host in "name:port" or "[::1]:port". For a comma-separated list, returns the first.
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

/// Returns "example.co.uk" for "games.example.co.uk". An IP address or bare name is its own site.
std::string site_of(std::string_view authority) {
    const std::string host = host_name_in(authority);
    const char* domain =
        is_address(host) ? nullptr : ::psl_registrable_domain(::psl_builtin(), host.c_str());
    return domain == nullptr ? host : domain;
}

}  // namespace

bool is_cross_site(const OriginHeaders& request) {
    // Browsers send Sec-Fetch-Site only to HTTPS and loopback addresses.
    if (!request.fetch_site.empty()) {
        return request.fetch_site == "cross-site";
    }
    // A cross-origin page can add Takt-Page only after a CORS preflight, which only allowed origins
    // pass.
    if (request.origin.empty() || !request.page.empty()) {
        return false;
    }
    const std::size_t scheme_end = request.origin.find("://");
    if (scheme_end == std::string_view::npos) {
        return true;  // The origin is "null", as from a sandboxed frame.
    }
    const std::string site = site_of(request.origin.substr(scheme_end + 3));
    if (!request.forwarded_host.empty()) {
        return site != site_of(request.forwarded_host) && site != site_of(request.host);
    }
    // A TLS proxy that does not forward the Host header leaves nothing to compare the origin with.
    const bool is_behind_proxy =
        request.origin.starts_with("https://") && is_loopback(host_name_in(request.host));
    return site != site_of(request.host) && !is_behind_proxy;
}

bool is_same_origin(const OriginHeaders& request) {
    const auto is_at = [&](std::string_view hosts) {
        return request.origin.ends_with("://" + ascii_lower(hosts.substr(0, hosts.find(','))));
    };
    return request.fetch_site == "same-origin" || is_at(request.host) ||
           is_at(request.forwarded_host);
}

bool is_cross_origin(const OriginHeaders& request) {
    return request.fetch_site.empty()
               ? !request.origin.empty() && !is_same_origin(request)
               : request.fetch_site != "same-origin" && request.fetch_site != "none";
}

bool is_to_loopback(const OriginHeaders& request) {
    return is_loopback(host_name_in(request.host));
}

}  // namespace takt::frontend
