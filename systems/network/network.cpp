#include <takt/network.hpp>
#include <takt/staged.hpp>

#include <cmath>

namespace takt::network {
namespace {

/// Removes the edges of an entity that is no longer a node.
struct DropEdges {
    Entity node;
};
TAKT_DESCRIBE(DropEdges, node)

constexpr Entity lowest_entity{0, 0};

template <class Rows>
std::vector<Neighbour> ends_in(const Reader& world, Entity node, const std::string& layer) {
    std::vector<Neighbour> found;
    const auto nodes = world.lookup<Node>();
    const auto rows = world.table<Rows>();
    if (nodes.try_get(node) != nullptr) {
        for (auto row = rows.lower_bound({node, layer, lowest_entity});
             row != rows.end() && (*row).key.from == node && (*row).key.layer == layer; ++row) {
            if (nodes.try_get((*row).key.to) != nullptr) {
                found.push_back({(*row).key.to, (*row).value});
            }
        }
    }
    return found;
}

template <class Rows, class Reverse>
void drop_rows(Staged& staged, Entity node) {
    std::vector<EdgeKey> keys;
    {
        const auto rows = staged.table<Rows>();
        for (auto row = rows.lower_bound({node, {}, lowest_entity});
             row != rows.end() && (*row).key.from == node; ++row) {
            keys.push_back((*row).key);
        }
    }
    for (const EdgeKey& key : keys) {
        staged.remove(Rows::row(key));
        staged.remove(Reverse::row({key.to, key.layer, key.from}));
    }
}

void drop_edges(Staged& staged, const DropEdges& order) {
    if (!staged.has<Node>(order.node)) {
        drop_rows<Edges, ReverseEdges>(staged, order.node);
        drop_rows<ReverseEdges, Edges>(staged, order.node);
    }
}

/// Calls `change(from, to)` for each direction of an operation, until it returns false.
template <class Operation, class Change>
void each_direction(const Operation& order, const Change& change) {
    if (change(order.from, order.to) && order.both_ways && order.from != order.to) {
        change(order.to, order.from);
    }
}

bool holds(Staged& staged, bool condition, std::string_view otherwise) {
    if (!condition) {
        staged.reject(otherwise);
    }
    return condition;
}

bool edge_exists(Staged& staged, Entity from, Entity to, const std::string& layer) {
    return holds(staged, weight(staged, from, to, layer).has_value(), "there is no such edge");
}

void add_edge(Staged& staged, const Link& order) {
    if (!holds(staged, std::isfinite(order.weight), "a weight must be finite") ||
        !holds(staged, staged.alive(order.from) && staged.alive(order.to),
               "an edge needs two living entities")) {
        return;
    }
    for (const Entity end : {order.from, order.to}) {
        if (!staged.has<Node>(end)) {
            drop_edges(staged, {end});  // It may have left the network since the last clean-up.
            staged.insert(end, Node{});
        }
    }
    each_direction(order, [&](Entity from, Entity to) {
        const bool is_new =
            holds(staged, !weight(staged, from, to, order.layer), "that edge exists already");
        if (is_new) {
            staged.insert(Edges::row({from, order.layer, to}), order.weight);
            staged.insert(ReverseEdges::row({to, order.layer, from}), order.weight);
        }
        return is_new;
    });
}

void remove_edge(Staged& staged, const Unlink& order) {
    each_direction(order, [&](Entity from, Entity to) {
        const bool found = edge_exists(staged, from, to, order.layer);
        if (found) {
            staged.remove(Edges::row({from, order.layer, to}));
            staged.remove(ReverseEdges::row({to, order.layer, from}));
        }
        return found;
    });
}

void add_weight(Staged& staged, const AddWeight& order) {
    each_direction(order, [&](Entity from, Entity to) {
        const double sum = weight(staged, from, to, order.layer).value_or(0) + order.amount;
        const bool is_sound = edge_exists(staged, from, to, order.layer) &&
                              holds(staged, std::isfinite(sum), "a weight must be finite");
        if (is_sound) {
            staged.set(Edges::row({from, order.layer, to}), sum);
            staged.set(ReverseEdges::row({to, order.layer, from}), sum);
        }
        return is_sound;
    });
}

// An entity that left the network would get its old edges back if it rejoined before the clean-up.
bool may_join_or_leave(const RowRequest& request, const Node& /*unused*/, const Context& ctx) {
    const auto has_rows = [&](const auto& rows) {
        const auto row = rows.lower_bound({request.entity, {}, lowest_entity});
        return row != rows.end() && (*row).key.from == request.entity;
    };
    return !request.creates ||
           !(has_rows(ctx.table<Edges>()) || has_rows(ctx.table<ReverseEdges>()));
}

}  // namespace

std::vector<Neighbour> successors(const Reader& world, Entity node, const std::string& layer) {
    return ends_in<Edges>(world, node, layer);
}

std::vector<Neighbour> predecessors(const Reader& world, Entity node, const std::string& layer) {
    return ends_in<ReverseEdges>(world, node, layer);
}

std::optional<double> weight(const Reader& world, Entity from, Entity to,
                             const std::string& layer) {
    const double* found = world.try_get(Edges::row({from, layer, to}));
    return found != nullptr && world.has<Node>(from) && world.has<Node>(to) ? std::optional{*found}
                                                                            : std::nullopt;
}

std::vector<Edge> edges(const Reader& world, const std::string& layer) {
    std::vector<Edge> found;
    const auto nodes = world.lookup<Node>();
    for (const auto& [key, value] : world.table<Edges>()) {
        if (key.layer == layer && nodes.try_get(key.from) != nullptr &&
            nodes.try_get(key.to) != nullptr) {
            found.push_back({key.from, key.to, value});
        }
    }
    return found;
}

void add(Schedule& schedule) {
    SystemBuilder system = schedule.each("network", Stage::late,
                                         [](Entity gone, const Node* /*unused*/, Context& ctx) {
                                             ctx.propose(Entity{}).apply(DropEdges{gone});
                                         });
    system.removed<Node>().writes<DropEdges>();
    system.owns<Node>(may_join_or_leave).owns<Edges>().owns<ReverseEdges>();
    system.accept("network link", add_edge).reads<Entity>().writes<Node, Edges, ReverseEdges>();
    system.accept("network unlink", remove_edge).reads<Node>().writes<Edges, ReverseEdges>();
    system.accept("network weight", add_weight).reads<Node>().writes<Edges, ReverseEdges>();
    system.accept("network clean-up", drop_edges).reads<Node>().writes<Edges, ReverseEdges>();
    schedule.spawn_on_init(type_of<Link>());
}

}  // namespace takt::network
