// Takes the place of transcoding_icu.cpp on Windows, for which Debian has no ICU.

#include "experiment/input/transcoding.hpp"

#include <boost/locale/encoding_utf.hpp>
#include <boost/winapi/character_code_conversion.hpp>

#include <algorithm>
#include <cstring>

namespace takt::frontend {
namespace {

std::string from_utf16(std::string bytes, bool is_big_endian) {
    using Unit = char16_t;
    using Traits = boost::locale::utf::utf_traits<Unit>;
    std::basic_string<Unit> units(bytes.size() / sizeof(Unit), Unit{});
    for (std::size_t i = 0; is_big_endian && i != units.size(); ++i) {
        std::swap(bytes[2 * i], bytes[2 * i + 1]);
    }
    std::memcpy(units.data(), bytes.data(), units.size() * sizeof(Unit));
    auto sound = units.begin();
    for (auto next = sound; next != units.end() && Traits::decode(next, units.end()) < 0x110000;) {
        sound = next;
    }
    const bool is_whole = sound == units.end() && bytes.size() % sizeof(Unit) == 0;
    units.erase(sound, units.end());
    return boost::locale::conv::utf_to_utf<char>(units) + (is_whole ? "" : "\xFF\n");
}

}  // namespace

std::string to_utf8(std::string_view bytes, const char* encoding) {
    const std::string_view name{encoding};
    if (name.starts_with("UTF")) {
        return from_utf16(std::string{bytes}, name.ends_with("BE"));
    }
    std::wstring units(bytes.size(), L'\0');
    const auto size = static_cast<int>(bytes.size());
    boost::winapi::MultiByteToWideChar(1252, 0, bytes.data(), size, units.data(), size);
    return boost::locale::conv::utf_to_utf<char>(units);
}

}  // namespace takt::frontend
