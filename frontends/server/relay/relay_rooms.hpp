#pragma once

#include "server/rate_limit.hpp"
#include "server/reply.hpp"

#include <list>
#include <map>
#include <mutex>

namespace takt::frontend {

/// Passes each message of a lockstep peer on to all others in its room. It reads none of them, and
/// a room exists only while it has members. Thread-safe.
class RelayRooms {
public:
    /// Is called on any thread, even just after its member has left. It must not block.
    using Delivery = std::function<void(const SharedText&)>;

    /// A place in a room, for as long as this object exists.
    class Member {
    public:
        /// Throws `HttpError` if the room is full.
        Member(RelayRooms& rooms, std::string room, Delivery deliver);
        Member(const Member&) = delete;
        Member& operator=(const Member&) = delete;
        ~Member();

        /// A message over the rate is dropped, as the network might have dropped it.
        void say(std::string_view message);

    private:
        RelayRooms& rooms_;
        std::string room_;
        std::list<Delivery>::iterator place_;
        RateLimit rate_;
    };

    /// `rate` is the messages a second that each member may send.
    explicit RelayRooms(std::uint32_t rate) : rate_{rate} {}

private:
    std::uint32_t rate_;
    std::mutex mutex_;
    std::map<std::string, std::list<Delivery>> members_;
};

}  // namespace takt::frontend
