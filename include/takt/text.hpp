#pragma once

// The text functions behind Takt's messages, so that a front end's messages can match them.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace takt {

/// Replaces each byte that is not part of valid UTF-8 with U+FFFD.
std::string valid_utf8(std::string_view text);

/// Escapes each control character and each invalid UTF-8 byte as `\xNN`, so that the text stays on
/// one line and cannot control a terminal.
std::string escape_controls(std::string_view text);

/// Returns `escape_controls(text)` in double quotes, shortened if it is long.
///
///     throw takt::Error{"there is no good " + takt::in_quotes(name) + ": " +
///                       takt::nearest_of(name, goods)};
std::string in_quotes(std::string_view text);

/// Returns a hint such as `the nearest is "x" (of "x", "y")`, or `there are none`.
std::string nearest_of(std::string_view wrong, const std::vector<std::string>& valid);

/// Returns how many letter insertions, removals, changes or swaps turn `a` into `b`, ignoring case.
std::size_t edit_distance(std::string_view a, std::string_view b);

std::string join(const std::vector<std::string>& words, std::string_view separator = ", ");
std::string ascii_lower(std::string_view text);

/// Returns the 64-bit XXH3 hash of `bytes`, which is the same on every machine.
std::uint64_t digest(std::string_view bytes);

/// Formats a hash as Takt prints it, with all 16 digits.
std::string hexadecimal(std::uint64_t hash);

/// Returns the text of the exception that is being handled. Rethrows `std::bad_alloc` instead,
/// because running out of memory is not a rule's failure.
std::string exception_text();

/// Returns the name of each item, where `name` is a data member or a member function.
template <class Items>
std::vector<std::string> names_of(const Items& items) {
    std::vector<std::string> names;
    names.reserve(items.size());
    for (const auto& item : items) {
        if constexpr (requires { item.name(); }) {
            names.push_back(item.name());
        } else {
            names.push_back(item.name);
        }
    }
    return names;
}

}  // namespace takt
