#pragma once

#include "server/network/cross_site.hpp"

#include <string>
#include <vector>

namespace takt::frontend {

/// The origins whose pages may read the server's replies and open its streams.
class AllowedOrigins {
public:
    /// Throws `Error` for anything but an origin or "*".
    explicit AllowedOrigins(const std::vector<std::string>& origins);

    /// Returns the value for `Access-Control-Allow-Origin`, or null if `origin` is not allowed.
    [[nodiscard]] const std::string* find(std::string_view origin) const;

    /// Whether some origins are listed, and the request is from a page of none of them nor of the
    /// server's own.
    [[nodiscard]] bool excludes(const OriginHeaders& request) const;

private:
    std::vector<std::string> origins_;
};

}  // namespace takt::frontend
