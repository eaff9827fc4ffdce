#include "python/native/convert.hpp"

#include <takt/text.hpp>

#include <spdlog/details/null_mutex.h>
#include <spdlog/logger.h>
#include <spdlog/sinks/base_sink.h>

namespace takt::python {
namespace {

/// The GIL takes the place of a mutex.
class PythonSink final : public spdlog::sinks::base_sink<spdlog::details::null_mutex> {
    void sink_it_(const spdlog::details::log_msg& message) override {
        const py::gil_scoped_acquire gil;
        package().log(message.level >= spdlog::level::err,
                      text_to_python({message.payload.data(), message.payload.size()}));
    }

    void flush_() override {}
};

void connect(const py::kwargs& given) {
    package() = {given["entity"],   given["decimal"],  given["error"],     given["rejected"],
                 given["if_alive"], given["resource"], given["target_of"], given["class_of"],
                 given["typed"],    given["log"],      given["reworded"]};
}

}  // namespace

Package& package() {
    static Package& only = *new Package;
    return only;
}

std::shared_ptr<spdlog::logger> python_logger() {
    static const auto logger =
        std::make_shared<spdlog::logger>("takt", std::make_shared<PythonSink>());
    return logger;
}

PYBIND11_MODULE(_takt, module) {
    py::register_local_exception_translator([](std::exception_ptr thrown) {
        try {
            std::rethrow_exception(std::move(thrown));
        } catch (...) {
            raise_in_python();
        }
    });
    module.attr("version") = TAKT_VERSION;
    module.def("connect", connect).def("nearest_of", nearest_of);
    for (const auto bind :
         {bind_types, bind_values, bind_reading, bind_updating, bind_judging, bind_random,
          bind_models, bind_simulations, bind_collecting, bind_matches, bind_serving,
          bind_explaining, bind_experiments, bind_arrow}) {
        bind(module);
    }
}

}  // namespace takt::python
