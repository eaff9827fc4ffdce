#pragma once

#include "server/reply.hpp"

namespace takt::frontend {

/// The interface through which a match sends to a client. Thread-safe; never blocks or throws.
class Listener {
public:
    Listener() = default;
    Listener(const Listener&) = delete;
    Listener& operator=(const Listener&) = delete;
    virtual ~Listener() = default;

    /// Messages that are sent in quick succession leave in one write.
    virtual void send(SharedText message) = 0;

    /// Calls `more` once every queued message has been written.
    virtual void when_drained(std::function<void()> more) = 0;

    /// Sends an error as the last message, and closes the connection.
    virtual void close_with(const Reply& error) = 0;
};

}  // namespace takt::frontend
