#pragma once

#include <string_view>

namespace takt::detail {

/// The headers of a request that say where it comes from. Each is empty if it was not sent.
struct Provenance {
    std::string_view fetch_site;  ///< `Sec-Fetch-Site`
    std::string_view origin;
    std::string_view host;
    std::string_view forwarded_host;  ///< `X-Forwarded-Host`
    std::string_view page;            ///< `Takt-Page`, which the server's own page sends.
};

/// Whether a browser has sent the request for a page of another site. As for a browser, the ports
/// and subdomains of one registered domain are one site.
bool is_cross_site(const Provenance& request);

}  // namespace takt::detail
