#pragma once

// The pieces that error messages are made of.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace takt::detail {

/// The length of the well-formed UTF-8 sequence that a text starts with, or 0. It is not empty.
std::size_t utf8_length(std::string_view text);

/// With U+FFFD for each byte that is no part of such a sequence.
std::string well_formed(std::string_view text);

/// With each control character and each such byte as `\xNN`, so that it stays on its line and
/// leaves a terminal alone.
std::string visible(std::string_view text);

/// The same in double quotes, and shortened if long.
std::string in_quotes(std::string_view text);

std::string join(const std::vector<std::string>& words, std::string_view separator = ", ");

/// All 16 digits.
std::string hexadecimal(std::uint64_t hash);

std::string ascii_lower(std::string_view text);

/// How many letters must be inserted, removed, changed or swapped, ignoring case.
std::size_t edit_distance(std::string_view a, std::string_view b);

/// `the nearest is "x" (of: x, y)`, or `there are none`.
std::string nearest_of(std::string_view wrong, const std::vector<std::string>& valid);

/// The name of each of `items`.
template <class Items>
std::vector<std::string> names_of(const Items& items) {
    std::vector<std::string> names;
    names.reserve(items.size());
    for (const auto& item : items) {
        names.push_back(item.name);
    }
    return names;
}

}  // namespace takt::detail
