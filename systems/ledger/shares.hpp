#pragma once

#include <takt/ledger.hpp>

namespace takt::ledger {

/// Returns why a split cannot be made, or an empty text.
std::string_view problem_with(const Split& order);

/// Returns the amount of each share, by the method of largest remainders. The split must have no
/// problem.
std::vector<Amount> amounts_of(const Split& order);

}  // namespace takt::ledger
