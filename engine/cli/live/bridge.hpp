#pragma once

#include "cli/live/controls.hpp"
#include "cli/live/socket.hpp"
#include "input/datum.hpp"
#include "state/json_object.hpp"

#include <chrono>
#include <list>

namespace takt::detail {

/// Answers the requests of docs/reload.md, on the thread that ticks.
class Bridge {
public:
    Bridge(const std::string& path, Controls& controls) : listener_{path}, controls_{controls} {}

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
        std::unique_ptr<LineSocket> socket;
        bool follows_log = false;
        std::optional<std::string>
            stepping{};  ///< The id of a step. Its later requests wait for that.
        std::vector<Submitted> submitted{};
    };

    void hear(Client& client);
    void reply(Client& client, const std::string& id, const JsonObject& members, bool ok = true);

    /// Nothing if the answer comes later.
    std::optional<JsonObject> answer(Client& client, const std::string& id, const Datum& request);
    JsonObject reload(const Datum& request);
    JsonObject submit(Client& client, const std::string& id, const Datum& request);
    void rewind(const Datum& request);

    SocketListener listener_;
    Controls& controls_;
    std::list<Client> clients_;
};

}  // namespace takt::detail
