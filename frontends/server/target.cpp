#include "server/target.hpp"

#include "server/reply.hpp"

#include <charconv>

namespace takt::frontend {

RouteTarget::RouteTarget(std::string_view target) : path_{target.substr(0, target.find('?'))} {
    for (std::string_view rest = target.substr(path_.size()); rest.size() > 1;
         rest.remove_prefix(1 + query_.back().size())) {
        query_.emplace_back(rest.substr(1, rest.find('&', 1) - 1));
    }
    constexpr std::string_view matches = "/v1/matches/";
    if (path_.starts_with(matches)) {
        const std::size_t end = std::min(path_.find('/', matches.size()), path_.size());
        match_ = path_.substr(matches.size(), end - matches.size());
        path_.replace(matches.size(), match_.size(), "ID");
    }
}

std::optional<std::int64_t> RouteTarget::number(const std::string& name) const {
    std::optional<std::int64_t> found;
    for (const std::string& part : query_) {
        if (part.starts_with("numbers=")) {
            continue;
        }
        std::int64_t value = -1;
        const char* end = part.data() + part.size();
        if (found || !part.starts_with(name + '=') ||
            std::from_chars(part.data() + name.size() + 1, end, value).ptr != end || value < 0) {
            throw HttpError{400, "the query here is " + name + "=N, with a whole number"};
        }
        found = value;
    }
    return found;
}

NumberFormat RouteTarget::numbers() const {
    NumberFormat asked = NumberFormat::plain;
    for (const std::string& part : query_) {
        if (part == "numbers=exact") {
            asked = NumberFormat::exact;
        } else if (part.starts_with("numbers=")) {
            throw HttpError{400, "the only choice of numbers is numbers=exact"};
        }
    }
    return asked;
}

}  // namespace takt::frontend
