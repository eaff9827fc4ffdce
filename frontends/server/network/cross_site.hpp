#pragma once

#include <string_view>

namespace takt::frontend {

/// The headers of a request that say where it comes from. Each is empty if it was not sent.
struct OriginHeaders {
    std::string_view fetch_site;  ///< `Sec-Fetch-Site`
    std::string_view origin;
    std::string_view host;
    std::string_view forwarded_host;  ///< `X-Forwarded-Host`
    std::string_view page;            ///< `Takt-Page`, which the server's own page sends.
};

/// Whether a browser sent the request on behalf of another site's page. As in browsers, all ports
/// and subdomains of one registered domain count as one site.
bool is_cross_site(const OriginHeaders& request);

/// Whether the request's origin has the host and port that the request was sent to.
bool is_same_origin(const OriginHeaders& request);

/// Whether a browser sent the request on behalf of any page but those at its own host and port.
bool is_cross_origin(const OriginHeaders& request);

bool is_to_loopback(const OriginHeaders& request);

}  // namespace takt::frontend
