#include "cli/commands.hpp"
#include "cli/progress_bar.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/ostream_sink.h>

namespace takt::frontend {

std::shared_ptr<spdlog::logger> logger_for(const Console& console) {
    auto logger = std::make_shared<spdlog::logger>(
        "takt", std::make_shared<spdlog::sinks::ostream_sink_mt>(console.err));
    logger->set_pattern((console.err_is_terminal ? erase_line : "") + std::string{"%l: %v"});
    return logger;
}

int lead_or_follow(const Ranks& ranks, const Console& console,
                   const std::function<int(const Console&)>& command) {
    std::ostream nowhere{nullptr};
    try {
        const int status = command(ranks.leads() ? console : Console{nowhere, nowhere});
        return ranks.leads() ? status : 0;
    } catch (const Error&) {  // Every rank has it, or has been retired.
        if (ranks.leads()) {
            throw;
        }
        return 0;
    } catch (const std::exception& error) {
        if (ranks.size() != 1) {
            console.err << "takt: " << error.what() << std::endl;
            ranks.abort(1);
        }
        throw;
    }
}

}  // namespace takt::frontend
