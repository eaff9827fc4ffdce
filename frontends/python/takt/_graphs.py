"""Takt's networks to and from networkx."""

from __future__ import annotations

from typing import Any

from ._basics import Entity
from ._libraries import LIBRARIES
from ._records import ENTITY, native_type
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
    if (
        weight != "weight"
        and graph.number_of_edges()
        and not any(weight in data for _, _, data in graph.edges(data=True))
    ):
        raise KeyError(f"no edge has the attribute {weight!r}")
    kinds = {name: part for each in components for name, part, _ in native_type(each).parts}
    rows = [
        {
            name: str(value) if kinds[name] is ENTITY and value is not None else value
            for name, value in data.items()
            if name in kinds
        }
        for _, data in graph.nodes(data=True)
    ]
    nodes = pd.DataFrame(rows, index=range(len(graph))).assign(name=[str(node) for node in graph])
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
    its attributes, in which a node also stands for its entity.
    """
    import networkx

    graph = networkx.DiGraph()
    labels = {
        entity: world.name_of(entity) or entity
        for entity in map(Entity, world.columns(_network.Node).entities.tolist())
    }
    for entity, label in labels.items():
        rows = [world.get(entity, each) for each in components if world.has(entity, each)]
        data = {name: value for row in rows for name, value in vars(row).items()}
        data |= {
            name: labels.get(value, value)
            for name, value in data.items()
            if isinstance(value, Entity)
        }
        graph.add_nodes_from([(label, data)])
    graph.add_weighted_edges_from(
        (labels[edge.from_], labels[edge.to], edge.weight) for edge in _network.edges(world, layer)
    )
    return graph
