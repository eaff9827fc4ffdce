#include "c/handles.hpp"

using namespace takt;
using namespace takt::c;

#ifdef TAKT_WITH_LINK

takt_status takt_link_open(const char* host, int32_t port, takt_handle* link,
                           uint16_t* bound_port) {
    return guarded([&] {
        if (port < -1 || port > UINT16_MAX) {
            throw Error{"a port is from 0 to 65535, or -1 for none"};
        }
        const auto opened = std::make_shared<Link>(
            LinkOptions{port < 0 ? std::nullopt : std::optional{static_cast<std::uint16_t>(port)},
                        host == nullptr ? LinkOptions{}.host : host});
        give_handle(nullptr, opened, link);
        give(bound_port, opened->port());
    });
}

takt_status takt_link_connect(takt_handle link, const char* host, uint16_t port, const char* room) {
    return with(link, [&](Object& object) {
        Link& own = *object.as<std::shared_ptr<Link>>("a link");
        room == nullptr ? own.connect(required(host, "host"), port)
                        : own.join(required(host, "host"), port, room);
    });
}

takt_status takt_link_deliver(takt_handle link, takt_handle peer, const char** refusal) {
    return with(link, [&](Object& object) {
        Link& own = *object.as<std::shared_ptr<Link>>("a link");
        const Use other{peer};
        other->columns.clear();
        const std::vector<std::string> refusals =
            other->visit_peer([&](auto& each) { return own.deliver_to(each); });
        object.give("link_deliver", refusals.empty() ? "" : refusals.back(), refusal);
    });
}

takt_status takt_link_send(takt_handle link, takt_handle peer) {
    return with(link, [&](Object& object) {
        Link& own = *object.as<std::shared_ptr<Link>>("a link");
        Use {
            peer
            } -> visit_peer([&](const auto& each) { own.send_from(each); });
    });
}

#else

takt_status takt_link_open(const char* /*host*/, int32_t /*port*/, takt_handle* /*link*/,
                           uint16_t* /*bound_port*/) {
    return guarded([] {
        throw Error{
            "this library was built without ENet: send takt_messages over a transport of your own"};
    });
}

takt_status takt_link_connect(takt_handle link, const char* /*host*/, uint16_t /*port*/,
                              const char* /*room*/) {
    return with(link, [](const Object& object) { throw object.wrong_kind("a link"); });
}

takt_status takt_link_deliver(takt_handle link, takt_handle /*peer*/, const char** /*refusal*/) {
    return takt_link_connect(link, nullptr, 0, nullptr);
}

takt_status takt_link_send(takt_handle link, takt_handle /*peer*/) {
    return takt_link_connect(link, nullptr, 0, nullptr);
}

#endif
