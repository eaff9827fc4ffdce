#pragma once

#include "server/exact_numbers.hpp"

#include <optional>
#include <vector>

namespace takt::frontend {

/// A request's path and query. The functions that read the query throw `HttpError` if it is bad.
class RouteTarget {
public:
    explicit RouteTarget(std::string_view target);

    /// The path, with any match id replaced by "ID".
    [[nodiscard]] const std::string& path() const { return path_; }
    [[nodiscard]] const std::string& match() const { return match_; }

    /// Returns N from `name=N`. The query may hold only that parameter and `numbers`.
    [[nodiscard]] std::optional<std::int64_t> number(const std::string& name) const;

    /// Returns the number format, which is exact if the query has `numbers=exact`.
    [[nodiscard]] NumberFormat numbers() const;

private:
    std::string path_;
    std::string match_;
    std::vector<std::string> query_;  ///< Each element is `name=value`.
};

}  // namespace takt::frontend
