#pragma once

#include <takt/detail/rule.hpp>

namespace takt::detail {

/// A rule in plan order.
struct Ordered {
    const Rule* rule;

    /// The positions of the rules that `before` and `after` put directly ahead of this rule.
    std::vector<std::uint32_t> predecessors;
};

/// Rule `first` must run before rule `second`. Both are positions in registration order.
struct Edge {
    std::uint32_t first;
    std::uint32_t second;
};

/// Returns a stable topological sort of `rules` by `edges`. Rules that form a cycle are reported in
/// `cycles`, with `group` in the message, and are sorted without the edges among them.
std::vector<Ordered> plan_order(const std::vector<const Rule*>& rules, std::vector<Edge> edges,
                                const std::string& group, std::vector<Cycle>& cycles);

}  // namespace takt::detail
