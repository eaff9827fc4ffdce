#include "server/network/site.hpp"

#include <spdlog/logger.h>

namespace takt::frontend {

void Site::warn(const std::string& text) const {
    (options.logger ? options.logger : default_logger())->warn("{}", escape_controls(text));
}

Reply Site::reply_to_failure(std::string_view place, const HttpError& otherwise) const {
    try {
        throw;
    } catch (const HttpError& refusal) {
        return Reply::error(refusal);
    } catch (const std::bad_alloc&) {
        warn(std::string{place} + ": out of memory");
        return Reply::error(503, "the server is out of memory for now: try again");
    } catch (...) {
        warn(std::string{place} + ": " + exception_text());
        return Reply::error(otherwise);
    }
}

}  // namespace takt::frontend
