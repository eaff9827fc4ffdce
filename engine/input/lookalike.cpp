#include "input/lookalike.hpp"

#include "input/unicode.hpp"
#include "text/words.hpp"

#include <utf8proc.h>

#include <cstdlib>
#include <memory>

namespace takt::detail {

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

}  // namespace takt::detail
