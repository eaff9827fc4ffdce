#pragma once

#include "server/exact_numbers.hpp"

#include <optional>
#include <vector>

namespace takt::detail {

/// A request's path and query. What reads the query throws `Refusal` if it is wrong.
class RouteTarget {
public:
    explicit RouteTarget(std::string_view target);

    /// With "ID" for that of a match.
    [[nodiscard]] const std::string& path() const { return path_; }
    [[nodiscard]] const std::string& match() const { return match_; }

    /// The value of `name=N`. The query may hold only that, and `numbers`.
    [[nodiscard]] std::optional<std::int64_t> number(const std::string& name) const;

    /// What `numbers=exact` asks for.
    [[nodiscard]] Numbers numbers() const;

private:
    std::string path_;
    std::string match_;
    std::vector<std::string> query_;  ///< Each `name=value`.
};

}  // namespace takt::detail
