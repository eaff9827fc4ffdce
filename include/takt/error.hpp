#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace takt {

/// Thrown for a mistake in building a schedule or calling the API. The message says what is wrong
/// and how to fix it. A rejected update set never throws `Error`: it is reported in a `Receipt`.
class [[gnu::visibility("default")]] Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Thrown when a save or a replay is truncated.
class [[gnu::visibility("default")]] CutOff : public Error {
public:
    using Error::Error;
};

/// Thrown when a tick of a replay has to be run again, and comes out differently.
class [[gnu::visibility("default")]] Diverged : public Error {
public:
    using Error::Error;
};

/// Where a rule was registered. Stands in for `std::source_location`, which Clang 14 lacks.
struct SourceLocation {
    const char* file = "";  ///< It is not copied, so it must last as long as the program.
    std::uint32_t line = 0;

    /// Returns a location in a file whose name is known only at run time, and keeps a copy of the
    /// name.
    static SourceLocation of(const std::string& file, std::uint32_t line);

    /// Returns the caller's location when used as a default argument.
    static constexpr SourceLocation current(const char* file = __builtin_FILE(),
                                            std::uint32_t line = __builtin_LINE()) {
        return {file, line};
    }
};

}  // namespace takt
