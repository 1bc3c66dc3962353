"""Common subgraphs by edges, reduced to the two searches that exist already."""

import math

import numpy as np
from scipy import sparse

from netmine.core.arrays import Array
from netmine.core.graph import Graph
from netmine.core.labels import codes_or_zeros
from netmine.core.memory import require_memory
from netmine.matching.clock import Clock
from netmine.matching.common.mcsplit import largest_pairing
from netmine.matching.edit.costs import EditCosts
from netmine.matching.edit.solver import best_mapping
from netmine.matching.edit.workspace import side_by_side
from netmine.matching.structure import Structure, from_matrix

# Under these costs, the distance is the number of edges outside the best common subgraph.
_EDGES_LOST = EditCosts(
    node_insertion=0, node_deletion=0, node_substitution=math.inf, edge_substitution=math.inf
)


def most_edges(first: Graph, second: Graph, clock: Clock) -> tuple[dict[int, int], int]:
    """Return a mapping of positions that keeps the most edges, and a bound on their number."""
    offsets = [np.array([0, graph.n_nodes]) for graph in (first, second)]
    graphs = side_by_side([first, second], offsets, _EDGES_LOST)
    lower, _, images = best_mapping(graphs, clock.seconds)
    return images, int(first.n_edges + second.n_edges - graphs.prices.as_cost(lower)) // 2


def most_connected_edges(first: Graph, second: Graph, clock: Clock) -> tuple[dict[int, int], int]:
    """Do the same for a connected subgraph, by pairing edges with arcs that meet alike.

    Pairing with arcs tells which end goes where, so a triangle is never taken for a 3-star.
    """
    tables = _edge_table(first), _arc_table(second)
    rows = np.concatenate([*tables, _edge_table(second)])[:, 2:]
    distinct, kinds = np.unique(rows, axis=0, return_inverse=True)
    own, arcs, edges = np.split(kinds.ravel(), np.cumsum([len(table) for table in tables]))
    most = np.minimum(*(np.bincount(each, minlength=len(distinct)) for each in (own, edges))).sum()
    left, right = (
        _line_graph(tables[0], own, first.n_nodes),
        _line_graph(tables[1], arcs, second.n_nodes),
    )
    pairs, bound = largest_pairing(left, right, True, clock, int(most))
    ends = (table[pairs[:, side], :2].ravel().tolist() for side, table in enumerate(tables))
    return dict(zip(*ends, strict=True)), bound


def shared_edges(first: Graph, second: Graph, images: dict[int, int]) -> list[tuple[int, int]]:
    """Return the edges of the first graph that a mapping takes to equal edges."""
    theirs = {(u, v): label for u, v, label in _arc_table(second)[:, :3].tolist()}
    return [
        (u, v)
        for u, v, label in _edge_table(first)[:, :3].tolist()
        if theirs.get((images.get(u), images.get(v))) == label
    ]


def _arc_table(graph: Graph) -> Array:
    """A row an arc: its two ends, its label, the labels of its ends, and whether it is a loop."""
    ends = np.column_stack([graph.arc_sources(), graph.indices])
    labels = codes_or_zeros(graph.edge_labels, len(ends))
    end_labels = codes_or_zeros(graph.node_labels, graph.n_nodes)[ends]
    return np.column_stack([ends, labels, end_labels, ends[:, 0] == ends[:, 1]])


def _edge_table(graph: Graph) -> Array:
    """Keep one arc an edge, from the lower label to the higher, so that like edges look alike."""
    arcs = _arc_table(graph)
    sources, targets, _, source_labels, target_labels, _ = arcs.T
    rising = np.where(
        source_labels == target_labels, sources <= targets, source_labels < target_labels
    )
    return arcs if graph.directed else arcs[rising]


def _line_graph(arcs: Array, kinds: Array, n_nodes: int) -> Structure:
    """Relate arcs by which of their ends coincide, a bit for each of the four ways."""
    n_meetings = (np.bincount(arcs[:, :2].ravel()).astype(float) ** 2).sum()
    require_memory(60 * n_meetings, "Pairing edges around such hubs", "Pass connected=False.")
    rows, shape = np.arange(len(arcs)), (len(arcs), n_nodes)
    tails, heads = (
        sparse.csr_array((np.ones_like(rows), (rows, arcs[:, end])), shape) for end in (0, 1)
    )
    meetings = tails @ (tails + 2 * heads).T + heads @ (4 * tails + 8 * heads).T
    others = sparse.triu(meetings, 1) + sparse.tril(meetings, -1)
    return from_matrix(sparse.csr_array(others), kinds)
