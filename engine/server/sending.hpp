#pragma once

#include <chrono>
#include <optional>

namespace takt::detail {

/// How the system is getting on with what was written to a TCP socket. Its buffer holds megabytes,
/// so the completion of writes says too little about a slow client.
struct Sending {
    /// Since it last sent data, which it does only while the client makes room. Only Linux tells.
    std::optional<std::chrono::steady_clock::duration> quiet_for;

    bool has_backlog = false;
};

Sending sending_on(int socket);

}  // namespace takt::detail
