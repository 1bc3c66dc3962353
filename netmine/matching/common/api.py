"""The largest subgraph that two graphs have in common, and the distance derived from it."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from netmine.core.arrays import Array
from netmine.core.convert import DatabaseLike, GraphLike
from netmine.core.database import GraphDatabase
from netmine.core.graph import Graph
from netmine.core.runner import checkpoint
from netmine.matching.clock import Clock, checked_timeout
from netmine.matching.common.edges import most_connected_edges, most_edges, shared_edges
from netmine.matching.common.mcsplit import largest_pairing
from netmine.matching.pairs import Distances, all_pairs, comparable_databases, comparable_graphs
from netmine.matching.structure import structure_of


@dataclass(frozen=True)
class CommonSubgraph:
    """A common subgraph of `size` nodes, or edges. None is larger than `upper`.

    `mapping` is {id in the first graph: id in the second}. `distance` is 1 - `size` / the size
    of the larger graph (Bunke and Shearer, 1998), and 0 if both have size 0.
    """

    size: int
    upper: int
    exact: bool
    distance: float
    mapping: dict[Any, Any] = field(repr=False)


class _Goal(NamedTuple):
    connected: bool
    induced: bool
    seconds: float


def common_subgraph(
    a: GraphLike,
    b: GraphLike,
    connected: bool = False,
    *,
    induced: bool = True,
    node_labels: bool = True,
    edge_labels: bool = True,
    timeout: float | None = 10,
) -> CommonSubgraph:
    """Find the common induced subgraph of most nodes or, if not `induced`, that of most edges.

    Labels, direction and loops must agree. `connected` means weakly connected. After `timeout`
    seconds the result is the largest found so far, with `exact=False`.

    >>> common_subgraph("C1CCCCC1", "CCCCCC").size
    5
    >>> common_subgraph("C1CCCCC1O", "CCCCCC", induced=False).size
    5
    """
    first, second = comparable_graphs(a, b, node_labels, edge_labels)
    goal = _Goal(bool(connected), bool(induced), checked_timeout(timeout))
    mapping, size, upper = _largest(first, second, goal)
    if first.ids is not None or second.ids is not None:
        ids = (
            first.node_ids[list(mapping)].tolist(),
            second.node_ids[list(mapping.values())].tolist(),
        )
        mapping = dict(zip(*ids, strict=True))
    return CommonSubgraph(size, upper, size == upper, _distance(first, second, size, goal), mapping)


def common_subgraph_distances(
    database: DatabaseLike,
    other: DatabaseLike = None,
    *,
    connected: bool = False,
    induced: bool = True,
    node_labels: bool = True,
    edge_labels: bool = True,
    timeout: float | None = 1,
    n_jobs: int | None = None,
    client: Any = None,
) -> Distances:
    """Bound the `distance` of `common_subgraph` for all pairs, within `timeout` seconds each.

    >>> common_subgraph_distances(["CCCO", "CCCN"], ["CCCO", "S"]).upper.tolist()
    [[0.0, 1.0], [0.25, 1.0]]
    """
    parts, offsets = comparable_databases(database, other, node_labels, edge_labels)
    databases = (GraphDatabase(graph=g, offsets=o) for g, o in zip(parts, offsets, strict=True))
    graphs = [graph for each in databases for graph in each]
    goal = _Goal(bool(connected), bool(induced), checked_timeout(timeout))
    return all_pairs(
        _bound_pairs, (graphs, goal), offsets, n_jobs, client, zero_diagonal=not connected
    )


def _bound_pairs(data: tuple[list[Graph], _Goal], pairs: Array) -> Array:
    graphs, goal = data
    bounds = []
    for first, second in ((graphs[i], graphs[j]) for i, j in pairs.tolist()):
        checkpoint()
        _, size, upper = _largest(first, second, goal)
        bounds.append([_distance(first, second, each, goal) for each in (upper, size)])
    return np.array(bounds)


def _largest(first: Graph, second: Graph, goal: _Goal) -> tuple[dict[int, int], int, int]:
    """Return a mapping of positions, its size and a bound."""
    clock = Clock(goal.seconds)
    if goal.induced:
        pairs, upper = largest_pairing(
            structure_of(first), structure_of(second), goal.connected, clock
        )
        return dict(sorted(pairs.tolist())), len(pairs), upper
    images, upper = (most_connected_edges if goal.connected else most_edges)(first, second, clock)
    edges = shared_edges(first, second, images)
    kept = sorted({node for edge in edges for node in edge})
    return {node: images[node] for node in kept}, len(edges), upper


def _distance(first: Graph, second: Graph, size: int, goal: _Goal) -> float:
    larger = (
        max(first.n_nodes, second.n_nodes) if goal.induced else max(first.n_edges, second.n_edges)
    )
    return (larger - size) / (larger or 1)
