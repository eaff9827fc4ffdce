// Explains the actions that a session's `allows` keeps out of a tick.

#pragma once

#include <takt/report.hpp>

namespace takt::detail {

struct RefusedAction {
    std::size_t position = 0;  ///< Among all of the tick's actions, refused or not.
    std::uint32_t player = 0;
    Entity actor;
    std::string type;
};

/// Adds a receipt and a rejection for each of `refused`, which must be in order.
inline TickReport with_refusals(TickReport report, const std::vector<RefusedAction>& refused) {
    auto next_rejection = report.rejections.begin();
    for (const RefusedAction& action : refused) {
        Receipt receipt;
        receipt.code = Code::refused;
        receipt.reason =
            "player " + std::to_string(action.player) + " may not submit this " + action.type;
        receipt.rule = "allows";
        receipt.origin = "submitted";
        receipt.actor = action.actor;
        next_rejection =
            report.rejections.insert(next_rejection, static_cast<const Explanation&>(receipt)) + 1;
        report.receipts.insert(
            report.receipts.begin() + static_cast<std::ptrdiff_t>(action.position),
            std::move(receipt));
    }
    return report;
}

}  // namespace takt::detail
