#include <takt/explorer.hpp>

#include "explorer/routes.hpp"
#include "server/network/network.hpp"
#include "server/worker_pool.hpp"

#include <future>

namespace takt {

// One thread does all the work, so the session needs no lock. A long search is many short requests.
struct Explorer::Parts {
    template <class Subject>
    Parts(const Subject& subject, const ExplorerOptions& options)
        : session{subject, options},
          site{{.port = options.port, .max_connections = 200}},
          network{site,
                  {[this](frontend::Request request, const frontend::ReplyCallback& answer) {
                       worker.post([this, request = std::move(request), answer] {
                           answer(reply_to(request));
                       });
                   },
                   [](const frontend::Request&) -> std::unique_ptr<frontend::SocketSession> {
                       throw frontend::HttpError{404, "the explorer has no WebSocket"};
                   }}} {}
    Parts(const Parts&) = delete;
    Parts& operator=(const Parts&) = delete;
    ~Parts() { worker.stop(frontend::WorkerPool::Clock::time_point::max()); }

    frontend::Reply reply_to(const frontend::Request& request) {
        try {
            return frontend::reading_request([&] { return explorer_reply(session, request); });
        } catch (...) {
            return site.reply_to_failure("a request has failed",
                                         {500, "the request has failed: see the terminal"});
        }
    }

    frontend::ExplorerSession session;
    frontend::Site site;
    frontend::WorkerPool worker{1};
    frontend::Network network;
};

Explorer::Explorer(const Model& model, const ExplorerOptions& options)
    : parts_{std::make_unique<Parts>(model, options)} {}

Explorer::Explorer(const std::vector<ExploredReplay>& replays, const ExplorerOptions& options)
    : parts_{std::make_unique<Parts>(replays, options)} {}

Explorer::~Explorer() = default;

std::string Explorer::url() const {
    return "http://127.0.0.1:" + std::to_string(parts_->network.port()) + '/';
}

Model Explorer::reload(const ReloadRequest& request) {
    std::packaged_task<Model()> task{[&] { return parts_->session.reload(request); }};
    std::future<Model> result = task.get_future();
    parts_->worker.post(
        [shared = std::make_shared<decltype(task)>(std::move(task))] { (*shared)(); });
    return result.get();
}

}  // namespace takt
