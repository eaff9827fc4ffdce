#pragma once

#include <takt/simulation.hpp>

/// Directed, weighted edges between entities. A world can hold several networks, as *layers* with
/// names. The empty name is the default everywhere.
///
///     takt::network::add(schedule);
///     sim.apply(takt::network::Link{ann, bob, 0.5});
///     for (const auto& [other, weight] : takt::network::successors(sim.world(), ann)) { ... }
namespace takt::network {

/// Marks an entity as part of the network. `Link` adds it. Destroying the entity, or removing this
/// component, removes all its edges.
struct Node {};
TAKT_DESCRIBE(Node)

/// Adds an edge, and with `both_ways` also its reverse. Rejected if an end is gone, the edge exists
/// or the weight is not finite.
struct Link {
    Entity from;
    Entity to;
    double weight = 1;
    std::string layer{};
    bool both_ways = false;
};
TAKT_DESCRIBE(Link, from, to, weight, layer, both_ways)

/// Removes an edge. Rejected if there is none.
struct Unlink {
    Entity from;
    Entity to;
    std::string layer{};
    bool both_ways = false;
};
TAKT_DESCRIBE(Unlink, from, to, layer, both_ways)

/// Adds to the weight of an edge. Rejected if there is none.
struct AddWeight {
    Entity from;
    Entity to;
    double amount = 0;
    std::string layer{};
    bool both_ways = false;
};
TAKT_DESCRIBE(AddWeight, from, to, amount, layer, both_ways)

/// The key of `Edges`.
struct EdgeKey {
    Entity from;
    std::string layer;
    Entity to;
};
TAKT_DESCRIBE(EdgeKey, from, layer, to)

/// The weight of each edge, for a panel or a dump. The edges of a node that has gone stay here
/// until the next `Stage::late` has run, but no function below shows them.
struct Edges : Table<Edges, EdgeKey, double> {};
TAKT_DESCRIBE(Edges)

/// `Edges` with the ends swapped. List both in a rule's `reads`, with `Node`.
struct ReverseEdges : Table<ReverseEdges, EdgeKey, double> {};
TAKT_DESCRIBE(ReverseEdges)

/// The other end of an edge.
struct Neighbour {
    Entity entity;
    double weight = 0;

    friend bool operator==(const Neighbour&, const Neighbour&) = default;
};
TAKT_DESCRIBE_AS(Neighbour, "NetworkNeighbour", entity, weight)

/// Return the ends of the edges from a node, and of those to it, sorted by entity. Each takes one
/// table lookup, and then time in proportion to its result.
std::vector<Neighbour> successors(const Reader& world, Entity node, const std::string& layer = {});
std::vector<Neighbour> predecessors(const Reader& world, Entity node,
                                    const std::string& layer = {});

/// Returns the weight of an edge, or nullopt if there is none.
std::optional<double> weight(const Reader& world, Entity from, Entity to,
                             const std::string& layer = {});

/// One result of `edges`.
struct Edge {
    Entity from;
    Entity to;
    double weight = 0;
};
TAKT_DESCRIBE_AS(Edge, "NetworkEdge", from, to, weight)

/// Returns all edges of a layer, sorted by `from` and then by `to`.
std::vector<Edge> edges(const Reader& world, const std::string& layer = {});

/// Adds the system "network". Its operations are not actions. A population file of `Link` is an
/// edge list, which spawns the nodes that it names.
void add(Schedule& schedule);

}  // namespace takt::network
