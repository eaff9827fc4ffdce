#pragma once

#include "cli/live/controls.hpp"
#include "cli/live/socket.hpp"
#include "input/json_parser.hpp"

#include <takt/json_object.hpp>

#include <chrono>
#include <list>

namespace takt::frontend {

/// Answers the requests of docs/reload.md, on the thread that ticks.
class Bridge {
public:
    Bridge(const std::string& path, Controls& controls)
        : listener_{context_, path,
                    [this](std::shared_ptr<LineSocket> socket) { admit({std::move(socket)}); }},
          controls_{controls} {}

    /// Waits for at most this long, and answers what has come.
    void serve(std::chrono::nanoseconds most);

    void ticked(const TickReport& report);
    void logged(std::string_view level, std::string_view text);

private:
    struct Submitted {
        std::string id;
        std::size_t position;
    };

    struct Client {
        std::shared_ptr<LineSocket> socket;
        bool follows_log = false;
        std::optional<std::string>
            stepping{};  ///< The id of a step. Its later requests wait for that.
        std::vector<Submitted> submitted{};
    };

    void admit(Client client);
    void hear(Client& client);
    void reply(Client& client, const std::string& id, const JsonObject& members, bool ok = true);

    /// Nothing if the answer comes later.
    std::optional<JsonObject> answer(Client& client, const std::string& id,
                                     const UntypedValue& request);
    JsonObject reload(const UntypedValue& request);
    JsonObject submit(Client& client, const std::string& id, const UntypedValue& request);
    void rewind(const UntypedValue& request);

    boost::asio::io_context context_{1};
    SocketListener listener_;
    Controls& controls_;
    std::list<Client> clients_;
};

}  // namespace takt::frontend
