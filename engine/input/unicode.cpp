#include "input/unicode.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>

namespace takt::detail {
namespace {

const utf8proc_uint8_t* bytes_of(std::string_view text) {
    return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

utf8proc_ssize_t size_of(std::string_view text) {
    return static_cast<utf8proc_ssize_t>(text.size());
}

}  // namespace

bool is_ascii(std::string_view text) {
    unsigned char bits = 0;
    for (const char letter : text) {
        bits |= static_cast<unsigned char>(letter);
    }
    return bits < 0x80U;
}

bool is_utf8(std::string_view text) {
    while (!text.empty()) {
        if (static_cast<unsigned char>(text.front()) < 0x80U) {
            text.remove_prefix(1);
            continue;
        }
        utf8proc_int32_t code_point = 0;
        const utf8proc_ssize_t length =
            utf8proc_iterate(bytes_of(text), size_of(text), &code_point);
        if (length <= 0) {
            return false;
        }
        text.remove_prefix(static_cast<std::size_t>(length));
    }
    return true;
}

void append_utf8(std::string& text, std::uint32_t code_point) {
    std::array<utf8proc_uint8_t, 4> bytes{};
    const utf8proc_ssize_t length =
        utf8proc_encode_char(static_cast<utf8proc_int32_t>(code_point), bytes.data());
    text.append(bytes.begin(), bytes.begin() + length);
}

std::string from_windows_1252(std::string_view bytes) {
    // Bytes 0x80 to 0x9F. Every other byte is its own code point.
    constexpr std::array<std::uint16_t, 32> differing{
        0x20AC, 0x0081, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021, 0x02C6, 0x2030, 0x0160,
        0x2039, 0x0152, 0x008D, 0x017D, 0x008F, 0x0090, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
        0x2013, 0x2014, 0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0x009D, 0x017E, 0x0178};
    std::string text;
    for (const char byte : bytes) {
        const auto code = static_cast<unsigned char>(byte);
        append_utf8(text, code >= 0x80U && code < 0xA0U ? differing[code - 0x80U] : code);
    }
    return text;
}

std::string composed(std::string_view text) {
    if (is_ascii(text)) {
        return std::string{text};
    }
    utf8proc_uint8_t* mapped = nullptr;
    const utf8proc_ssize_t length =
        utf8proc_map(bytes_of(text), size_of(text), &mapped,
                     static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE));
    const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner{mapped, std::free};
    return length < 0 ? std::string{text} : std::string{mapped, mapped + length};
}

std::string_view without_blanks(std::string_view text) {
    constexpr std::array<std::string_view, 7> blanks{" ",      "\t",     "\u00A0", "\u202F",
                                                     "\u3000", "\u200B", "\uFEFF"};
    for (std::size_t before = 0;
         !text.empty() && before != text.size() &&
         !(is_visible_ascii(text.front()) && is_visible_ascii(text.back()));) {
        before = text.size();
        for (const std::string_view blank : blanks) {
            text.remove_prefix(text.starts_with(blank) ? blank.size() : 0);
            text.remove_suffix(text.ends_with(blank) ? blank.size() : 0);
        }
    }
    return text;
}

std::string single_spaced(std::string_view text) {
    constexpr std::array<std::string_view, 7> spaces{" ",      "\t",     "\r",    "\n",
                                                     "\u00A0", "\u202F", "\u3000"};
    std::string result;
    result.reserve(text.size());
    while (!text.empty()) {
        const auto starts = [&](std::string_view space) { return text.starts_with(space); };
        const auto* space =
            is_visible_ascii(text.front()) ? spaces.end() : std::ranges::find_if(spaces, starts);
        if (space == spaces.end()) {
            result += text.front();
        } else if (!result.ends_with(' ')) {
            result += ' ';
        }
        text.remove_prefix(space == spaces.end() ? 1 : space->size());
    }
    return std::string{trimmed(result)};
}

}  // namespace takt::detail
