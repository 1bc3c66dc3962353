"""Degrees and their distribution."""

import numpy as np
import pandas as pd

from netmine.core.arrays import Array
from netmine.core.convert import GraphLike, as_graph
from netmine.core.errors import check_choice
from netmine.core.graph import Graph
from netmine.core.jit import compiled
from netmine.metrics.inputs import weights_of


def degrees(graph: GraphLike, direction: str = "all", *, weighted: bool = False) -> pd.Series:
    """Return the number of edges at each node or, if `weighted`, the sum of their weights.

    In a directed graph, `direction` is "in", "out" or "all", their sum. A self-loop has two ends.

    >>> degrees(Graph.from_edges([(0, 1), (2, 1)], directed=True), "in").tolist()
    [0, 2, 0]
    """
    graph, direction = as_graph(graph), check_choice("direction", direction, ("all", "in", "out"))
    n, weights = graph.n_nodes, weights_of(graph, weighted)
    found = np.zeros(n, np.int64 if weights is None else float)
    if direction != "in" or not graph.directed:
        found += np.diff(graph.indptr) if weights is None else graph.adjacency().sum(axis=1)
    if graph.directed and direction != "out":
        found += np.bincount(graph.indices, weights, n)
    if not graph.directed and graph.n_loops:
        loops = np.flatnonzero(graph.arc_sources() == graph.indices)
        found[graph.indices[loops]] += 1 if weights is None else weights[loops]
    return graph.per_node(found, "degree")


def degree_centrality(graph: GraphLike, direction: str = "all") -> pd.Series:
    """Return `degrees` over the number of other nodes. Weights are ignored.

    >>> degree_centrality(Graph.from_edges([(0, 1), (1, 2)])).tolist()
    [0.5, 1.0, 0.5]
    """
    found = degrees(graph, direction)
    return found / max(len(found) - 1, 1)


def degree_distribution(graph: GraphLike, direction: str = "all") -> pd.DataFrame:
    """Return, for each degree that occurs: its `nodes`, their `share`, and the share `at_least` it.

    >>> degree_distribution(Graph.from_edges([(0, 1), (0, 2), (0, 3)]))
            nodes  share  at_least
    degree
    1           3   0.75      1.00
    3           1   0.25      0.25
    """
    values, counts = np.unique(degrees(graph, direction), return_counts=True)
    n = max(counts.sum(), 1)
    columns = {"nodes": counts, "share": counts / n, "at_least": counts[::-1].cumsum()[::-1] / n}
    return pd.DataFrame(columns, pd.Index(values, name="degree"))


def count_neighbors(graph: Graph) -> Array:
    """Return how many other nodes each node has an arc to, without a copy that lacks the loops."""
    counts = np.empty(graph.n_nodes, np.int32)
    _count_neighbors(graph.indptr, graph.indices, counts)
    return counts


@compiled(allocates=False)
def _count_neighbors(indptr: Array, indices: Array, counts: Array) -> None:
    for node in range(len(counts)):
        count = 0
        for arc in range(np.uint64(indptr[node]), np.uint64(indptr[node + 1])):
            count += indices[arc] != np.int32(node)
        counts[node] = count
