#pragma once

#include "types/numbers.hpp"

#include <takt/detail/lane.hpp>

#include <cmath>

namespace takt::detail {

/// Applies an add or subtract to `number`, which is of no use afterwards unless this gives `none`.
template <class Number>
Code add_amount(const UpdateRecord& update, Number& number) {
    const auto amount =
        load<Number>(sizeof number > sizeof update.amount ? update.value : &update.amount);
    bool overflows = false;
    if constexpr (std::is_floating_point_v<Number>) {
        if (!std::isfinite(amount)) {
            return Code::does_not_fit;
        }
        const Number old =
            std::exchange(number, update.verb == Verb::add ? number + amount : number - amount);
        overflows = std::isfinite(old) && !std::isfinite(number);
    } else {
        overflows = update.verb == Verb::add ? __builtin_add_overflow(number, amount, &number)
                                             : __builtin_sub_overflow(number, amount, &number);
    }
    return overflows ? Code::overflow : Code::none;
}

}  // namespace takt::detail
