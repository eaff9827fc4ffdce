#pragma once

#include <cstdint>
#include <stdexcept>

namespace takt {

/// A mistake in building a schedule or calling the API. The message names the thing and the mend.
/// A rejected update set is never an `Error`: it is a `Receipt`.
class [[gnu::visibility("default")]] Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Where a rule was registered. Stands in for `std::source_location`, which Clang 14 lacks.
struct SourceLocation {
    const char* file = "";
    std::uint32_t line = 0;

    /// As a default argument, the caller's place.
    static constexpr SourceLocation current(const char* file = __builtin_FILE(),
                                            std::uint32_t line = __builtin_LINE()) {
        return {file, line};
    }
};

}  // namespace takt
