#include "tick/log.hpp"

#include <takt/text.hpp>

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

// The logger is never destroyed, and is kept out of spdlog's registry, which belongs to the host.
std::shared_ptr<spdlog::logger> takt::default_logger() {
    static const auto& logger = *[] {
        auto* made = new std::shared_ptr{std::make_shared<spdlog::logger>(
            "takt", std::make_shared<spdlog::sinks::stderr_sink_mt>())};
        (*made)->set_pattern("takt: %l: %v");
        return made;
    }();
    return logger;
}

std::shared_ptr<spdlog::logger> takt::silent_logger() {
    return std::make_shared<spdlog::logger>("takt");
}

namespace takt::detail {
namespace {

spdlog::logger& logger_of(const Options& options) {
    return options.logger ? *options.logger : *default_logger();
}

}  // namespace

void log_warnings(const Options& options, const std::vector<std::string>& warnings) {
    for (const std::string& warning : warnings) {
        logger_of(options).warn("{}", escape_controls(warning));
    }
}

void log_reload(const Options& options, const ReloadReport& reload) {
    const std::string source = reload.name.empty() ? "the rules" : reload.name;
    if (!reload.applied) {
        return logger_of(options).error("could not reload {}, so nothing has changed: {}", source,
                                        escape_controls(reload.error));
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
