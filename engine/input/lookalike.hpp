#pragma once

#include <string>
#include <string_view>

namespace takt::detail {

/// The same for names that differ only in case or width: Unicode's NFKC_Casefold. One of over 1,024
/// bytes has only its ASCII letters folded.
std::string without_case_or_width(std::string_view name);

}  // namespace takt::detail
