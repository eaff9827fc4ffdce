#include "schedule/log.hpp"
#include "text/words.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

namespace takt::detail {
namespace {

/// The default is not in spdlog's registry, which belongs to the host.
spdlog::logger& logger_of(const Options& options) {
    static spdlog::logger& to_standard_error = []() -> spdlog::logger& {
        auto* logger =
            new spdlog::logger{"takt", std::make_shared<spdlog::sinks::stderr_sink_mt>()};
        logger->set_pattern("takt: %l: %v");
        return *logger;
    }();
    return options.logger ? *options.logger : to_standard_error;
}

}  // namespace

std::shared_ptr<spdlog::logger> silent_logger() {
    return std::make_shared<spdlog::logger>("takt");
}

void log_warnings(const Options& options, const std::vector<std::string>& warnings) {
    for (const std::string& warning : warnings) {
        logger_of(options).warn("{}", visible(warning));
    }
}

void log_reload(const Options& options, const ReloadReport& reload) {
    const std::string source = reload.name.empty() ? "the rules" : reload.name;
    if (!reload.applied) {
        return logger_of(options).error("could not reload {}, so nothing has changed: {}", source,
                                        visible(reload.error));
    }
    std::string changes;
    for (const auto& [what, names] : {std::pair{"; added ", &reload.added},
                                      {"; registered anew ", &reload.renewed},
                                      {"; removed ", &reload.removed},
                                      {"; migrated ", &reload.migrated}}) {
        changes += names->empty() ? "" : what + join(*names);
    }
    logger_of(options).info("reloaded {}{}", source, changes);
}

void log_failures(const Options& options, std::uint64_t tick,
                  const std::vector<Explanation>& failures) {
    constexpr std::size_t most = 10;
    for (std::size_t i = 0; i != std::min(failures.size(), most); ++i) {
        logger_of(options).error("tick {}: {}", tick, to_string(failures[i]));
    }
    if (failures.size() > most) {
        logger_of(options).error("tick {}: {} more failures", tick, failures.size() - most);
    }
}

}  // namespace takt::detail
