#pragma once

#include "server/reply.hpp"

namespace takt::detail {

/// A client's stream, as a match sees it. Any thread may use it, and nothing waits or throws.
class Listener {
public:
    Listener() = default;
    Listener(const Listener&) = delete;
    Listener& operator=(const Listener&) = delete;
    virtual ~Listener() = default;

    virtual void send(SharedText message) = 0;

    /// Calls `more` once all that has been sent is written.
    virtual void when_drained(std::function<void()> more) = 0;

    /// Sends a last message, and closes.
    virtual void close_with(SharedText message) = 0;
};

}  // namespace takt::detail
