// Serving models from a Python process, whose rules then run on the server's threads.

#include "python/native/model.hpp"

#ifdef TAKT_WITH_SERVER
#include <takt/server.hpp>
#endif

namespace takt::python {

#ifdef TAKT_WITH_SERVER
namespace {

/// The server's threads take the GIL to run rules, so it is released whenever they are waited for.
class Serving {
public:
    Serving(const py::list& built, const std::string& host, std::uint16_t port,
            const std::string& data) {
        std::vector<Model> models;
        for (const py::handle each : built) {
            models.push_back(each.cast<const BuiltModel&>().model);
        }
        const py::gil_scoped_release others_may_run;
        server_ = std::make_unique<Server>(models,
                                           ServerOptions{.host = host, .port = port, .data = data});
        port_ = server_->port();
    }

    [[nodiscard]] std::uint16_t port() const { return port_; }

    void stop() {
        std::unique_ptr<Server> stopping = std::move(server_);
        const py::gil_scoped_release others_may_run;
        stopping.reset();
    }

private:
    std::unique_ptr<Server> server_;
    std::uint16_t port_ = 0;
};

}  // namespace
#endif

void bind_serving([[maybe_unused]] py::module_& module) {
#ifdef TAKT_WITH_SERVER
    py::class_<Serving>(module, "Serving")
        .def(py::init<const py::list&, const std::string&, std::uint16_t, const std::string&>())
        .def("port", &Serving::port)
        .def("stop", &Serving::stop);
#endif
}

}  // namespace takt::python
