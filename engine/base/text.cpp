#include "base/utf8.hpp"

#include <takt/error.hpp>
#include <takt/text.hpp>

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <mutex>
#include <numeric>
#include <set>

namespace takt {

using detail::utf8_length;

std::string valid_utf8(std::string_view text) {
    std::string result;
    result.reserve(text.size());
    for (std::size_t length = 0; !text.empty();
         text.remove_prefix(std::max<std::size_t>(length, 1))) {
        length = utf8_length(text);
        result += length == 0 ? "\uFFFD" : text.substr(0, length);
    }
    return result;
}

std::string escape_controls(std::string_view text) {
    std::string result;
    for (std::size_t length = 0; !text.empty();
         text.remove_prefix(std::max<std::size_t>(length, 1))) {
        length = utf8_length(text);
        // U+0080 to U+009F are controls too, and some terminals obey them.
        const auto last = static_cast<unsigned char>(text[length == 2 ? 1 : 0]);
        const bool is_high_control = length == 2 && text[0] == '\xC2' && last < 0xA0U;
        if (length == 0 || is_high_control || last < 0x20U || last == 0x7FU) {
            result += fmt::format("\\x{:02x}", last);
        } else {
            result += text.substr(0, length);
        }
    }
    return result;
}

std::string in_quotes(std::string_view text) {
    constexpr std::size_t longest = 120;
    std::size_t end = std::min(text.size(), longest);
    while (end < text.size() && (static_cast<unsigned char>(text[end]) & 0xC0U) == 0x80U) {
        ++end;  // Never cut a UTF-8 sequence.
    }
    return '"' + escape_controls(text.substr(0, end)) + (end < text.size() ? "...\"" : "\"");
}

std::string join(const std::vector<std::string>& words, std::string_view separator) {
    std::string result;
    for (const std::string& word : words) {
        result += &word == words.data() ? std::string_view{} : separator;
        result += word;
    }
    return result;
}

std::string hexadecimal(std::uint64_t hash) {
    return fmt::format("{:016x}", hash);
}

std::string ascii_lower(std::string_view text) {
    std::string result{text};
    for (char& letter : result) {
        if (letter >= 'A' && letter <= 'Z') {
            letter = static_cast<char>(letter - 'A' + 'a');
        }
    }
    return result;
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
    constexpr std::size_t longest = 128;  // The cost is quadratic, and input can be a megabyte.
    const std::string from = ascii_lower(a.substr(0, longest));
    const std::string to = ascii_lower(b.substr(0, longest));
    std::vector<std::size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    std::vector<std::size_t> above = row;
    std::vector<std::size_t> two_above = row;
    for (std::size_t i = 1; i <= from.size(); ++i) {
        two_above.swap(above);
        above.swap(row);
        row[0] = i;
        for (std::size_t j = 1; j <= to.size(); ++j) {
            const std::size_t change = from[i - 1] == to[j - 1] ? 0 : 1;
            row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + change});
            if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1]) {
                row[j] = std::min(row[j], two_above[j - 2] + 1);
            }
        }
    }
    return row.back();
}

std::string nearest_of(std::string_view wrong, const std::vector<std::string>& valid) {
    if (valid.empty()) {
        return "there are none";
    }
    // A name that contains the wrong one ("from_address" for "from") beats a short unrelated name.
    const std::string lower = ascii_lower(wrong);
    const auto score = [&](const std::string& name) {
        const std::size_t distance = edit_distance(wrong, name);
        const bool holds = ascii_lower(name).find(lower) != std::string::npos;
        return holds ? std::min<std::size_t>(2 * distance, 3) : 2 * distance;
    };
    std::string result = "the nearest is " + in_quotes(*std::ranges::min_element(valid, {}, score));
    constexpr std::size_t most_listed = 12;
    if (valid.size() > 1 && valid.size() <= most_listed) {
        std::vector<std::string> listed;
        std::ranges::transform(valid, std::back_inserter(listed), in_quotes);
        result += " (of " + join(listed) + ")";
    }
    return result;
}

std::string exception_text() {
    try {
        throw;
    } catch (const std::bad_alloc&) {
        throw;
    } catch (const std::exception& error) {
        return error.what();
    } catch (...) {
        return "an exception that is not a std::exception";
    }
}

SourceLocation SourceLocation::of(const std::string& file, std::uint32_t line) {
    static std::mutex mutex;
    static auto& names = *new std::set<std::string>;
    const std::lock_guard lock{mutex};
    return {names.insert(file).first->c_str(), line};
}

}  // namespace takt
