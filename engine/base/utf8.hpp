#pragma once

#include <boost/locale/utf.hpp>

#include <string_view>

namespace takt::detail {

/// Returns the length of the valid UTF-8 sequence at the start of `text`, or 0 if there is none.
inline std::size_t utf8_length(std::string_view text) {
    namespace utf = boost::locale::utf;
    const char* end = text.data();
    const utf::code_point point = utf::utf_traits<char>::decode(end, end + text.size());
    return point == utf::illegal || point == utf::incomplete
               ? 0
               : static_cast<std::size_t>(end - text.data());
}

}  // namespace takt::detail
