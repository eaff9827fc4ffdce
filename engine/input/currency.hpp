#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace takt::detail {

/// An amount as a spreadsheet formats it, taken apart.
struct Priced {
    std::string number;  ///< With its sign, for `WrittenNumber`.
    std::string currency;
};

/// Reads such forms as `$1,234.50`, `-5 €`, `($5.00)`, `CHF 5` and the accountant's zero, `$ -`.
/// Nothing if the text names no currency.
std::optional<Priced> split_currency(std::string_view text);

}  // namespace takt::detail
