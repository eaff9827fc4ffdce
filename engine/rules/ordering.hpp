#pragma once

#include <takt/detail/rule.hpp>

namespace takt::detail {

/// A rule in plan order.
struct Ordered {
    const Rule* rule;

    /// The positions, all lower, of the rules that `before` and `after` put directly ahead of it.
    std::vector<std::uint32_t> predecessors;
};

/// One rule is to run before another. Both are positions in a list in registration order.
struct Edge {
    std::uint32_t first;
    std::uint32_t second;
};

/// Registration order, changed only by `edges`: a stable topological sort. Rules that wait for each
/// other are added to `cycles`, naming `group`, and are sorted without the edges among them.
std::vector<Ordered> plan_order(const std::vector<const Rule*>& rules, std::vector<Edge> edges,
                                const std::string& group, std::vector<Cycle>& cycles);

}  // namespace takt::detail
