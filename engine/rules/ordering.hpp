#pragma once

#include <takt/detail/rule.hpp>

namespace takt::detail {

/// A rule in plan order.
struct Ordered {
    const Rule* rule;

    /// The positions, all lower, of the rules that `before` and `after` put directly ahead of it.
    std::vector<std::uint32_t> predecessors;
};

/// Registration order, changed only by `before` and `after`: a stable topological sort. A target
/// that is not among `rules` adds a line to `warnings`. A cycle throws, naming `group`.
std::vector<Ordered> plan_order(const std::vector<const Rule*>& rules, const std::string& group,
                                std::vector<std::string>& warnings);

}  // namespace takt::detail
