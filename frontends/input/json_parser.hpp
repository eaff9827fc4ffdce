#pragma once

#include "input/untyped_value.hpp"

#include <memory>

namespace takt::frontend {

inline constexpr std::size_t max_json_depth = 64;

/// Throws `Error` unless `text` is exactly one JSON value.
UntypedValue parse_json(std::string_view text);
UntypedValue parse_json_object(std::string_view text);

/// A reusable form of `parse_json`, which keeps its allocations from one text to the next.
class JsonParser {
public:
    JsonParser();
    JsonParser(const JsonParser&) = delete;
    JsonParser& operator=(const JsonParser&) = delete;
    ~JsonParser();

    /// The result is valid until the next call.
    UntypedValue& parse(std::string_view text);

private:
    struct State;

    std::unique_ptr<State> state_;
};

}  // namespace takt::frontend
