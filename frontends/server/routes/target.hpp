#pragma once

#include "server/match/exact_numbers.hpp"

#include <optional>
#include <vector>

namespace takt::frontend {

/// Throws `HttpError` unless the result is UTF-8 with no control characters.
std::string percent_decoded(std::string_view text, bool is_in_query);

/// A request's path and query. The functions that read the query throw `HttpError` if it is bad.
class RouteTarget {
public:
    explicit RouteTarget(std::string_view target);

    /// The path, with any match id replaced by "ID", and any seat's name by "SEAT".
    [[nodiscard]] const std::string& path() const { return path_; }
    [[nodiscard]] const std::string& match() const { return match_; }
    [[nodiscard]] const std::string& seat() const { return seat_; }

    /// Throws unless each parameter is `numbers`, or is given once and is in `forms`, which is a
    /// text such as "after=N&limit=N".
    void allow_only(std::string_view forms) const;

    /// These return a parameter's value, if it is given.
    [[nodiscard]] std::optional<std::string> text(const std::string& name) const;
    [[nodiscard]] std::optional<std::int64_t> number(const std::string& name) const;
    [[nodiscard]] bool flag(const std::string& name) const;

    /// Returns the parameter `limit`, which may be from 1 to `most`.
    [[nodiscard]] std::int64_t limit(std::int64_t by_default, std::int64_t most) const;

    /// Returns the number format, which is exact if the query has `numbers=exact`.
    [[nodiscard]] NumberFormat numbers() const;

private:
    std::string path_;
    std::string match_;
    std::string seat_;
    std::vector<std::string> query_;  ///< Each element is `name=value`.
};

}  // namespace takt::frontend
