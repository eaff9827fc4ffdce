#pragma once

#include "server/network/allowed_origins.hpp"
#include "server/reply.hpp"

#include <takt/server.hpp>

#include <atomic>

namespace takt::frontend {

/// What a `Network` needs of the program that it serves: its limits, its counters and its log.
class Site {
public:
    explicit Site(ServerOptions settings) : options{std::move(settings)} {}
    Site(const Site&) = delete;
    Site& operator=(const Site&) = delete;
    virtual ~Site() = default;

    void warn(const std::string& text) const;

    /// Returns the reply for the exception being handled. Anything but an `HttpError` is logged,
    /// prefixed with `place`, and yields `otherwise`, or status 503 for a lack of memory.
    [[nodiscard]] virtual Reply reply_to_failure(std::string_view place,
                                                 const HttpError& otherwise) const;

    const ServerOptions options;
    const AllowedOrigins origins{options.allowed_origins};

    std::atomic<std::uint64_t> refused = 0;
    std::atomic<std::uint64_t> connections = 0;
};

}  // namespace takt::frontend
