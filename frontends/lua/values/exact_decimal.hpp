#pragma once

// The exact decimal type, which `takt.exact_decimals()` turns on. Each value is a `Decimal<18>`.

#include "lua/lua.hpp"

#include <takt/value.hpp>

#include <optional>

namespace takt::frontend {

using ExactDecimal = Decimal<18>;

/// Makes this VM give decimals to its script as exact values, and pushes their constructor.
void open_exact_decimals(Lua lua);

/// Pushes a `Decimal` of any places. Throws `Error` if it is too large for an `ExactDecimal`.
void push_exact_decimal(Lua lua, ValueView amount);

/// Returns the value at `at` if it is an exact decimal.
std::optional<ExactDecimal> test_exact_decimal(Lua lua, int at);

/// Stores an exact decimal in a number of any kind. Throws `Error` rather than round it to fit a
/// `Decimal` or an integer.
void store_exact_decimal(ExactDecimal amount, ValueRef number);

}  // namespace takt::frontend
