#include "server/network/allowed_origins.hpp"

#include <takt/error.hpp>
#include <takt/text.hpp>

#include <boost/url/parse.hpp>

namespace takt::frontend {
namespace {

/// Returns an origin as browsers write it: in lower case, and with no default port or final slash.
std::string as_browsers_send(const std::string& origin) {
    const std::string lower = ascii_lower(origin);
    const auto url = boost::urls::parse_uri(lower);
    if (!url || url->encoded_host().empty() || url->encoded_path().size() > 1 || url->has_query() ||
        url->has_fragment() || url->has_userinfo() || lower.find('*') != std::string::npos) {
        throw Error{in_quotes(origin) +
                    " is not an origin: give a scheme, a host and any port, as in "
                    "http://localhost:5173, or give *"};
    }
    const std::string scheme{url->scheme()};
    const std::string port{url->port()};
    const bool is_default =
        port.empty() || (scheme == "http" && port == "80") || (scheme == "https" && port == "443");
    return scheme + "://" + std::string{url->encoded_host()} + (is_default ? "" : ':' + port);
}

}  // namespace

AllowedOrigins::AllowedOrigins(const std::vector<std::string>& origins) {
    for (const std::string& origin : origins) {
        origins_.push_back(origin == "*" ? origin : as_browsers_send(origin));
    }
}

const std::string* AllowedOrigins::find(std::string_view origin) const {
    const auto found = std::ranges::find_if(
        origins_, [&](const std::string& allowed) { return allowed == origin || allowed == "*"; });
    return origin.empty() || found == origins_.end() ? nullptr : &*found;
}

bool AllowedOrigins::excludes(const OriginHeaders& request) const {
    return !origins_.empty() && !request.origin.empty() && find(request.origin) == nullptr &&
           !is_same_origin(request);
}

}  // namespace takt::frontend
