#include "rules/ordering.hpp"

#include <takt/text.hpp>

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/strong_components.hpp>

#include <algorithm>
#include <queue>

namespace takt::detail {
namespace {

using Links = std::vector<std::vector<std::uint32_t>>;

struct Graph {
    Graph(std::size_t size, const std::vector<Edge>& edges) : earlier(size), later(size) {
        for (const Edge& edge : edges) {
            later[edge.first].push_back(edge.second);
            earlier[edge.second].push_back(edge.first);
        }
    }

    Links earlier;
    Links later;
};

/// Sorts topologically. Omits the rules that are in a cycle, or depend on a cycle.
std::vector<Ordered> sort(const std::vector<const Rule*>& rules, const Graph& graph) {
    std::vector<std::size_t> waiting(rules.size());
    std::vector<std::uint32_t> positions(rules.size());
    std::priority_queue<std::uint32_t, std::vector<std::uint32_t>, std::greater<>> ready;
    for (std::uint32_t i = 0; i != rules.size(); ++i) {
        waiting[i] = graph.earlier[i].size();
        if (waiting[i] == 0) {
            ready.push(i);
        }
    }
    std::vector<Ordered> order;
    while (!ready.empty()) {
        const std::uint32_t next = ready.top();
        ready.pop();
        positions[next] = static_cast<std::uint32_t>(order.size());
        std::vector<std::uint32_t>& ahead =
            order.emplace_back(Ordered{rules[next], {}}).predecessors;
        for (const std::uint32_t earlier : graph.earlier[next]) {
            ahead.push_back(positions[earlier]);
        }
        std::ranges::sort(ahead);
        ahead.erase(std::unique(ahead.begin(), ahead.end()), ahead.end());
        for (const std::uint32_t later : graph.later[next]) {
            if (--waiting[later] == 0) {
                ready.push(later);
            }
        }
    }
    return order;
}

/// Describes a strongly connected component: one cycle in it, and then its remaining rules.
Cycle describe(const std::vector<const Rule*>& rules, const Graph& graph,
               const std::vector<std::uint32_t>& members, const std::string& group) {
    const auto inside = [&](std::uint32_t i) { return std::ranges::binary_search(members, i); };
    std::vector<std::uint32_t> way;
    std::uint32_t at = members.front();
    while (std::ranges::find(way, at) == way.end()) {
        way.push_back(at);
        at = *std::ranges::find_if(graph.later[at], inside);
    }
    way.erase(way.begin(), std::ranges::find(way, at));

    Cycle cycle{{}, {}, group + " has a cycle: "};
    for (const std::uint32_t i : way) {
        cycle.message += rules[i]->name + " -> ";
    }
    cycle.message += rules[at]->name;
    std::vector<std::string> others;
    for (const std::uint32_t i : members) {
        cycle.rules.push_back(rules[i]->name);
        for (const std::uint32_t later : graph.later[i]) {
            if (inside(later)) {
                cycle.orderings.emplace_back(rules[i]->name, rules[later]->name);
            }
        }
        if (std::ranges::find(way, i) == way.end()) {
            others.push_back(rules[i]->name);
        }
    }
    if (!others.empty()) {
        cycle.message += " (also caught in it: " + join(others) + ')';
    }
    return cycle;
}

}  // namespace

std::vector<Ordered> plan_order(const std::vector<const Rule*>& rules, std::vector<Edge> edges,
                                const std::string& group, std::vector<Cycle>& cycles) {
    const Graph graph{rules.size(), edges};
    if (std::vector<Ordered> order = sort(rules, graph); order.size() == rules.size()) {
        return order;
    }
    boost::adjacency_list<> links(rules.size());
    for (const Edge& edge : edges) {
        boost::add_edge(edge.first, edge.second, links);
    }
    std::vector<std::uint32_t> component_of(rules.size());
    boost::strong_components(links, component_of.data());
    Links members(rules.size());
    for (std::uint32_t i = 0; i != rules.size(); ++i) {
        members[component_of[i]].push_back(i);
    }
    for (std::uint32_t i = 0; i != rules.size(); ++i) {
        const std::vector<std::uint32_t>& component = members[component_of[i]];
        if (component.front() == i &&
            (component.size() > 1 || std::ranges::count(graph.later[i], i) != 0)) {
            cycles.push_back(describe(rules, graph, component, group));
        }
    }
    std::erase_if(edges, [&](const Edge& edge) {
        return component_of[edge.first] == component_of[edge.second];
    });
    return sort(rules, Graph{rules.size(), edges});
}

}  // namespace takt::detail
