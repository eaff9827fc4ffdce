#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace takt::detail {

bool is_ascii(std::string_view text);
bool is_utf8(std::string_view text);
void append_utf8(std::string& text, std::uint32_t code_point);
std::string from_windows_1252(std::string_view bytes);

/// Normal form C, so that a name is the same whether its accents are composed or not.
std::string composed(std::string_view text);

/// Whether a byte is an ASCII letter, digit or sign, and so no part of any kind of space.
inline bool is_visible_ascii(char byte) {
    return static_cast<signed char>(byte) > ' ';
}

/// The part of `trimmed` that is not worth inlining.
std::string_view without_blanks(std::string_view text);

/// Without leading and trailing spaces, tabs, no-break spaces and zero-width marks.
inline std::string_view trimmed(std::string_view text) {
    return text.empty() || (is_visible_ascii(text.front()) && is_visible_ascii(text.back()))
               ? text
               : without_blanks(text);
}

/// Trimmed, and with one plain space for each run of spaces of any kind, tabs and line ends.
std::string single_spaced(std::string_view text);

}  // namespace takt::detail
