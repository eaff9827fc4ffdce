#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace takt::frontend {

bool is_ascii(std::string_view text);

inline bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

/// Returns Unicode normal form C, so that names with composed and decomposed accents are equal.
std::string composed(std::string_view text);

/// Whether a byte is an ASCII letter, digit or sign, and so cannot be part of any space character.
inline bool is_visible_ascii(char byte) {
    return static_cast<signed char>(byte) > ' ';
}

/// The out-of-line slow path of `trimmed`.
std::string_view without_blanks(std::string_view text);

/// Strips leading and trailing spaces, tabs, no-break spaces and zero-width characters.
inline std::string_view trimmed(std::string_view text) {
    return text.empty() || (is_visible_ascii(text.front()) && is_visible_ascii(text.back()))
               ? text
               : without_blanks(text);
}

/// Trims `text`, and replaces each run of spaces of any kind, tabs and line ends with one space.
std::string single_spaced(std::string_view text);

/// Returns a key that is equal for names that differ only in case or width (Unicode's
/// NFKC_Casefold). A name of over 1,024 bytes has only its ASCII letters folded.
std::string without_case_or_width(std::string_view name);

}  // namespace takt::frontend
