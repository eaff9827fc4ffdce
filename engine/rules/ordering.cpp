#include "rules/ordering.hpp"

#include "rules/rule_book.hpp"
#include "text/words.hpp"

#include <boost/container/flat_map.hpp>

#include <algorithm>
#include <queue>

namespace takt::detail {
namespace {

struct Node {
    std::vector<std::uint32_t> earlier;
    std::vector<std::uint32_t> later;
    std::size_t waiting = 0;  ///< How many of `earlier` have no position yet.
    std::uint32_t position = 0;
};

std::vector<Node> link(const std::vector<const Rule*>& rules, const std::string& group,
                       std::vector<std::string>& warnings) {
    boost::container::flat_map<std::string_view, std::uint32_t> by_name;
    for (std::uint32_t i = 0; i != rules.size(); ++i) {
        by_name.emplace(rules[i]->name, i);
    }
    std::vector<Node> nodes(rules.size());
    for (std::uint32_t i = 0; i != rules.size(); ++i) {
        for (const bool before : {true, false}) {
            for (const std::string& name : before ? rules[i]->before : rules[i]->after) {
                const auto other = by_name.find(name);
                if (other == by_name.end()) {
                    warnings.push_back(placed_label_of(*rules[i]) + " is to run " +
                                       (before ? "before " : "after ") + in_quotes(name) +
                                       ", which is not in " + group + ", so this has no effect");
                    continue;
                }
                const std::uint32_t first = before ? i : other->second;
                const std::uint32_t second = before ? other->second : i;
                nodes[first].later.push_back(second);
                nodes[second].earlier.push_back(first);
                ++nodes[second].waiting;
            }
        }
    }
    return nodes;
}

/// Every node that still waits has another that waits ahead of it, so walking back must loop.
std::string describe_cycle(const std::vector<const Rule*>& rules, const std::vector<Node>& nodes) {
    const auto waits = [&](std::uint32_t i) { return nodes[i].waiting != 0; };
    std::uint32_t at = 0;
    while (!waits(at)) {
        ++at;
    }
    std::vector<std::uint32_t> path;
    while (std::ranges::find(path, at) == path.end()) {
        path.push_back(at);
        at = *std::ranges::find_if(nodes[at].earlier, waits);
    }
    path.erase(path.begin(), std::ranges::find(path, at));
    std::ranges::reverse(path);
    std::rotate(path.begin(), std::ranges::min_element(path), path.end());
    std::string text;
    for (const std::uint32_t i : path) {
        text += rules[i]->name + " -> ";
    }
    return text + rules[path.front()]->name;
}

}  // namespace

std::vector<Ordered> plan_order(const std::vector<const Rule*>& rules, const std::string& group,
                                std::vector<std::string>& warnings) {
    std::vector<Node> nodes = link(rules, group, warnings);
    std::priority_queue<std::uint32_t, std::vector<std::uint32_t>, std::greater<>> ready;
    for (std::uint32_t i = 0; i != nodes.size(); ++i) {
        if (nodes[i].waiting == 0) {
            ready.push(i);
        }
    }
    std::vector<Ordered> order;
    while (!ready.empty()) {
        Node& node = nodes[ready.top()];
        node.position = static_cast<std::uint32_t>(order.size());
        Ordered& placed = order.emplace_back(Ordered{rules[ready.top()], {}});
        ready.pop();
        for (const std::uint32_t earlier : node.earlier) {
            placed.predecessors.push_back(nodes[earlier].position);
        }
        for (const std::uint32_t later : node.later) {
            if (--nodes[later].waiting == 0) {
                ready.push(later);
            }
        }
    }
    if (order.size() != rules.size()) {
        throw Error{group + " has a cycle: " + describe_cycle(rules, nodes)};
    }
    return order;
}

}  // namespace takt::detail
