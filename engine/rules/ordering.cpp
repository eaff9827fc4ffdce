#include "rules/ordering.hpp"

#include "text/words.hpp"

#include <algorithm>
#include <queue>

namespace takt::detail {
namespace {

using Links = std::vector<std::vector<std::uint32_t>>;

constexpr std::uint32_t none = UINT32_MAX;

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

/// Leaves out the rules that are in a cycle, or wait for one.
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

/// Marks with `start` what can be reached from it and has no mark, and lists that in post-order.
void flood(const Links& links, std::uint32_t start, std::vector<std::uint32_t>& marks,
           std::vector<std::uint32_t>& finished) {
    if (marks[start] != none) {
        return;
    }
    marks[start] = start;
    std::vector<std::pair<std::uint32_t, std::size_t>> stack{{start, 0}};
    while (!stack.empty()) {
        auto& [node, followed] = stack.back();
        if (followed == links[node].size()) {
            finished.push_back(node);
            stack.pop_back();
        } else if (const std::uint32_t next = links[node][followed++]; marks[next] == none) {
            marks[next] = start;
            stack.emplace_back(next, 0);
        }
    }
}

/// The same number for rules that each wait for the other, by Kosaraju's two sweeps.
std::vector<std::uint32_t> knots_of(const Graph& graph) {
    std::vector<std::uint32_t> marks(graph.later.size(), none);
    std::vector<std::uint32_t> finished;
    for (std::uint32_t i = 0; i != marks.size(); ++i) {
        flood(graph.later, i, marks, finished);
    }
    std::ranges::fill(marks, none);
    std::vector<std::uint32_t> unused;
    for (auto node = finished.rbegin(); node != finished.rend(); ++node) {
        flood(graph.earlier, *node, marks, unused);
    }
    return marks;
}

/// One way round a knot, and then any of its rules that are not on that way.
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
    const std::vector<std::uint32_t> knots = knots_of(graph);
    Links members(rules.size());
    for (std::uint32_t i = 0; i != rules.size(); ++i) {
        members[knots[i]].push_back(i);
    }
    for (std::uint32_t i = 0; i != rules.size(); ++i) {
        const std::vector<std::uint32_t>& knot = members[knots[i]];
        if (knot.front() == i && (knot.size() > 1 || std::ranges::count(graph.later[i], i) != 0)) {
            cycles.push_back(describe(rules, graph, knot, group));
        }
    }
    std::erase_if(edges, [&](const Edge& edge) { return knots[edge.first] == knots[edge.second]; });
    return sort(rules, Graph{rules.size(), edges});
}

}  // namespace takt::detail
