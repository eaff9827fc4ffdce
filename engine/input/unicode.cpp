#include "input/unicode.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <vector>

namespace takt::detail {
namespace {

const utf8proc_uint8_t* bytes_of(std::string_view text) {
    return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

utf8proc_ssize_t size_of(std::string_view text) {
    return static_cast<utf8proc_ssize_t>(text.size());
}

constexpr auto normal_form_c = static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE);

/// The code points of valid UTF-8, with each composed letter in its parts.
std::vector<utf8proc_int32_t> decomposed(std::string_view text) {
    std::vector<utf8proc_int32_t> points;
    while (!text.empty()) {
        utf8proc_int32_t point = 0;
        text.remove_prefix(
            static_cast<std::size_t>(utf8proc_iterate(bytes_of(text), size_of(text), &point)));
        std::array<utf8proc_int32_t, 4> parts{};  // Unicode's longest canonical decomposition.
        const utf8proc_ssize_t count =
            utf8proc_decompose_char(point, parts.data(), std::ssize(parts), normal_form_c, nullptr);
        points.insert(points.end(), parts.begin(),
                      parts.begin() + std::min(count, std::ssize(parts)));
    }
    return points;
}

/// Unicode's canonical ordering: a stable sort of each run of marks by combining class.
void put_marks_in_order(std::vector<utf8proc_int32_t>& points) {
    const auto class_of = [](utf8proc_int32_t point) {
        return utf8proc_get_property(point)->combining_class;
    };
    for (auto run = points.begin(); run != points.end();) {
        const auto end = std::ranges::find(run, points.end(), 0, class_of);
        std::ranges::stable_sort(run, end, {}, class_of);
        run = end == points.end() ? end : end + 1;
    }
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

// These are the steps of `utf8proc_map`, which would put the marks in order with a bubble sort.
std::string composed(std::string_view text) {
    if (is_ascii(text) || !is_utf8(text)) {
        return std::string{text};
    }
    std::vector<utf8proc_int32_t> points = decomposed(text);
    put_marks_in_order(points);
    const utf8proc_ssize_t count =
        utf8proc_normalize_utf32(points.data(), std::ssize(points), normal_form_c);
    points.resize(static_cast<std::size_t>(count));
    std::string result;
    for (const utf8proc_int32_t point : points) {
        append_utf8(result, static_cast<std::uint32_t>(point));
    }
    return result;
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
