#include "input/unicode.hpp"

#include <takt/text.hpp>

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <memory>
#include <vector>

namespace takt::frontend {
namespace {

const utf8proc_uint8_t* bytes_of(std::string_view text) {
    return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

utf8proc_ssize_t size_of(std::string_view text) {
    return static_cast<utf8proc_ssize_t>(text.size());
}

constexpr auto normal_form_c = static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE);

/// Returns the code points of valid UTF-8, with each composed character decomposed.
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

// Does the steps of `utf8proc_map` by hand, because that function bubble-sorts combining marks.
std::string composed(std::string_view text) {
    if (is_ascii(text) || valid_utf8(text) != text) {
        return std::string{text};
    }
    std::vector<utf8proc_int32_t> points = decomposed(text);
    put_marks_in_order(points);
    points.push_back(0);  // The UTF-8 overwrites the code points, and needs room for a NUL.
    const utf8proc_ssize_t size =
        utf8proc_reencode(points.data(), std::ssize(points) - 1, normal_form_c);
    return {reinterpret_cast<const char*>(points.data()), static_cast<std::size_t>(size)};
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
        const auto space =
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

std::string without_case_or_width(std::string_view name) {
    constexpr std::size_t longest = 1024;  // utf8proc takes quadratic time over a run of marks.
    if (is_ascii(name) || name.size() > longest) {
        return ascii_lower(name);
    }
    const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> plain{
        utf8proc_NFKC_Casefold(
            reinterpret_cast<const utf8proc_uint8_t*>(std::string{name}.c_str())),
        std::free};
    return plain ? reinterpret_cast<const char*>(plain.get()) : std::string{name};
}

}  // namespace takt::frontend
