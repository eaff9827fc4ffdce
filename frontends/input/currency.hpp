#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace takt::frontend {

/// An amount of money as a spreadsheet formats it, split into its number and its currency.
struct CurrencyAmount {
    std::string number;  ///< Includes the sign. `WrittenNumber` parses it.
    std::string currency;
};

/// Parses such forms as `$1,234.50`, `-5 €`, `($5.00)`, `CHF 5` and the accounting zero, `$ -`.
/// Returns nullopt if the text names no currency.
std::optional<CurrencyAmount> split_currency(std::string_view text);

}  // namespace takt::frontend
