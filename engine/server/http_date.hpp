#pragma once

#include <array>
#include <cstdio>
#include <ctime>
#include <string_view>

namespace takt::detail {

/// The time now, as "Sun, 06 Nov 1994 08:49:37 GMT" in any locale. It is good until this thread's
/// next call.
inline std::string_view http_date() {
    constexpr std::array days{"Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"};
    constexpr std::array months{"Jan", "Feb", "Mar", "Apr", "May", "Jun",
                                "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};
    thread_local std::array<char, 80> text{};
    thread_local std::time_t written = -1;
    if (const std::time_t now = std::time(nullptr); now != written) {
        std::tm utc{};
        ::gmtime_r(&now, &utc);
        std::snprintf(text.data(), text.size(), "%s, %02d %s %04d %02d:%02d:%02d GMT",
                      days.at(static_cast<std::size_t>(utc.tm_wday)), utc.tm_mday,
                      months.at(static_cast<std::size_t>(utc.tm_mon)), utc.tm_year + 1900,
                      utc.tm_hour, utc.tm_min, utc.tm_sec);
        written = now;
    }
    return text.data();
}

}  // namespace takt::detail
