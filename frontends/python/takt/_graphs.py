"""Takt's networks to and from networkx."""

from __future__ import annotations

from typing import Any

from ._basics import Entity
from ._libraries import LIBRARIES
from ._world import Reader

_network = LIBRARIES["network"]


def from_networkx(
    graph: Any, *components: Any, weight: str = "weight", layer: str = ""
) -> dict[Any, Any]:
    """Returns a graph as frames, for the `init` of a start or for `Simulation.load`.

    Each node becomes an entity with `str(node)` as its name. Each of `components` is filled from
    the node attributes that have its fields' names. An undirected edge goes both ways.
    """
    import pandas as pd

    if graph.is_multigraph():
        raise TypeError(
            "a network has one edge for each pair of nodes: convert the multigraph first"
        )
    nodes = pd.DataFrame([data for _, data in graph.nodes(data=True)], index=range(len(graph)))
    wanted = {name for component in components for name in component._takt_fields}
    nodes = nodes[[name for name in nodes if name in wanted]].assign(
        name=[str(node) for node in graph]
    )
    edges = pd.DataFrame(
        [
            (str(start), str(end), value)
            for start, end, value in graph.edges(data=weight, default=1.0)
        ],
        columns=["from", "to", "weight"],
    )
    return {
        (_network.Node, *components): nodes,
        _network.Link: edges.assign(layer=layer, both_ways=not graph.is_directed()),
    }


def to_networkx(world: Reader, *components: Any, layer: str = "") -> Any:
    """Returns a layer as a `networkx.DiGraph`.

    A node is its entity's name or, if that has none, the entity. The fields of `components` become
    its attributes.
    """
    import networkx

    graph = networkx.DiGraph()
    labels = {
        entity: world.name_of(entity) or entity
        for entity in map(Entity, world.columns(_network.Node).entities.tolist())
    }
    for entity, label in labels.items():
        rows = [world.get(entity, each) for each in components if world.has(entity, each)]
        graph.add_nodes_from(
            [(label, {name: value for row in rows for name, value in vars(row).items()})]
        )
    graph.add_weighted_edges_from(
        (labels[edge.from_], labels[edge.to], edge.weight) for edge in _network.edges(world, layer)
    )
    return graph
