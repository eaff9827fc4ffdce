#pragma once

#include <string>
#include <string_view>

namespace takt::frontend {

/// Builds a JSON Patch (RFC 6902) from texts that the server has written, which have no spaces. It
/// works on the texts themselves, so every number keeps its digits.
class JsonPatch {
public:
    /// Adds the operations that turn `before` into `after` at `pointer`. An empty text stands for a
    /// value that is absent.
    void add_change(std::string_view pointer, std::string_view before, std::string_view after);

    [[nodiscard]] std::string text() const { return '[' + operations_ + ']'; }

private:
    // Each `path` is escaped as it is within a JSON string.
    void compare(const std::string& path, std::string_view before, std::string_view after);
    void compare_lists(const std::string& path, std::string_view before, std::string_view after);
    void compare_objects(const std::string& path, std::string_view before, std::string_view after);
    void add_operation(std::string_view name, const std::string& path, std::string_view value);

    std::string operations_;
};

}  // namespace takt::frontend
